package dev.kindred.modulith;

import dev.kindred.Key;
import dev.kindred.engine.Document;
import dev.kindred.engine.Field;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.ValueType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Publications as they are stored. Those of one row differ only in what {@code events} has under each one's id: the microsecond at which
 * it was published, and the event.
 */
final class PublicationRows {

    static final KindSchema KIND = new KindSchema(
            "_Publication",
            List.of(
                    new Field("listener", ValueType.STRING),
                    new Field("event_type", ValueType.STRING),
                    new Field("events", ValueType.NESTED),
                    new Field("owner", ValueType.LONG, true),
                    new Field("attempts", ValueType.LONG, true),
                    new Field("attempted", ValueType.TIMESTAMP),
                    new Field("failure", ValueType.STRING)),
            List.of());

    private static final int EVENTS = 2;

    /** The events of a row that is being published. An import inserts rows too, and those must stay as they are. */
    @SuppressWarnings("serial") // Serializable only by inheritance.
    private static final class NewEvents extends LinkedHashMap<String, Object> {}

    private PublicationRows() {}

    static List<Publication> read(String tenant, Document row) {
        Map<?, ?> events = events(row);
        List<Publication> publications = new ArrayList<>(events.size());
        events.forEach((id, entry) -> {
            List<?> parts = (List<?>) entry;
            publications.add(new Publication(
                    tenant,
                    Long.parseLong((String) id),
                    new Publication.Row(row.key(), events.size()),
                    (String) required(row, 0),
                    (String) required(row, 1),
                    (String) parts.get(1),
                    Instant.EPOCH.plus((Long) ValueType.LONG.coerce(parts.get(0)), ChronoUnit.MICROS),
                    (Long) required(row, 3),
                    (Long) required(row, 4),
                    (Instant) required(row, 5),
                    (String) row.get(6)));
        });
        return publications;
    }

    /** @param publications one or more, of one row */
    static Document write(List<Publication> publications) {
        return write(publications, new LinkedHashMap<>());
    }

    static Document writeNew(Publication publication) {
        return write(List.of(publication), new NewEvents());
    }

    /** Whether {@link #writeNew} made it. The document may be of any kind. */
    static boolean isNew(Document document) {
        return document.kind().fields().size() > EVENTS && document.get(EVENTS) instanceof NewEvents;
    }

    private static Document write(List<Publication> publications, Map<String, Object> events) {
        for (Publication each : publications) {
            Instant time = each.published();
            long micros = time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
            events.put(Long.toString(each.id()), List.of(micros, each.event()));
        }
        Publication first = publications.get(0);
        return new Document(KIND, first.row().key(), new @Nullable Object[] {
            first.listener(),
            first.eventType(),
            events,
            first.owner(),
            first.attempts(),
            first.attempted(),
            first.failure()
        });
    }

    /** What new rows must agree in to be {@linkplain #merge merged}. */
    static List<Object> likeness(Document row) {
        return List.of(row.key().root(), required(row, 0), required(row, 1));
    }

    /** One row with the events of all, and with the other values of the first, a tenant's id included. */
    static Document merge(Key<?> key, List<Document> rows) {
        Map<Object, Object> events = new LinkedHashMap<>();
        rows.forEach(row -> events.putAll(events(row)));
        Document first = rows.get(0);
        @Nullable Object[] values = new Object[first.kind().fields().size()];
        Arrays.setAll(values, i -> i == EVENTS ? events : first.get(i));
        return new Document(first.kind(), key, values);
    }

    private static Map<?, ?> events(Document row) {
        return (Map<?, ?>) required(row, EVENTS);
    }

    private static Object required(Document row, int position) {
        return Objects.requireNonNull(row.get(position), () -> row.key() + " lacks a value.");
    }
}
