package dev.kindred.engine;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The fields and indexes of a kind, as one version of an application declares them. The store may hold further
 * fields. Kinds whose names start with an underscore are Kindred's own, and engines store them like any other.
 */
public final class KindSchema {

    private final String name;
    private final List<Field> fields;
    private final List<IndexSchema> indexes;
    private final List<IndexSchema> uniques;
    private final Map<String, Integer> positions = new HashMap<>();
    private final int hash;
    private final boolean internal;
    private final @Nullable Field expiry;

    /** The last schema that was found equal, since a class's is compared with the catalog's copy for each row. Racy on purpose. */
    private KindSchema twin = this;

    public KindSchema(String name, List<Field> fields, List<IndexSchema> indexes) {
        this(name, fields, indexes, List.of());
    }

    public KindSchema(String name, List<Field> fields, List<IndexSchema> indexes, List<IndexSchema> uniques) {
        this(name, fields, indexes, uniques, null);
    }

    private KindSchema(
            String name,
            List<Field> fields,
            List<IndexSchema> indexes,
            List<IndexSchema> uniques,
            @Nullable Field expiry) {
        this.expiry = expiry;
        this.name = name;
        this.uniques = List.copyOf(uniques);
        this.fields = List.copyOf(fields);
        this.indexes = List.copyOf(indexes);
        this.internal = TenantKinds.plain(name).startsWith("_");
        this.hash = Objects.hash(name, fields);
        fields.forEach(field -> positions.put(field.name(), positions.size()));
    }

    public String name() {
        return name;
    }

    public List<Field> fields() {
        return fields;
    }

    public List<IndexSchema> indexes() {
        return indexes;
    }

    /** The time at which an entity expires, if the kind has one. Engines store and return expired entities like any other. */
    public @Nullable Field expiry() {
        return expiry;
    }

    /** The same schema, with this field as its {@link #expiry()}. */
    public KindSchema expiringAt(@Nullable Field field) {
        return Objects.equals(field, expiry) ? this : new KindSchema(name, fields, indexes, uniques, field);
    }

    /** The unique constraints. An engine without {@link Capabilities.Feature#UNIQUE_INDEXES} ignores them. */
    public List<IndexSchema> uniques() {
        return uniques;
    }

    public KindSchema withIndexes(List<IndexSchema> others) {
        return others.equals(indexes) ? this : new KindSchema(name, fields, others, uniques, expiry);
    }

    public KindSchema withUniques(List<IndexSchema> others) {
        return others.equals(uniques) ? this : new KindSchema(name, fields, indexes, others, expiry);
    }

    /** Whether the kind has every field that an index reads. */
    public boolean covers(IndexSchema index) {
        for (Order step : index.order()) {
            if (positionOf(step.path().field()) < 0) {
                return false;
            }
        }
        return true;
    }

    /** Where a field stands in {@link #fields()}, or -1. */
    public int positionOf(String field) {
        return positions.getOrDefault(field, -1);
    }

    /** Whether the kind is Kindred's own bookkeeping. */
    public boolean isInternal() {
        return internal;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (this == other || twin == other) {
            return true;
        }
        if (other instanceof KindSchema kind
                && name.equals(kind.name)
                && fields.equals(kind.fields)
                && indexes.equals(kind.indexes)
                && uniques.equals(kind.uniques)
                && Objects.equals(expiry, kind.expiry)) {
            twin = kind;
            return true;
        }
        return false;
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return name;
    }
}
