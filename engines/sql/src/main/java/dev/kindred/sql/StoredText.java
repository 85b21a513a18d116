package dev.kindred.sql;

import dev.kindred.engine.NestedJson;
import java.util.Collection;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Text without NUL, which PostgreSQL cannot hold and an unset {@code char} is. U+0000 is stored as U+0001 U+0001, and
 * U+0001 as U+0001 U+0002. That keeps the order of texts, so filters and indexes need no more than the same escape.
 */
final class StoredText {

    private static final Pattern ESCAPED = Pattern.compile("\1[\1\2]");

    // An escaped backslash is matched too, so that the text after it is not taken for an escape.
    private static final Pattern IN_JSON = Pattern.compile("\\\\(?:\\\\|u000([01]))");
    private static final Pattern ESCAPED_IN_JSON = Pattern.compile("\\\\(?:\\\\|u0001\\\\u000([12]))");

    private StoredText() {}

    static String escape(String text) {
        return text.replace("\1", "\1\2").replace("\0", "\1\1");
    }

    static boolean isEscaped(String stored) {
        return stored.indexOf('\1') >= 0;
    }

    static String unescape(String stored) {
        return !isEscaped(stored)
                ? stored
                : ESCAPED.matcher(stored).replaceAll(pair -> pair.group().charAt(1) == '\1' ? "\0" : "\1");
    }

    static String toJson(Object nested) {
        String json = NestedJson.write(nested);
        return json.indexOf('\\') < 0
                ? json
                : IN_JSON.matcher(json)
                        .replaceAll(match -> match.group(1) == null
                                ? "$0"
                                : "\\\\u0001\\\\u000" + (Integer.parseInt(match.group(1)) + 1));
    }

    static @Nullable Object fromJson(String json) {
        return NestedJson.read(
                json.indexOf('\\') < 0
                        ? json
                        : ESCAPED_IN_JSON
                                .matcher(json)
                                .replaceAll(match -> match.group(1) == null
                                        ? "$0"
                                        : "\\\\u000" + (Integer.parseInt(match.group(1)) - 1)));
    }

    /** Where a text holds half of a surrogate pair, which UTF-8 cannot carry, or -1. */
    static int firstBrokenChar(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (Character.isBmpCodePoint(text.codePointAt(i))) {
                    return i;
                }
                i++;
            }
        }
        return -1;
    }

    /** Whether every text in a value, at any depth, can be stored. */
    static boolean isWhole(@Nullable Object value) {
        if (value instanceof String text) {
            return firstBrokenChar(text) < 0;
        }
        if (value instanceof Map<?, ?> map) {
            return isWhole(map.keySet()) && isWhole(map.values());
        }
        if (value instanceof Collection<?> elements) {
            for (Object element : elements) {
                if (!isWhole(element)) {
                    return false;
                }
            }
        }
        return true;
    }
}
