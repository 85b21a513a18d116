package dev.kindred.datastore;

import com.google.datastore.v1.Value;
import dev.kindred.Key;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.Order;
import dev.kindred.engine.SortableValues;
import dev.kindred.engine.ValueType;
import dev.kindred.engine.Values;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Values as queries see them. Most are indexed under their own name and type, so that an index also lists what other
 * clients wrote. A decimal's text does not sort, so a second property holds one that does. Folded texts and elements have a second property too.
 */
final class IndexValues {

    private static final String KEY = "__key__";

    /** The highest texts of up to three bytes. */
    private static final List<String> HIGHEST = List.of("", "\u007F", "\u07FF", "\uFFFF");

    private final Keys keys;
    private final NativeValues values;

    IndexValues(Keys keys, NativeValues values) {
        this.keys = keys;
        this.values = values;
    }

    static String property(FieldPath path) {
        if (path.equals(FieldPath.KEY)) {
            return KEY;
        }
        if (!path.isComputed() && path.type() != ValueType.DECIMAL) {
            return path.toString();
        }
        return String.join("-", path.unfolded().names()).replace(FieldPath.EACH, "each")
                + (path.isFolded() ? "-folded" : "")
                + (path.type() == ValueType.DECIMAL ? "-sort" : "");
    }

    /** @throws IllegalArgumentException if an index cannot hold the value in its right place */
    Value write(FieldPath path, @Nullable Object value) {
        if (path.equals(FieldPath.KEY) && value instanceof Key<?> key) {
            return Value.newBuilder().setKeyValue(keys.checked(key)).build();
        }
        if (value instanceof Double number && number.isNaN()) {
            throw new IllegalArgumentException("It is NaN, which a Datastore index would sort below every number.");
        }
        Value indexed = values.scalar(sortable(path, value));
        if (NativeValues.length(indexed) > NativeValues.MAX_INDEXED_BYTES) {
            throw new IllegalArgumentException("A Datastore index holds no value over 1,500 bytes.");
        }
        return indexed;
    }

    /** The same, or null if no index entry can be equal to the value. */
    @Nullable
    Value exactly(FieldPath path, @Nullable Object value) {
        try {
            return write(path, value);
        } catch (IllegalArgumentException unstorable) {
            return null;
        }
    }

    /** The highest value that an index can hold below one that it cannot. */
    Value below(FieldPath path, Object unstorable) {
        Object value = sortable(path, unstorable);
        if (value instanceof String text) {
            int room = NativeValues.MAX_INDEXED_BYTES;
            int end = 0;
            while (end < text.length()) {
                String next = Character.toString(text.codePointAt(end));
                if (Values.size(next) > room) {
                    return values.scalar(text.substring(0, end) + HIGHEST.get(room));
                }
                room -= (int) Values.size(next);
                end += next.length();
            }
        }
        if (value instanceof byte[] bytes) {
            return values.scalar(Arrays.copyOf(bytes, NativeValues.MAX_INDEXED_BYTES));
        }
        return write(path, value instanceof Double ? Double.POSITIVE_INFINITY : unstorable);
    }

    /** The lowest value of a path's type, and so the start of those that are not null. */
    Value lowest(FieldPath path) {
        return values.scalar(
                switch (path.type()) {
                    case BOOLEAN -> false;
                    case LONG -> Long.valueOf(Long.MIN_VALUE);
                    case DOUBLE -> Double.valueOf(Double.NEGATIVE_INFINITY);
                    case BYTES -> new byte[0];
                    case TIMESTAMP -> Instant.parse("0001-01-01T00:00:00Z");
                    case KEY -> Key.of(null, "!", 1L);
                    case STRING, DATE, DECIMAL, NESTED -> "";
                });
    }

    /** A value of a projection, in which a time is a number and a text may be bytes. */
    @Nullable
    Object read(FieldPath path, Value listed) {
        Object value = values.read(listed);
        if (value instanceof byte[] bytes && path.type() != ValueType.BYTES) {
            value = new String(bytes, StandardCharsets.UTF_8);
        }
        if (value instanceof String text && path.type() == ValueType.BYTES) {
            return text.getBytes(StandardCharsets.UTF_8);
        }
        if (value instanceof String text && path.type() == ValueType.DECIMAL) {
            return SortableValues.decode(List.of(new Order(path, false)), text).get(0);
        }
        if (value instanceof Long micros && path.type() == ValueType.TIMESTAMP) {
            return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
        }
        return value == null ? null : path.type().coerce(value);
    }

    private static @Nullable Object sortable(FieldPath path, @Nullable Object value) {
        return value instanceof BigDecimal ? SortableValues.encode(new Order(path, false), value) : value;
    }
}
