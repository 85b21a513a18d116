package dev.kindred.sql;

import com.github.benmanes.caffeine.cache.Cache;
import dev.kindred.engine.Commit;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.Outcome;
import dev.kindred.engine.ValueType;
import dev.kindred.engine.Write;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The usual commit: a few groups and a few rows. It is one statement of scalars, in which the rows are written only if the
 * {@link VersionChange} passes. An insert that finds its key taken fails the statement, and so does an update that finds no row.
 *
 * <p>Where its {@link CommitFrame} allows it, the statement runs in auto-commit mode and makes its own settings, which
 * saves the server three statements. But it locks its tables before it has set the lock timeout, so only the statement
 * timeout ends its wait for a whole table.
 */
final class SmallCommit implements CommitScript {

    private static final int MAX_WRITES = 4;

    private static final int MAX_GROUPS = 4;

    private record TextKey(Object versions, List<WriteStep> steps, boolean autocommit, CommitFrame frame) {}

    private final Commit commit;
    private final List<WriteStep> steps = new ArrayList<>();
    private final List<Write> writes = new ArrayList<>();
    private final VersionChange versions;
    private final boolean autocommit;
    private final String sql;

    SmallCommit(
            Commit commit,
            Function<KindSchema, Table> tables,
            Cache<Object, String> texts,
            Mode mode,
            CommitFrame frame) {
        this.autocommit = mode == Mode.AUTOCOMMIT && frame.allowsAutocommit();
        this.commit = commit;
        for (Write write : commit.writes()) {
            WriteStep step = WriteStep.of(write, tables);
            if (step != null) {
                int place = step.action() == WriteStep.Action.INSERT ? 0 : steps.size();
                steps.add(place, step.orUpsert());
                writes.add(place, write);
            }
        }
        this.versions = VersionUpdate.fits(commit) ? new VersionUpdate(commit) : new VersionUpsert(commit, steps);
        this.sql = texts.get(new TextKey(versions.shape(), steps, autocommit, frame), key -> text(frame));
    }

    /**
     * The statement waits for each group, which the holder of a turn must not do for another's. A blind delete must be one that can be
     * {@linkplain VersionUpsert deferred}. A delete or a patch beside a local index needs {@link PgDialect#joinKeys}.
     */
    static boolean fits(Commit commit, Function<KindSchema, Table> tables, Mode mode, CommitFrame frame) {
        List<Commit.Group> groups = commit.groups();
        int mostGroups = !frame.inTurn() && VersionUpdate.fits(commit) ? MAX_GROUPS : 1;
        if (groups.size() > mostGroups
                || commit.writes().size() > MAX_WRITES
                || groups.stream().noneMatch(Commit.Group::raised)) {
            return false;
        }
        boolean deferrable = commit.writes().size() == 1 && mode != Mode.WAIT_FOR_GROUPS;
        for (Write write : commit.writes()) {
            boolean seeks = write instanceof Write.Delete || write instanceof Write.Patch;
            if ((seeks && tables.apply(write.address().kind()).hasLocalIndex())
                    || (write instanceof Write.Delete delete
                            && (groups.get(0).expected() == null ? !deferrable : delete.guard() != null))) {
                return false;
            }
        }
        return true;
    }

    /**
     * As in a {@link BulkCommit}, deletes run first, then updates, upserts and inserts, so that a row can take the unique value of
     * another. The server runs the writes that the result needs in its order, and then the rest, last to first.
     */
    private String text(CommitFrame frame) {
        // Selecting from the settings makes the server apply them before it locks or writes a row.
        StringBuilder text = new StringBuilder(
                autocommit
                        ? "WITH settings AS (SELECT " + CommitFrame.SETTINGS + "), " + versions.text("settings")
                        : "WITH " + versions.text(null));
        StringBuilder deletes = new StringBuilder();
        StringBuilder allFound = new StringBuilder();
        for (int i = 0; i < steps.size(); i++) {
            WriteStep step = steps.get(i);
            text.append(", write" + i + " AS (")
                    .append(
                            switch (step.action()) {
                                case DELETE ->
                                    "DELETE FROM " + step.table().name()
                                            + " USING raised WHERE _group = ? AND _path = ? RETURNING 1";
                                case UPDATE ->
                                    step.update() + " FROM raised, (VALUES (" + step.markers("") + ")) k("
                                            + step.columnList()
                                            + ") WHERE d._group = k._group AND d._path = k._path RETURNING 1";
                                default -> step.insert("SELECT " + step.markers("") + " FROM raised");
                            })
                    .append(')');
            if (step.action() == WriteStep.Action.UPDATE) {
                allFound.append(" / (SELECT count(*) FROM write" + i + ')');
            } else if (step.action() == WriteStep.Action.DELETE && steps.size() > 1) {
                deletes.append(" + 0 * (SELECT count(*) FROM write" + i + ')');
            }
        }
        text.append(" SELECT (SELECT (counter" + deletes + ')' + allFound + " FROM raised), "
                + (versions.tellsReplaced() ? "(SELECT replaced FROM raised), " : "") + WriteStep.mayBeAltered(steps)
                + ", ?::bigint, " + ServerClock.NOW);
        return autocommit ? text.toString() : frame.around("", text.toString());
    }

    @Override
    public boolean isAutocommit() {
        return autocommit;
    }

    @Override
    public String sql() {
        return sql;
    }

    @Override
    public void addParameters(ServerClock.Reading time, List<@Nullable Object> parameters) {
        versions.addParameters(time, parameters);
        for (int i = 0; i < steps.size(); i++) {
            steps.get(i)
                    .table()
                    .addRow(
                            writes.get(i).key(),
                            WriteStep.valuesOf(writes.get(i)),
                            steps.get(i).sent(),
                            parameters);
        }
        parameters.add(commit.id());
    }

    @Override
    public Reply read(Rows rows) throws SQLException {
        rows.next();
        Long counter = (Long) rows.value(ValueType.LONG);
        Long replaced = versions.tellsReplaced() ? (Long) rows.value(ValueType.LONG) : null;
        boolean altered = rows.number() != 0;
        return new Reply(
                rows.number(),
                rows.number(),
                position -> List.of(
                        counter == null
                                ? versions.refusal()
                                : new Outcome.Committed(
                                        altered ? Map.of() : versions.versions(counter),
                                        position,
                                        replaced == null
                                                ? Map.of()
                                                : Map.of(commit.groups().get(0).root(), replaced))));
    }
}
