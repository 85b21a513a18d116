package dev.kindred.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A place in a sort order: the values of one row, for the order's steps in turn. With fewer values than steps, it
 * stands for all the rows that start with them.
 */
public record Cursor(List<@Nullable Object> values) {

    /** The place of a document that a query returned in this order. */
    public static Cursor of(Document document, List<Order> order) {
        Object[] values = new Object[order.size()];
        Arrays.setAll(values, i -> order.get(i).path().read(document.listing()));
        return new Cursor(Arrays.asList(values));
    }

    /** Negative if this place comes before the other in {@code order}; zero if their common values are equal. */
    public int compareTo(Cursor other, List<Order> order) {
        for (int i = 0; i < Math.min(values.size(), other.values.size()); i++) {
            int result = Integer.signum(Values.compare(values.get(i), other.values.get(i)));
            if (result != 0) {
                boolean ofNull = values.get(i) == null || other.values.get(i) == null;
                return (ofNull ? order.get(i).hasNullsLast() : order.get(i).descending()) ? -result : result;
            }
        }
        return 0;
    }

    /**
     * The rows after this place, as disjoint conditions whose matches follow one another in {@code order}. Each is
     * equality on leading steps and one condition on the next, so each is one range of an index. That last condition
     * is a range, equality with null, or its negation.
     */
    public List<Filter> seeks(List<Order> order) {
        return seeks(order, FieldPath::isNullable);
    }

    /** Like {@link #seeks(List)}, for an index that may list null for these values. */
    public List<Filter> seeks(List<Order> order, Predicate<FieldPath> mayBeNull) {
        List<Filter> seeks = new ArrayList<>();
        for (int step = values.size() - 1; step >= 0; step--) {
            for (Filter beyond : beyond(order.get(step), values.get(step), mayBeNull)) {
                List<Filter> parts = new ArrayList<>();
                for (int i = 0; i < step; i++) {
                    parts.add(new Filter.Equal(order.get(i).path(), values.get(i)));
                }
                parts.add(beyond);
                seeks.add(Filter.allOf(parts));
            }
        }
        return seeks;
    }

    private static List<Filter> beyond(Order step, @Nullable Object value, Predicate<FieldPath> mayBeNull) {
        FieldPath path = step.path();
        Filter isNull = new Filter.Equal(path, null);
        if (value == null) {
            return step.hasNullsLast() ? List.of() : List.of(new Filter.Not(isNull));
        }
        Filter range = new Filter.Range(path, step.descending() ? Filter.Bound.BELOW : Filter.Bound.ABOVE, value);
        return step.hasNullsLast() && mayBeNull.test(path) ? List.of(range, isNull) : List.of(range);
    }
}
