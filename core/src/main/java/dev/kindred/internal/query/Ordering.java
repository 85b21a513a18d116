package dev.kindred.internal.query;

import dev.kindred.engine.Cursor;
import dev.kindred.engine.Document;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.Filter;
import dev.kindred.engine.Order;
import dev.kindred.engine.ValueType;
import dev.kindred.internal.mapping.EntityMapper;
import dev.kindred.query.InvalidSortException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.springframework.data.domain.Sort;
import org.springframework.util.Assert;

/** The total order of a query's results: what was asked for, and then the key. */
final class Ordering implements Comparator<Cursor> {

    private final List<Order> steps = new ArrayList<>();

    /** @param always conditions that hold for every result; a value that they fix needs no sorting */
    Ordering(EntityMapper<?> mapper, Sort sort, List<Filter> always) {
        this(
                mapper.type().getSimpleName(),
                name -> mapper.property(name).path(),
                mapper.isRoot() || isFixed(FieldPath.PARENT, always),
                sort,
                always);
    }

    /** @param oneParent whether the rows' keys differ only in their ids */
    Ordering(String owner, Function<String, FieldPath> paths, boolean oneParent, Sort sort, List<Filter> always) {
        for (Sort.Order asked : sort) {
            FieldPath path = sortable(owner, paths, asked.getProperty());
            FieldPath sorted = asked.isIgnoreCase() ? path.folded() : path;
            if (isComplete() || isFixed(path, always) || isFixed(sorted, always)) {
                continue;
            }
            boolean nullIsHighest = path.isNullable()
                    && asked.getNullHandling()
                            == (asked.isAscending() ? Sort.NullHandling.NULLS_LAST : Sort.NullHandling.NULLS_FIRST);
            FieldPath step = (path.isId() && oneParent && !sorted.isFolded()) ? FieldPath.KEY : sorted;
            if (steps.stream().noneMatch(earlier -> earlier.path().equals(step))) {
                steps.add(new Order(step, asked.isDescending(), nullIsHighest));
            }
        }
        if (!isComplete()) {
            steps.add(Order.BY_KEY);
        }
    }

    /** @param steps end with the key */
    Ordering(List<Order> steps) {
        this.steps.addAll(steps);
    }

    /** What Kindred sorts itself goes by a row's own values, and not by those under which an index listed it. */
    @SuppressWarnings("ReferenceEquality")
    static Document unlisted(Document row) {
        return row.listing() == row ? row : row.at(row.key());
    }

    List<Order> steps() {
        return steps;
    }

    /** Whether an engine that takes ad hoc queries can sort this way, whichever index it reads. */
    boolean isTranslatable() {
        return steps.stream()
                .noneMatch(step -> step.path().isInKey() && step.path().isFolded());
    }

    /** Whether an index could have this order. */
    boolean isIndexable() {
        for (int i = 0; i < steps.size() - 1; i++) {
            if (steps.get(i).path().isInKey() || steps.get(i).nullIsHighest()) {
                return false;
            }
        }
        return true;
    }

    /** The values by which a row is sorted. */
    Cursor cursor(Document document) {
        return Cursor.of(document, steps);
    }

    List<Document> sort(List<Document> rows) {
        return rows.stream()
                .map(row -> Map.entry(cursor(row), row))
                .sorted(Map.Entry.comparingByKey(this))
                .map(Map.Entry::getValue)
                .toList();
    }

    @Override
    public int compare(Cursor a, Cursor b) {
        return a.compareTo(b, steps);
    }

    /** Scroll positions hold a digest of this, so a change to it turns away those that users have. */
    @Override
    public String toString() {
        return steps + " " + Collections.nCopies(steps.size(), "NONE");
    }

    private static FieldPath sortable(String owner, Function<String, FieldPath> paths, String property) {
        try {
            FieldPath path = paths.apply(property);
            Assert.isTrue(path.type() != ValueType.NESTED, () -> owner + "." + property + " has no order to sort by.");
            return path;
        } catch (IllegalArgumentException e) {
            throw new InvalidSortException(e.getMessage(), e);
        }
    }

    private boolean isComplete() {
        return !steps.isEmpty() && steps.get(steps.size() - 1).path().equals(FieldPath.KEY);
    }

    private static boolean isFixed(FieldPath path, List<Filter> always) {
        return Filters.equalityOn(always, path::equals) instanceof Filter.Equal;
    }
}
