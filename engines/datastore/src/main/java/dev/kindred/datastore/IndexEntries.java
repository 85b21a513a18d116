package dev.kindred.datastore;

import com.google.datastore.v1.Entity;
import com.google.datastore.v1.Value;
import dev.kindred.Key;
import dev.kindred.engine.Address;
import dev.kindred.engine.Document;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.Listings;
import dev.kindred.engine.Order;
import dev.kindred.engine.Select;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives a row the place that it has in an index, so that a cursor from it skips and repeats no other row. */
final class IndexEntries {

    private final IndexValues values;

    IndexEntries(IndexValues values) {
        this.values = values;
    }

    /** The row of a query that needs no more than the index has. */
    Document row(Segment segment, Key<?> key, Entity projection) {
        Map<FieldPath, @Nullable Object> present = entry(segment, projection);
        present.values().removeIf(Objects::isNull);
        return Listings.of(new Address(segment.select().kind(), key), present);
    }

    /** A row at the place that a projection of the index gives it. */
    Document atProjection(Document row, Segment segment, Entity projection) {
        return row.listedAs(Listings.over(row, entry(segment, projection)));
    }

    /** A row at the place that its entity's nulls and extra and dotted properties give it. */
    Document atEntity(Document row, Select select, Entity entity) {
        Map<FieldPath, @Nullable Object> listed = new HashMap<>();
        for (Order step : select.order()) {
            FieldPath path = step.path();
            String property = IndexValues.property(path);
            Value extra = property.equals(path.field())
                    ? null
                    : entity.getPropertiesMap().get(property);
            if (extra != null && !extra.hasArrayValue()) {
                try {
                    listed.put(path, values.read(path, extra));
                } catch (IllegalArgumentException ofAnotherType) {
                    // It is another client's data, and no place that a cursor could name.
                }
            } else if (path.primitive() && holdsNull(entity, path)) {
                listed.put(path, null);
            }
        }
        return listed.isEmpty() ? row : row.listedAs(Listings.over(row, listed));
    }

    private static boolean holdsNull(Entity entity, FieldPath path) {
        Value value = Value.newBuilder().setEntityValue(entity).build();
        for (String name : path.names()) {
            value = value.getEntityValue().getPropertiesOrDefault(name, Value.getDefaultInstance());
        }
        return value.hasNullValue();
    }

    private Map<FieldPath, @Nullable Object> entry(Segment segment, Entity projection) {
        Map<FieldPath, @Nullable Object> listed = new HashMap<>(segment.equal());
        for (FieldPath path : segment.sorted()) {
            Value value = projection.getPropertiesMap().get(IndexValues.property(path));
            if (value != null) {
                listed.put(path, values.read(path, value));
            }
        }
        return listed;
    }
}
