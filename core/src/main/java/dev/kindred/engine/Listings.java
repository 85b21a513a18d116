package dev.kindred.engine;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the document that an index entry stands for, as {@link Document#listedAs} takes it. */
public final class Listings {

    private Listings() {}

    /** A document that holds the entry's values and no others. */
    public static Document of(Address address, Map<FieldPath, @Nullable Object> entry) {
        KindSchema kind = address.kind();
        return over(new Document(kind, address.key(), new Object[kind.fields().size()]), entry);
    }

    /** A row with the entry's values in place of its own. */
    public static Document over(Document row, Map<FieldPath, @Nullable Object> entry) {
        KindSchema kind = row.kind();
        @Nullable
        Object[] fields =
                IntStream.range(0, kind.fields().size()).mapToObj(row::get).toArray();
        Document listing = new Document(kind, row.key(), fields);
        // Nulls go last: another value may bring an object with it, in which a missing primitive reads as zero.
        for (boolean nulls : new boolean[] {false, true}) {
            entry.forEach((path, value) -> {
                if ((value == null) == nulls && !new Filter.Equal(path, value).test(listing)) {
                    int position = kind.positionOf(path.field());
                    fields[position] = with(fields[position], path.unfolded(), 1, value);
                }
            });
        }
        return listing;
    }

    private static @Nullable Object with(@Nullable Object holder, FieldPath path, int depth, @Nullable Object value) {
        if (depth == path.names().size()) {
            return value == null && path.primitive() ? FieldPath.LISTED_NULL : value;
        }
        if (path.names().get(depth).equals(FieldPath.EACH)) {
            return Collections.singletonList(with(null, path, depth + 1, value));
        }
        Map<Object, @Nullable Object> copy = holder instanceof Map<?, ?> map ? new HashMap<>(map) : new HashMap<>();
        String name = path.names().get(depth);
        copy.put(name, with(copy.get(name), path, depth + 1, value));
        return copy;
    }
}
