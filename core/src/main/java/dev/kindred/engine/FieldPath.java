package dev.kindred.engine;

import dev.kindred.Key;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/**
 * A value to filter or sort on: a field, a value nested in one, or a part of the key. It may also be {@linkplain
 * #isComputed() computed} from those.
 *
 * @param names the field's name, then the map keys and the {@link #EACH} that lead into it
 * @param primitive whether the value reads as zero when the object that holds it exists and lacks it
 */
public record FieldPath(List<String> names, ValueType type, boolean primitive) {

    /** The entity's whole key. */
    public static final FieldPath KEY = new FieldPath(List.of("$key"), ValueType.KEY, false);

    /** The key of the entity's parent. It is sent only in the order of an ad hoc query. */
    public static final FieldPath PARENT = new FieldPath(List.of("$parent"), ValueType.KEY, false);

    /** The key of the entity's group. It is sent only in a query for the holders of values that are unique within several groups. */
    public static final FieldPath ROOT = new FieldPath(List.of("$root"), ValueType.KEY, false);

    /** Among the names, stands for each element of a list. */
    public static final String EACH = "[]";

    /** As the last name, stands for the {@linkplain CaseFolding folded} text. No property can have either name. */
    private static final String FOLDED = "(folded)";

    private static final String ID = "$id";

    /** Stands for null in a {@linkplain Listings listing}, where a primitive would read as zero. It is known by identity, and is a map so that it is a value. */
    static final Object LISTED_NULL = Collections.unmodifiableMap(new HashMap<>());

    public FieldPath {
        names = List.copyOf(names);
    }

    public static FieldPath of(Field field) {
        return new FieldPath(List.of(field.name()), field.type(), field.primitive());
    }

    /** The last id of the entity's key, with a UUID as its text. It is sent only in the order of an ad hoc query. */
    public static FieldPath id(ValueType type) {
        return new FieldPath(List.of(ID), type, false);
    }

    /** The name of the top-level field. */
    public String field() {
        return names.get(0);
    }

    public boolean isId() {
        return field().equals(ID);
    }

    /** Whether the value comes from the key, and not from a field. */
    public boolean isInKey() {
        return field().charAt(0) == '$';
    }

    public boolean isNested() {
        return depth() > 1;
    }

    public boolean isNullable() {
        return !isInKey() && (!primitive || isNested());
    }

    /** Whether the path leads into a list, so that an entity has any number of values for it. */
    public boolean isElement() {
        return names.size() > 1 && names.contains(EACH);
    }

    public boolean isFolded() {
        return names.get(names.size() - 1).equals(FOLDED);
    }

    /** Whether it is an element or is folded. An engine is sent such a path with an index that has it, or else in the order of an ad hoc query. */
    public boolean isComputed() {
        return isElement() || isFolded();
    }

    /** This path without regard to case; the path itself unless it leads to text. */
    public FieldPath folded() {
        return type != ValueType.STRING || isFolded()
                ? this
                : new FieldPath(
                        List.of(ObjectUtils.addObjectToArray(names.toArray(new String[0]), FOLDED)), type, primitive);
    }

    public FieldPath unfolded() {
        return isFolded() ? new FieldPath(names.subList(0, depth()), type, primitive) : this;
    }

    /** The names before, between and after the lists: {@code [lines], [sku]}, or {@code [tags], []}. */
    public List<List<String>> segments() {
        List<List<String>> segments = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= depth(); i++) {
            if (i == depth() || names.get(i).equals(EACH)) {
                segments.add(names.subList(start, i));
                start = i + 1;
            }
        }
        return segments;
    }

    /** The document's value or, for an {@linkplain #isElement() element}, the list of its {@link #values}. */
    public @Nullable Object read(Document document) {
        if (isInKey()) {
            Key<?> key = document.key();
            if (isId()) {
                return comparable(key.id() instanceof UUID uuid ? uuid.toString() : key.id());
            }
            return equals(KEY) ? key : equals(ROOT) ? key.root() : key.parent();
        }
        return isElement() ? values(document) : valueIn(document.get(field()), 1);
    }

    /** The value of each element, of a path that {@linkplain #isElement() leads into a list}. */
    public List<@Nullable Object> values(Document document) {
        List<@Nullable Object> values = new ArrayList<>();
        collect(document.get(field()), 1, values);
        return values;
    }

    /** A stored value of this path's type as the path compares it. */
    public Object comparable(Object value) {
        return isFolded() ? CaseFolding.fold((String) value) : value;
    }

    @Override
    public String toString() {
        return String.join(".", names.subList(0, depth())).replace('.' + EACH, EACH)
                + (isFolded() ? " ignoreCase" : "");
    }

    private int depth() {
        return names.size() - (isFolded() ? 1 : 0);
    }

    private void collect(@Nullable Object value, int at, List<@Nullable Object> values) {
        if (at > names.lastIndexOf(EACH)) {
            values.add(valueIn(value, at));
        } else if (names.get(at).equals(EACH) && value instanceof List<?> list) {
            list.forEach(element -> collect(element, at + 1, values));
        } else if (!names.get(at).equals(EACH) && value instanceof Map<?, ?> holder) {
            collect(holder.get(names.get(at)), at + 1, values);
        }
    }

    private @Nullable Object valueIn(@Nullable Object outer, int from) {
        Object value = outer;
        for (int i = from, depth = depth(); i < depth; i++) {
            if (!(value instanceof Map<?, ?> holder)) {
                return null;
            }
            value = holder.get(names.get(i));
        }
        if (value == null) {
            return primitive ? Values.zero(type) : null;
        }
        return value == LISTED_NULL ? null : comparable(type.coerce(value));
    }
}
