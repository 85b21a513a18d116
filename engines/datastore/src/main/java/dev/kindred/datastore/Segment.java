package dev.kindred.datastore;

import com.google.datastore.v1.CompositeFilter;
import com.google.datastore.v1.KindExpression;
import com.google.datastore.v1.PropertyFilter.Operator;
import com.google.datastore.v1.PropertyOrder;
import com.google.datastore.v1.PropertyReference;
import com.google.datastore.v1.Query;
import com.google.datastore.v1.Value;
import dev.kindred.Key;
import dev.kindred.engine.Cursor;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.Filter;
import dev.kindred.engine.Order;
import dev.kindred.engine.Select;
import dev.kindred.engine.TenantKinds;
import dev.kindred.engine.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.InvalidDataAccessApiUsageException;

/**
 * One run of adjacent index entries, which is one native query. A select that goes on from a cursor is several: the
 * rest of the cursor's ties, and then what follows them.
 *
 * @param equal the values that every row has
 * @param order what is left of the select's order; any bounds are on its first step
 */
record Segment(
        Select select,
        Map<FieldPath, @Nullable Object> equal,
        List<Filter.Range> bounds,
        boolean skipsNulls,
        List<Order> order) {

    static List<Segment> of(Select select) {
        Cursor after = select.after();
        // Another client may have stored null in a primitive.
        List<Filter> seeks = after == null ? List.of(Filter.ALL) : after.seeks(select.order(), path -> !path.isInKey());
        return seeks.stream()
                .flatMap(seek -> of(select, Filter.conjuncts(Filter.allOf(List.of(select.filter(), seek)))).stream())
                .toList();
    }

    private static Optional<Segment> of(Select select, List<Filter> conditions) {
        Map<FieldPath, @Nullable Object> equal = new LinkedHashMap<>();
        List<Filter.Range> ranges = new ArrayList<>();
        boolean skipsNulls = false;
        for (Filter condition : conditions) {
            if (condition instanceof Filter.Equal equality) {
                equal.put(equality.path(), equality.value());
            } else if (condition instanceof Filter.Range range) {
                ranges.add(range);
            } else if (condition instanceof Filter.Not not
                    && not.part() instanceof Filter.Equal isNull
                    && isNull.value() == null) {
                skipsNulls = true;
            } else {
                throw new InvalidDataAccessApiUsageException(
                        "Datastore reads only ranges of an index, not " + condition);
            }
        }
        Map<Boolean, Filter.Range> bounds = new TreeMap<>();
        for (Filter.Range range : ranges) {
            if (!equal.containsKey(range.path())) {
                bounds.merge(range.bound().isLower(), range, (a, b) -> admits(a, b.value()) ? b : a);
            } else if (!admits(range, equal.get(range.path()))) {
                return Optional.empty();
            }
        }
        List<Order> order = select.order().stream()
                .filter(step -> !equal.containsKey(step.path()))
                .toList();
        return Optional.of(
                new Segment(select, equal, List.copyOf(bounds.values()), skipsNulls || !bounds.isEmpty(), order));
    }

    private static boolean admits(Filter.Range range, @Nullable Object value) {
        return value != null && range.bound().admits(Values.compare(value, range.value()));
    }

    /** The paths by which the rows are sorted before their keys. */
    List<FieldPath> sorted() {
        return order.subList(0, order.size() - 1).stream().map(Order::path).toList();
    }

    /** The native query, or nothing if it asks for what Datastore cannot hold. */
    Optional<Query.Builder> toQuery(Keys keys, IndexValues values) {
        CompositeFilter.Builder all = CompositeFilter.newBuilder().setOp(CompositeFilter.Operator.AND);
        Key<?> ancestor = select.ancestor();
        if (ancestor != null) {
            Value key = Value.newBuilder().setKeyValue(keys.toNative(ancestor)).build();
            if (!Keys.fits(key.getKeyValue())) {
                return Optional.empty();
            }
            add(all, FieldPath.KEY, Operator.HAS_ANCESTOR, key);
        }
        for (Map.Entry<FieldPath, @Nullable Object> condition : equal.entrySet()) {
            if (isTenant(condition.getKey())) {
                continue;
            }
            Value operand = values.exactly(condition.getKey(), condition.getValue());
            if (operand == null) {
                return Optional.empty();
            }
            add(all, condition.getKey(), Operator.EQUAL, operand);
        }
        bounds.forEach(range -> add(all, range, values));
        FieldPath first = order.get(0).path();
        if (skipsNulls
                && !first.equals(FieldPath.KEY)
                && bounds.stream().noneMatch(range -> range.bound().isLower())) {
            // To Datastore, null is below any bound.
            add(all, first, Operator.GREATER_THAN_OR_EQUAL, values.lowest(first));
        }
        Query.Builder query = Query.newBuilder()
                .addKind(KindExpression.newBuilder()
                        .setName(TenantKinds.plain(select.kind().name())));
        if (all.getFiltersCount() > 0) {
            query.getFilterBuilder().setCompositeFilter(all);
        }
        for (Order step : order) {
            query.addOrderBuilder()
                    .setProperty(reference(step.path()))
                    .setDirection(
                            step.descending() ? PropertyOrder.Direction.DESCENDING : PropertyOrder.Direction.ASCENDING);
        }
        return Optional.of(query);
    }

    /** Whether a value is the tenant, which the namespace stands for. */
    boolean isTenant(FieldPath path) {
        return path.equals(TenantKinds.TENANT)
                && TenantKinds.holdsTenants(select.kind().name());
    }

    /** The tenant whose namespace it reads; null for the client's own. */
    @Nullable
    String tenant() {
        if (!TenantKinds.holdsTenants(select.kind().name())) {
            return null;
        }
        return Objects.requireNonNull(
                select.ancestor() != null
                        ? TenantKinds.tenantOf(select.ancestor())
                        : (String) equal.get(TenantKinds.TENANT),
                "A query of a tenant's entities names no tenant.");
    }

    static PropertyReference reference(FieldPath path) {
        return PropertyReference.newBuilder()
                .setName(IndexValues.property(path))
                .build();
    }

    private static void add(CompositeFilter.Builder all, Filter.Range range, IndexValues values) {
        Value operand = values.exactly(range.path(), range.value());
        if (operand == null) {
            Operator side = range.bound().isLower() ? Operator.GREATER_THAN : Operator.LESS_THAN_OR_EQUAL;
            add(all, range.path(), side, values.below(range.path(), range.value()));
            return;
        }
        Operator operator = switch (range.bound()) {
            case ABOVE -> Operator.GREATER_THAN;
            case AT_LEAST -> Operator.GREATER_THAN_OR_EQUAL;
            case BELOW -> Operator.LESS_THAN;
            case AT_MOST -> Operator.LESS_THAN_OR_EQUAL;
        };
        add(all, range.path(), operator, operand);
    }

    private static void add(CompositeFilter.Builder all, FieldPath path, Operator operator, Value operand) {
        all.addFiltersBuilder()
                .getPropertyFilterBuilder()
                .setProperty(reference(path))
                .setOp(operator)
                .setValue(operand);
    }
}
