package dev.kindred.sql;

import dev.kindred.Key;
import dev.kindred.engine.Field;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.SortableKey;
import dev.kindred.engine.ValueType;

/** A member's id, its parent's key and its group's as SQL. Each is a piece of the key's {@link SortableKey} text, which sorts as the value does. */
final class KeyParts {

    /** How the expressions compare. */
    static final FieldPath AS_TEXT = FieldPath.of(new Field("_path", ValueType.STRING));

    /** The path up to its last space. Both databases trim a set of characters, here all but the space. */
    private static final String ABOVE = "rtrim(_path, replace(_path, ' ', ''))";

    private KeyParts() {}

    static boolean isPart(FieldPath path) {
        return path.isInKey() && !path.equals(FieldPath.KEY);
    }

    static String comparable(FieldPath part, KindSchema kind) {
        if (part.equals(FieldPath.ROOT)) {
            return "_group";
        }
        // The id follows the kind and one character for its type.
        return part.isId()
                ? "substr(_path, length(%s) + %d)".formatted(ABOVE, kind.name().length() + 2)
                : "rtrim(_group || ' ' || " + ABOVE + ", ' ')";
    }

    static String operand(Object value) {
        return value instanceof Key<?> parent
                ? SortableKey.encode(parent)
                : SortableKey.encode(Key.of(null, "K", value)).substring(2);
    }
}
