package dev.kindred.engine;

import dev.kindred.InvalidDeclarationException;
import dev.kindred.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A secondary index. Its entries are sorted by {@code order} and then by key, ascending.
 *
 * @param order scalar values, none of them a part of the key. In a global index one may be an {@linkplain
 *     FieldPath#isElement() element}: an entity then has an entry for each distinct one that is not null, and every query
 *     on the index fixes that value and those before it.
 * @param local whether each group is indexed by itself
 * @param sparse whether entities with a null in any indexed value are left out
 * @param included the names of further fields that the index carries
 * @param unique whether it is one of {@link KindSchema#uniques()}
 */
public record IndexSchema(List<Order> order, boolean local, boolean sparse, List<String> included, boolean unique) {

    /** The most entries that one entity has in all its indexes on elements. */
    public static final int MAX_ELEMENT_ENTRIES = 1000;

    public IndexSchema {
        order = List.copyOf(order);
        included = List.copyOf(included);
    }

    public IndexSchema(List<Order> order, boolean local, boolean sparse, List<String> included) {
        this(order, local, sparse, included, false);
    }

    /** The constraint that no two entities, or with {@code local} no two of a group, agree in all these values. */
    public static IndexSchema uniqueOn(List<FieldPath> paths, boolean local) {
        return new IndexSchema(
                paths.stream().map(path -> new Order(path, false)).toList(), local, true, List.of(), true);
    }

    public List<FieldPath> paths() {
        List<FieldPath> paths = new ArrayList<>(order.size());
        order.forEach(step -> paths.add(step.path()));
        return paths;
    }

    /** How {@link dev.kindred.Retired} names it. */
    public String label() {
        return order.stream()
                .map(step -> step.path() + (step.descending() ? " desc" : ""))
                .collect(Collectors.joining(", ", (local ? "local " : "") + (unique ? "unique(" : "index("), ")"));
    }

    /** The label as the application knows it, without the tenant that leads a stored index. */
    public String declaredLabel() {
        return label().replace(TenantKinds.TENANT + ", ", "");
    }

    /** What a constraint demands, as the start of a sentence. */
    public String rule(String kind) {
        return TenantKinds.plain(kind) + (pathList().contains(", ") ? '(' + pathList() + ')' : '.' + pathList())
                + " is unique" + (local ? " within its group" : "");
    }

    /** The failure of a new constraint that two stored entities break. */
    public InvalidDeclarationException brokenBy(Key<?> one, Key<?> other) {
        return new InvalidDeclarationException(
                "The stored data breaks a new constraint: %s, and %s and %s hold the same value."
                        .formatted(rule(one.kind()), one, other),
                "Start with @Retired(\"%s\") in its place, make the values differ, and declare it again."
                        .formatted(declaredLabel()));
    }

    private String pathList() {
        return paths().stream()
                .filter(path -> !path.equals(TenantKinds.TENANT))
                .map(FieldPath::toString)
                .collect(Collectors.joining(", "));
    }

    /** A lower-case identifier of at most 32 characters that changes whenever the definition does. */
    public String name() {
        String words = String.join("_", order.stream().map(Order::toString).toList())
                .replaceAll("\\W", "_")
                .toLowerCase(Locale.ROOT);
        List<String> types = order.stream()
                .map(step -> step.path().type().name() + step.path().primitive())
                .toList();
        int digest = ("" + order + types + local + sparse + included + (unique ? "unique" : "")).hashCode();
        return "%.23s_%08x".formatted(words, digest);
    }

    /** Which step is an element, or -1. */
    public int elementStep() {
        for (int i = 0; i < order.size(); i++) {
            if (order.get(i).path().isElement()) {
                return i;
            }
        }
        return -1;
    }

    public boolean hasElements() {
        return elementStep() >= 0;
    }

    /** Whether any of its values is {@linkplain FieldPath#isComputed() computed}. */
    public boolean isComputed() {
        for (Order step : order) {
            if (step.path().isComputed()) {
                return true;
            }
        }
        return false;
    }

    /** The values of each of a document's entries. */
    public List<List<@Nullable Object>> entries(Document document) {
        List<@Nullable Object> values = new ArrayList<>(order.size());
        order.forEach(step -> values.add(step.path().read(document)));
        if (sparse && values.contains(null)) {
            return List.of();
        }
        int at = elementStep();
        if (at < 0) {
            return List.of(values);
        }
        Set<Object> elements = new TreeSet<>(Values::compare);
        for (Object element : (List<?>) Objects.requireNonNull(values.get(at))) {
            if (element != null) {
                elements.add(element);
            }
        }
        List<List<@Nullable Object>> entries = new ArrayList<>(elements.size());
        for (Object element : elements) {
            values.set(at, element);
            entries.add(new ArrayList<>(values));
        }
        return entries;
    }

    /** Each query looks its index up several times, so this takes only the names, whose hashes are kept. */
    @Override
    public int hashCode() {
        int hash = 0;
        for (Order step : order) {
            hash = 31 * hash + step.path().field().hashCode();
        }
        return hash;
    }
}
