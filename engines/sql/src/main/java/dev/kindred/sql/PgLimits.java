package dev.kindred.sql;

import dev.kindred.Key;
import dev.kindred.engine.Document;
import dev.kindred.engine.Field;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.SortableKey;
import dev.kindred.engine.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** What PostgreSQL cannot hold, found before a commit is sent. */
final class PgLimits {

    /** A B-tree entry has 2,704 bytes, less its header. Compression may fit more, but not predictably. */
    private static final int INDEX_ENTRY_BYTES = 2680;

    /** The length word and the padding of one value in an entry, at most. */
    private static final int VALUE_OVERHEAD = 8;

    private static final int MAX_WHOLE_DIGITS = 131_072;
    private static final int MAX_SCALE = 16_383;

    private PgLimits() {}

    static void verify(Document document) {
        List<Field> fields = document.kind().fields();
        for (int i = 0; i < fields.size(); i++) {
            if (!decimalsFit(document.get(i))) {
                throw SqlEngine.refusal(
                        document,
                        fields.get(i).name(),
                        "PostgreSQL keeps at most 131,072 digits before the decimal point and 16,383 after it.");
            }
        }
        long key = size(document.key()) + VALUE_OVERHEAD;
        if (key > INDEX_ENTRY_BYTES) {
            throw tooLarge(document, "key", key, "Use shorter ids.");
        }
        for (IndexSchema index : document.kind().indexes()) {
            index.entries(document).forEach(entry -> verify(document, index, entry, key));
        }
        for (IndexSchema unique : document.kind().uniques()) {
            unique.entries(document)
                    .forEach(entry -> verify(document, unique, entry, unique.local() ? key : VALUE_OVERHEAD));
        }
    }

    private static void verify(Document document, IndexSchema index, List<@Nullable Object> entry, long key) {
        long size = key;
        for (int i = 0; i < entry.size(); i++) {
            // A primitive is there twice: as it sorts, and as it is stored.
            size += size(entry.get(i)) * (index.order().get(i).path().primitive() ? 2 : 1);
        }
        for (String field : index.included()) {
            size += size(document.get(field));
        }
        if (size > INDEX_ENTRY_BYTES) {
            String names = Stream.concat(
                            index.order().stream().map(step -> step.path().toString()), index.included().stream())
                    .collect(Collectors.joining(", "));
            throw tooLarge(document, names, size, "Shorten the value, or take it out of the index.");
        }
    }

    private static DataAccessException tooLarge(Document document, String what, long size, String remedy) {
        return SqlEngine.refusal(
                document,
                what,
                "its index entry would take %d bytes, and PostgreSQL's limit is %d. %s"
                        .formatted(size, INDEX_ENTRY_BYTES, remedy));
    }

    private static long size(@Nullable Object value) {
        Object stored = value;
        if (value instanceof String text) {
            stored = StoredText.escape(text);
        } else if (value instanceof Key<?> key) {
            stored = SortableKey.encode(key);
        } else if (value instanceof List<?> || value instanceof Map<?, ?>) {
            stored = StoredText.toJson(value);
        } else if (value instanceof BigDecimal) {
            // Its digits are grouped in fours, and its scale has a column of its own.
            return Values.size(value) + 4 * VALUE_OVERHEAD;
        } else if (value instanceof Instant || value instanceof LocalDate) {
            // When nested, it is indexed as text.
            return 27 + VALUE_OVERHEAD;
        }
        return Values.size(stored) + VALUE_OVERHEAD;
    }

    /** Nested decimals are texts, but a filter reads them as numbers. */
    private static boolean decimalsFit(@Nullable Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.scale() <= MAX_SCALE && (long) decimal.precision() - decimal.scale() <= MAX_WHOLE_DIGITS;
        }
        if (value instanceof Map<?, ?> map) {
            for (Object part : map.values()) {
                if (!decimalsFit(part)) {
                    return false;
                }
            }
        }
        return true;
    }
}
