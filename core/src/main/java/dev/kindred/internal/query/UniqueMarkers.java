package dev.kindred.internal.query;

import dev.kindred.Key;
import dev.kindred.engine.Address;
import dev.kindred.engine.Document;
import dev.kindred.engine.Field;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.ValueType;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The entities that stand for unique values where the store has no unique indexes. A marker's key is made from the value, and it names the entity that holds
 * the value. It is a group of its own, or a child of the root for a value that is unique within a group.
 */
public final class UniqueMarkers {

    public static final KindSchema KIND =
            new KindSchema("_Unique", List.of(new Field("owner", ValueType.KEY)), List.of());

    private UniqueMarkers() {}

    /** What the ids of a constraint's markers start with. */
    public static String prefix(String kind, IndexSchema constraint) {
        return kind + '.' + constraint.paths().stream().map(FieldPath::toString).collect(Collectors.joining(",")) + '.';
    }

    /** @param group null for a value that is unique across the kind */
    static Address address(String kind, IndexSchema constraint, List<String> texts, @Nullable Key<?> group) {
        StringBuilder id = new StringBuilder(prefix(kind, constraint));
        String text = texts.size() == 1
                ? texts.get(0)
                : texts.stream().map(UniqueMarkers::digest).collect(Collectors.joining());
        return new Address(
                KIND, Key.of(group, KIND.name(), id.append(digest(text)).toString()));
    }

    /** The kind whose value a root stands for, if it is a marker; otherwise the root's own kind. */
    public static String kindOf(Key<?> root) {
        return root.kind().equals(KIND.name()) && root.id() instanceof String id && id.indexOf('.') > 0
                ? id.substring(0, id.indexOf('.'))
                : root.kind();
    }

    public static Document marker(Address address, Key<?> owner) {
        return new Document(KIND, address.key(), new Object[] {owner});
    }

    public static Key<?> owner(Document marker) {
        return (Key<?>) Objects.requireNonNull(marker.get(0));
    }

    /** The entities that hold these values. */
    static List<Document> owners(Source source, List<UniqueValue> values) {
        List<Address> addresses = values.stream().map(UniqueValue::marker).toList();
        List<Optional<Document>> markers = source.lookup(addresses);
        while (true) {
            List<Integer> taken = new ArrayList<>();
            List<Address> holders = new ArrayList<>();
            for (int i = 0; i < markers.size(); i++) {
                if (markers.get(i).isPresent()) {
                    taken.add(i);
                    holders.add(values.get(i).addressOf(owner(markers.get(i).get())));
                }
            }
            List<Optional<Document>> owners = holders.isEmpty() ? List.of() : source.lookup(holders);
            boolean agreed = IntStream.range(0, owners.size())
                    .allMatch(i -> owners.get(i)
                            .filter(values.get(taken.get(i))::isHeldBy)
                            .isPresent());
            // A value may have passed to another entity between the two lookups.
            List<Optional<Document>> again = agreed ? markers : source.lookup(addresses);
            if (again.equals(markers)) {
                return owners.stream().flatMap(Optional::stream).toList();
            }
            markers = again;
        }
    }

    /** A short name for a text of any length, fit for an id. */
    public static String digest(String text) {
        return digest(text.getBytes(StandardCharsets.UTF_8));
    }

    /** The SHA-256 of the bytes, in URL-safe Base64. */
    public static String digest(byte[] bytes) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(bytes);
            return Base64.getUrlEncoder().withoutPadding().encodeToString(hash);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
