package dev.kindred.internal.query;

import dev.kindred.Key;
import dev.kindred.engine.Address;
import dev.kindred.engine.Capabilities;
import dev.kindred.engine.Document;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.Filter;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.Order;
import dev.kindred.engine.Select;
import dev.kindred.engine.ValueType;
import dev.kindred.engine.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value or a tuple that one entity at most may hold. Two are equal if the constraint takes them for the same. */
public final class UniqueValue {

    private final KindSchema kind;
    private final IndexSchema constraint;
    private final List<Object> values;

    /** Null for a value that is unique across the kind. */
    private final @Nullable Key<?> group;

    /** The values as texts, which are the same for values that compare as equal. */
    private final List<String> texts;

    private UniqueValue(KindSchema kind, IndexSchema constraint, List<Object> values, @Nullable Key<?> group) {
        this.kind = kind;
        this.constraint = constraint;
        this.values = values;
        this.group = constraint.local() ? group : null;
        this.texts = new ArrayList<>(values.size());
        values.forEach(value -> texts.add(textOf(value)));
    }

    /** What a document holds under a constraint; null if it is exempt. */
    public static @Nullable UniqueValue of(IndexSchema constraint, Document document) {
        List<Object> values = new ArrayList<>(constraint.order().size());
        for (Order step : constraint.order()) {
            Object value = step.path().read(document);
            if (value == null) {
                return null;
            }
            values.add(value);
        }
        return new UniqueValue(
                document.kind(), constraint, values, document.key().root());
    }

    /** What a document holds under those of the constraints for which it has the fields. */
    public static List<UniqueValue> allOf(List<IndexSchema> constraints, Document document) {
        List<UniqueValue> held = new ArrayList<>(constraints.size());
        for (IndexSchema constraint : constraints) {
            UniqueValue value = document.kind().covers(constraint) ? of(constraint, document) : null;
            if (value != null) {
                held.add(value);
            }
        }
        return held;
    }

    /** The values that a query on a unique index names. Its filter has only equalities, and each branch has one for each step. */
    public static List<UniqueValue> askedBy(Select select) {
        IndexSchema constraint = Objects.requireNonNull(select.index());
        List<FieldPath> paths = constraint.paths();
        return tuples(select.filter()).stream()
                .map(tuple -> new UniqueValue(
                        select.kind(),
                        constraint,
                        paths.stream()
                                .map(path -> Objects.requireNonNull(tuple.get(path)))
                                .toList(),
                        (Key<?>) tuple.getOrDefault(FieldPath.ROOT, select.ancestor())))
                .toList();
    }

    private static List<Map<FieldPath, Object>> tuples(Filter filter) {
        if (filter instanceof Filter.Leaf equality) {
            return Filters.values(equality).stream()
                    .map(value -> Map.of(equality.path(), value))
                    .toList();
        }
        if (filter instanceof Filter.Or) {
            return filter.parts().stream()
                    .flatMap(part -> tuples(part).stream())
                    .toList();
        }
        List<Map<FieldPath, Object>> tuples = List.of(Map.of());
        for (Filter part : filter.parts()) {
            List<Map<FieldPath, Object>> ends = tuples(part);
            List<Map<FieldPath, Object>> longer = new ArrayList<>();
            for (Map<FieldPath, Object> start : tuples) {
                for (Map<FieldPath, Object> end : ends) {
                    Map<FieldPath, Object> tuple = new HashMap<>(start);
                    tuple.putAll(end);
                    longer.add(tuple);
                }
            }
            tuples = longer;
        }
        return tuples;
    }

    /** One query for each constraint, which finds the holders of these values and no other entity. */
    public static List<Select> selects(Iterable<UniqueValue> wanted) {
        Map<List<?>, List<UniqueValue>> byConstraint = new LinkedHashMap<>();
        for (UniqueValue value : wanted) {
            byConstraint
                    .computeIfAbsent(List.of(value.kind, value.constraint), unused -> new ArrayList<>())
                    .add(value);
        }
        return byConstraint.values().stream()
                .map(alike -> alike.stream().allMatch(alike.get(0)::differsOnlyInLast)
                        ? selectDifferingInLast(alike)
                        : selectEach(alike))
                .toList();
    }

    /** The entities that hold some of these values. */
    public static List<Document> holders(Source source, Capabilities engine, List<UniqueValue> values) {
        if (engine.has(Capabilities.Feature.UNIQUE_INDEXES)) {
            return selects(values).stream()
                    .flatMap(select -> source.query(select, false).value().stream())
                    .toList();
        }
        return values.isEmpty() ? List.of() : UniqueMarkers.owners(source, values);
    }

    static Select select(KindSchema kind, IndexSchema constraint, @Nullable Key<?> group, List<Filter> equalities) {
        return new Select(
                kind, group, constraint, Filter.allOf(equalities), List.of(Order.BY_KEY), null, Select.NO_LIMIT, null);
    }

    private static Select selectDifferingInLast(List<UniqueValue> alike) {
        UniqueValue first = alike.get(0);
        List<FieldPath> paths = first.constraint.paths();
        int last = paths.size() - 1;
        List<Filter> equalities = new ArrayList<>();
        for (int i = 0; i <= last; i++) {
            equalities.add(
                    i < last || alike.size() == 1
                            ? new Filter.Equal(paths.get(i), first.values.get(i))
                            : new Filter.In(
                                    paths.get(i),
                                    alike.stream()
                                            .map(value -> value.values.get(last))
                                            .sorted(Values::compare)
                                            .toList()));
        }
        return select(first.kind, first.constraint, first.group, equalities);
    }

    private static Select selectEach(List<UniqueValue> alike) {
        UniqueValue first = alike.get(0);
        Filter any = new Filter.Or(alike.stream().map(UniqueValue::equalities).toList());
        return select(first.kind, first.constraint, null, List.of(any));
    }

    private Filter equalities() {
        List<Filter> equalities = new ArrayList<>();
        if (group != null) {
            equalities.add(new Filter.Equal(FieldPath.ROOT, group));
        }
        for (int i = 0; i < values.size(); i++) {
            equalities.add(new Filter.Equal(constraint.order().get(i).path(), values.get(i)));
        }
        return new Filter.And(equalities);
    }

    private boolean differsOnlyInLast(UniqueValue other) {
        int last = texts.size() - 1;
        return Objects.equals(group, other.group) && texts.subList(0, last).equals(other.texts.subList(0, last));
    }

    private static String textOf(Object value) {
        return ValueType.toText(
                value instanceof BigDecimal decimal
                        ? decimal.stripTrailingZeros()
                        : value instanceof Double number ? (Object) (number + 0.0) : value);
    }

    public String kind() {
        return kind.name();
    }

    public IndexSchema constraint() {
        return constraint;
    }

    /** Where the value's {@linkplain UniqueMarkers marker} is, on an engine that has markers. */
    public Address marker() {
        return UniqueMarkers.address(kind.name(), constraint, texts, group);
    }

    /** The address at which to see whether an entity holds the value. */
    public Address addressOf(Key<?> entity) {
        return new Address(kind, entity);
    }

    public boolean isHeldBy(Document document) {
        return equals(of(constraint, document));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof UniqueValue value
                && texts.equals(value.texts)
                && Objects.equals(group, value.group)
                && kind.name().equals(value.kind.name())
                // Another version of the class may declare the same constraint on a boxed type.
                && (constraint.equals(value.constraint) || constraint.label().equals(value.constraint.label()));
    }

    @Override
    public int hashCode() {
        return 31 * texts.hashCode() + Objects.hashCode(group);
    }
}
