package dev.kindred.sql;

import dev.kindred.Key;
import dev.kindred.engine.Commit;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.SortableKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks and raises groups whose versions are all known and stored.
 *
 * <p>Each query selects from the one before it. So the groups are locked in key order, and the first that has another version
 * stops the rest. Only the last group can be raised as it is checked. The others are raised once it has passed,
 * and before any row is written, since a user's trigger may change their versions again.
 */
final class VersionUpdate implements VersionChange {

    private static final String AS_EXPECTED = " WHERE g._group = ? AND g.counter = ? AND g.commit_id = ?";

    private enum Step {
        CHECK,
        RAISE,
        RAISE_AND_LOG
    }

    private final Commit commit;
    private final List<String> lines;
    private final List<Step> steps = new ArrayList<>();
    private final int last;

    VersionUpdate(Commit commit) {
        this.commit = commit;
        this.lines = commit.logLines();
        this.last = lines.size() - 1;
        for (int i = 0; i <= last; i++) {
            steps.add(!group(i).raised() ? Step.CHECK : lines.get(i).isEmpty() ? Step.RAISE : Step.RAISE_AND_LOG);
        }
    }

    static boolean fits(Commit commit) {
        for (Commit.Group group : commit.groups()) {
            if (group.expected() == null || group.expected().equals(GroupVersion.NONE)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public Object shape() {
        return steps;
    }

    @Override
    public String text(@Nullable String first) {
        List<String> queries = new ArrayList<>();
        String before = first;
        for (int i = 0; i <= last; i++) {
            queries.add(i == last && group(i).raised() ? raise(i, before, AS_EXPECTED) : lock(i, before));
            before = "step" + queries.size();
        }
        for (int i = 0; i < last; i++) {
            if (group(i).raised()) {
                queries.add(raise(i, "step" + queries.size(), " WHERE g._group = ?"));
            }
        }
        return IntStream.rangeClosed(1, queries.size())
                .mapToObj(n -> (n == queries.size() ? "raised" : "step" + n) + " AS (" + queries.get(n - 1) + ')')
                .collect(Collectors.joining(", "));
    }

    private String lock(int group, @Nullable String after) {
        return "SELECT g.counter FROM " + Names.GROUPS + " g" + (after == null ? "" : ", " + after) + AS_EXPECTED
                + (group(group).raised() ? " FOR NO KEY UPDATE OF g" : " FOR SHARE OF g");
    }

    private String raise(int group, @Nullable String after, String where) {
        return "UPDATE " + Names.GROUPS + " g SET counter = g.counter + 1, commit_id = ?"
                + (steps.get(group) == Step.RAISE_AND_LOG
                        ? ", changes = " + Versions.logAfter("?", "?::int", "greatest")
                        : "")
                + (after == null ? "" : " FROM " + after) + where + " RETURNING g.counter";
    }

    @Override
    public void addParameters(ServerClock.Reading time, List<@Nullable Object> parameters) {
        for (int i = 0; i <= last; i++) {
            if (i == last && group(i).raised()) {
                addNewValues(i, parameters);
            }
            Collections.addAll(
                    parameters, name(i), expected(i).counter(), expected(i).commit());
        }
        for (int i = 0; i < last; i++) {
            if (group(i).raised()) {
                addNewValues(i, parameters);
                parameters.add(name(i));
            }
        }
    }

    private void addNewValues(int group, List<@Nullable Object> parameters) {
        parameters.add(commit.id());
        if (steps.get(group) == Step.RAISE_AND_LOG) {
            Collections.addAll(parameters, lines.get(group), group(group).log().limit(lines.get(group)));
        }
    }

    @Override
    public Map<Key<?>, GroupVersion> versions(long counter) {
        Map<Key<?>, GroupVersion> versions = new HashMap<>();
        for (int i = 0; i <= last; i++) {
            if (group(i).raised()) {
                versions.put(group(i).root(), new GroupVersion(expected(i).counter() + 1, commit.id()));
            }
        }
        return versions;
    }

    private Commit.Group group(int number) {
        return commit.groups().get(number);
    }

    private String name(int group) {
        return SortableKey.encode(group(group).root());
    }

    private GroupVersion expected(int group) {
        return Objects.requireNonNull(group(group).expected());
    }
}
