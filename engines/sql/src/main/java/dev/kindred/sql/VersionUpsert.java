package dev.kindred.sql;

import dev.kindred.Key;
import dev.kindred.engine.Commit;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.Outcome;
import dev.kindred.engine.SortableKey;
import dev.kindred.engine.Write;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Raises one group that may have no row yet: a new one, or one whose version the commit does not know. Only a fence stops such
 * a commit, even a {@linkplain RemovedVersions removed} one.
 *
 * <p>A statement takes its snapshot before it waits for the group, and a delete would miss a row that was inserted
 * meanwhile. So a lone delete is deferred unless the group stands as in the snapshot and its guard holds, and then a
 * {@link BulkCommit} judges it.
 */
final class VersionUpsert implements VersionChange {

    private static final String AS_IN_SNAPSHOT = "EXISTS (SELECT FROM " + Names.GROUPS
            + " s WHERE s._group = g._group AND s.counter = g.counter AND s.commit_id = g.commit_id)";

    private enum Expects {
        /** Any version but a claim. */
        FENCE,
        /** Any version but a claim or a later fence. */
        BLIND,
        NONE
    }

    private record Shape(Expects expects, boolean logged) {}

    private final Commit commit;
    private final Commit.Group group;
    private final Expects expects;
    private final String line;

    /** The commit's step, if it has only one and that deletes blindly. */
    private final @Nullable WriteStep blindDelete;

    VersionUpsert(Commit commit, List<WriteStep> steps) {
        this.commit = commit;
        this.group = commit.groups().get(0);
        this.line = commit.logLines().get(0);
        this.expects =
                group.expected() != null ? Expects.NONE : ServerClock.isFence(commit) ? Expects.FENCE : Expects.BLIND;
        this.blindDelete =
                expects == Expects.BLIND && steps.size() == 1 && steps.get(0).action() == WriteStep.Action.DELETE
                        ? steps.get(0)
                        : null;
    }

    @Override
    public Object shape() {
        return new Shape(expects, !line.isEmpty());
    }

    @Override
    public String text(@Nullable String first) {
        return "raised AS (INSERT INTO " + Names.GROUPS + " AS g (commit_id, _group, counter) SELECT ?, ?, "
                + (expects == Expects.FENCE ? "greatest(?, " + ServerClock.NOW + ')' : "1")
                + (first == null ? "" : " FROM " + first)
                + (expects == Expects.FENCE ? "" : " WHERE NOT " + RemovedVersions.UPSERT_IS_LATE)
                + (blindDelete != null && blindDelete.guard() != null
                        ? " AND NOT EXISTS (SELECT FROM (VALUES (?::text, ?::text, ?::text, ?::bigint))"
                                + " k(_group, _path, _catalog, _catalog_commit) WHERE " + blindDelete.guardFails() + ')'
                        : "")
                + " ON CONFLICT (_group) DO UPDATE SET counter = greatest(g.counter + 1, excluded.counter),"
                + " commit_id = excluded.commit_id"
                + (line.isEmpty() ? "" : ", changes = " + Versions.logAfter("?", "?::int", "greatest"))
                + " WHERE "
                + switch (expects) {
                    case FENCE -> "g.commit_id >= 0";
                    case BLIND ->
                        "g.commit_id >= 0 AND g.counter <= ?" + (blindDelete != null ? " AND " + AS_IN_SNAPSHOT : "");
                    case NONE -> "g.counter = 0";
                }
                + " RETURNING counter" + (tellsReplaced() ? ", " + Versions.REPLACED : "") + ')';
    }

    @Override
    public boolean tellsReplaced() {
        return expects == Expects.BLIND && !line.isEmpty();
    }

    @Override
    public void addParameters(ServerClock.Reading time, List<@Nullable Object> parameters) {
        String name = SortableKey.encode(group.root());
        Collections.addAll(parameters, commit.id(), name);
        if (expects == Expects.FENCE) {
            parameters.add(time.fenceFloor());
        } else {
            Collections.addAll(parameters, name, time.blindLimit());
        }
        if (blindDelete != null && commit.writes().get(0) instanceof Write.Delete delete && delete.guard() != null) {
            Collections.addAll(
                    parameters,
                    name,
                    RowKey.of(delete.key()).path(),
                    SortableKey.encode(delete.guard().catalog()),
                    delete.guard().catalogVersion().commit());
        }
        if (!line.isEmpty()) {
            Collections.addAll(parameters, line, group.log().limit(line));
        }
        if (expects == Expects.BLIND) {
            parameters.add(time.blindLimit());
        }
    }

    @Override
    public Map<Key<?>, GroupVersion> versions(long counter) {
        return Map.of(group.root(), new GroupVersion(counter, commit.id()));
    }

    @Override
    public Outcome refusal() {
        return blindDelete != null ? new Outcome.Deferred() : new Outcome.Conflict();
    }
}
