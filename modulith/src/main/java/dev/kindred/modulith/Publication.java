package dev.kindred.modulith;

import dev.kindred.Key;
import dev.kindred.engine.Address;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.modulith.events.EventPublication;

/**
 * The stored promise that one listener gets one event. It is deleted once the listener has succeeded.
 *
 * @param tenant whose store it is in, which is not one of its fields
 * @param event the event as the application's {@code EventSerializer} wrote it
 * @param owner the instance that is delivering it, or {@link #NOBODY} after a failure
 * @param attempted when the latest attempt began or, if it has failed, ended
 */
record Publication(
        String tenant,
        long id,
        Row row,
        String listener,
        String eventType,
        String event,
        Instant published,
        long owner,
        long attempts,
        Instant attempted,
        @Nullable String failure) {

    /** @param size how many publications it held when it was last seen; see {@link SharedRows} */
    record Row(Key<?> key, int size) {

        static Row of(@Nullable Key<?> group, long id, int size) {
            return new Row(Key.of(group, PublicationRows.KIND.name(), id), size);
        }

        Address address() {
            return new Address(PublicationRows.KIND, key);
        }
    }

    static final long NOBODY = 0;

    private static final int MAX_FAILURE_LENGTH = 500;

    UUID identifier() {
        return new UUID(published.toEpochMilli(), id);
    }

    boolean hasFailed() {
        return owner == NOBODY;
    }

    EventPublication.Status status() {
        if (hasFailed()) {
            return EventPublication.Status.FAILED;
        }
        return attempts > 1 ? EventPublication.Status.RESUBMITTED : EventPublication.Status.PUBLISHED;
    }

    /** Whether both are readings of one publication, which nobody has claimed or reported on between them. */
    boolean isSameAttempt(Publication other) {
        return id == other.id && owner == other.owner && attempts == other.attempts;
    }

    /** As it is committed. The first attempt counts from then, however long the transaction took, or a sweep would take it for forgotten. */
    Publication in(Key<?> group, Instant now) {
        return with(Row.of(group, id, 1), owner, attempts, now, failure);
    }

    Publication in(Row shared) {
        return with(shared, owner, attempts, attempted, failure);
    }

    Publication claimedBy(long instance, Instant now) {
        return with(ownRow(), instance, attempts + 1, now, failure);
    }

    Publication failedWith(String cause, Instant now) {
        // Not every store takes control characters, or half of a surrogate pair.
        String text =
                cause.substring(0, Math.min(cause.length(), MAX_FAILURE_LENGTH)).replaceAll("\\p{C}", " ");
        return with(ownRow(), NOBODY, attempts, now, text);
    }

    private Row ownRow() {
        return Row.of(row.key().root(), id, 1);
    }

    private Publication with(Row row, long owner, long attempts, Instant attempted, @Nullable String failure) {
        return new Publication(
                tenant, id, row, listener, eventType, event, published, owner, attempts, attempted, failure);
    }
}
