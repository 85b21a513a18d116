package dev.kindred.sql;

import dev.kindred.Key;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.Outcome;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of a {@link SmallCommit} that checks and raises its groups. */
interface VersionChange {

    /** All that the text depends on, besides the commit's writes. */
    Object shape();

    /**
     * Queries for a WITH clause. The one called {@code raised} has a row with a {@code counter} if the commit may go ahead.
     *
     * @param first the query that has to run before a row is locked, if any
     */
    String text(@Nullable String first);

    /** Whether that row also has the id of the commit that was {@code replaced}. */
    default boolean tellsReplaced() {
        return false;
    }

    void addParameters(ServerClock.Reading time, List<@Nullable Object> parameters);

    /** The new version of each raised group, given that row's counter. */
    Map<Key<?>, GroupVersion> versions(long counter);

    /** What it means if there is no such row. */
    default Outcome refusal() {
        return new Outcome.Conflict();
    }
}
