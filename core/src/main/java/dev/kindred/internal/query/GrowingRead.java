package dev.kindred.internal.query;

import dev.kindred.engine.Answer;
import dev.kindred.engine.Document;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.Origin;
import dev.kindred.engine.ResultLimit;
import dev.kindred.engine.Select;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers one query with a higher limit each time, as a {@link ResultLimit} asks. Each answer is one snapshot: only the further rows
 * are read while their group's version stands, and otherwise all are read again.
 */
final class GrowingRead {

    private final Source source;
    private final Ordering ordering;

    private List<Document> rows = List.of();

    /** The version of {@link #rows}; null if the next answer cannot build on them. */
    private @Nullable GroupVersion version;

    GrowingRead(Source source, Ordering ordering) {
        this.source = source;
        this.ordering = ordering;
    }

    List<Document> upTo(Select select) {
        if (version != null) {
            Select further = select.page(ordering.cursor(rows.get(rows.size() - 1)), select.limit() - rows.size());
            Answer<List<Document>> rest = source.query(further, true);
            if (version.equals(rest.version())) {
                rows = new ArrayList<>(rows);
                rows.addAll(rest.value());
                return rows;
            }
        }
        // Most results end within the first read, which therefore does not pay for a version.
        boolean versioned =
                select.limit() > ResultLimit.UNWEIGHED_ROWS && select.ancestor() != null && source.hasExactVersions();
        Answer<List<Document>> all = source.query(select, versioned);
        rows = all.value();
        // The cache keeps no later page. If it had this answer, it may have the longer one too.
        version = versioned && all.origin().source() != Origin.Source.CACHE ? all.version() : null;
        return rows;
    }
}
