package dev.kindred.internal.cache;

import dev.kindred.Key;
import dev.kindred.internal.cache.format.ValueFormat;
import dev.kindred.internal.cache.format.ValueFormat.Decoded;
import dev.kindred.internal.cache.store.CacheEntry;
import dev.kindred.internal.cache.store.CacheUnavailableException;
import dev.kindred.internal.cache.store.Counters;
import dev.kindred.internal.cache.store.EntryKey;
import dev.kindred.internal.cache.store.EntryStore;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** One named cache's entries, as values. A store that does not answer shows here as misses and failed writes. */
final class NamedEntries {

    private static final int SWAPS_BEFORE_PAUSING = 20;
    private static final int MAX_SWAPS = 200;

    /**
     * A key as it was read. A swap that names it succeeds only if nothing has been written since.
     *
     * @param value null for a miss
     * @param answered false if the store did not answer
     */
    record Lookup(
            EntryKey key,
            @Nullable CacheEntry entry,
            @Nullable Decoded value,
            boolean answered) {

        /** The value, if there is one of this type. A primitive type stands for its box. */
        @SuppressWarnings("unchecked")
        <T> @Nullable T as(Class<T> type) {
            Object found = value == null ? null : value.value();
            return ClassUtils.resolvePrimitiveIfNecessary(type).isInstance(found) ? (T) found : null;
        }

        /** The entry of a hit. */
        CacheEntry hit() {
            return Objects.requireNonNull(entry);
        }
    }

    /** @param before what the last attempt read */
    record Modification(Lookup before, boolean stored) {}

    final Counters counters;

    private final Supplier<String> prefix;
    private final EntryStore<EntryKey> store;
    private final ValueFormat format;
    private final Clock clock;

    /** @param prefix gives the start of the names of the calling tenant's entries */
    NamedEntries(
            Supplier<String> prefix, EntryStore<EntryKey> store, ValueFormat format, Clock clock, Counters counters) {
        this.prefix = prefix;
        this.counters = counters;
        this.store = store;
        this.format = format;
        this.clock = clock;
    }

    /** The calling tenant's entries, whoever calls later. */
    NamedEntries pinned() {
        String fixed = prefix.get();
        return new NamedEntries(() -> fixed, store, format, clock, counters);
    }

    EntryKey key(Object key) {
        Objects.requireNonNull(key, "A cache key is null.");
        if (key instanceof String text
                && text.length() <= 200
                && StandardCharsets.US_ASCII.newEncoder().canEncode(text)) {
            return new EntryKey(prefix.get() + "s" + text, null);
        }
        if (key instanceof Long || key instanceof UUID || key instanceof Key<?>) {
            return new EntryKey(prefix.get() + key.getClass().getSimpleName() + key, null);
        }
        ValueFormat.Digest digest = format.digest(key);
        return new EntryKey(prefix.get() + "#" + digest.text(), digest.exact() ? null : key);
    }

    Lookup read(EntryKey key) {
        try {
            return found(key, store.get(key));
        } catch (CacheUnavailableException e) {
            return new Lookup(key, null, null, false);
        }
    }

    /** A read that counts as a hit or a miss. */
    Lookup lookUp(Object key) {
        return counted(read(key(key)));
    }

    /** One lookup for each key, in their order, in one round trip. */
    List<Lookup> lookUpAll(List<?> keys) {
        List<EntryKey> wanted = keys.stream().map(this::key).toList();
        Map<EntryKey, CacheEntry> entries = readAll(() -> Set.copyOf(wanted));
        return wanted.stream().map(key -> counted(found(key, entries.get(key)))).toList();
    }

    boolean hasAnyValue() {
        return readAll(() -> store.keys(prefix.get())).entrySet().stream()
                .anyMatch(entry -> found(entry.getKey(), entry.getValue()).value() != null);
    }

    CacheEntry entry(@Nullable Object value, Duration timeToLive) {
        return CacheEntry.of(value, format, now(), timeToLive);
    }

    CacheEntry tombstone() {
        return CacheEntry.tombstone(now());
    }

    Instant now() {
        return clock.instant();
    }

    /**
     * Marks a miss, so that a removal from now on shows as a change. An absent key would look the same after one.
     *
     * @return what a fill must still find, or null if it must not be made
     */
    @Nullable
    Lookup lease(Lookup miss) {
        if (miss.entry() != null || !miss.answered()) {
            return miss.answered() ? miss : null;
        }
        CacheEntry lease = CacheEntry.lease(now());
        if (swap(miss, lease)) {
            return new Lookup(miss.key(), lease, null, true);
        }
        Lookup other = read(miss.key());
        return other.entry() != null ? other : null;
    }

    boolean swap(Lookup before, CacheEntry next) {
        return quietly(() -> swapOrThrow(before, next));
    }

    /** Stores what was loaded after a miss, unless the key has been written since. */
    void fill(Lookup lease, CacheEntry loaded) {
        quietly(() -> attempt(lease, () -> store.fill(lease.key(), lease.entry(), loaded)));
    }

    /**
     * Swaps in a function of what the key holds, until that succeeds. A writer that cannot succeed removes the entry, so
     * that no value without its change remains.
     *
     * @param change gives null to leave the key as it is
     */
    Modification modify(EntryKey key, Function<Lookup, @Nullable CacheEntry> change) {
        return modify(read(key), change);
    }

    /** The same, from a read that may be outdated. */
    Modification modify(Lookup first, Function<Lookup, @Nullable CacheEntry> change) {
        EntryKey key = first.key();
        Lookup before = first;
        for (int swaps = 1; ; swaps++) {
            CacheEntry next = change.apply(before);
            try {
                if (next == null || swapOrThrow(before, next)) {
                    return new Modification(before, next != null);
                }
            } catch (CacheUnavailableException e) {
                // Each further call would cost another timeout.
                markStale(key);
                return new Modification(before, false);
            }
            if (swaps > SWAPS_BEFORE_PAUSING) {
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(50_000L * swaps));
            }
            Lookup after = before.answered() ? read(key) : before;
            // If nobody else has written, it was the store that failed.
            boolean lostToAnother = after.entry() == null
                    ? before.entry() != null
                    : !after.entry().is(before.entry());
            if (!after.answered() || !lostToAnother || swaps == MAX_SWAPS) {
                put(key, tombstone());
                return new Modification(before, false);
            }
            before = after;
        }
    }

    void put(EntryKey key, CacheEntry entry) {
        try {
            store.put(key, entry);
        } catch (CacheUnavailableException e) {
            markStale(key);
        }
    }

    /** Has the old value removed as soon as the store answers. */
    void markStale(EntryKey key) {
        store.markStale(key);
    }

    void clear() {
        try {
            store.removeAll(prefix.get());
        } catch (CacheUnavailableException e) {
            // The store repeats the removal when the cluster answers, and serves none of these keys until then.
        }
    }

    private Map<EntryKey, CacheEntry> readAll(Supplier<Set<EntryKey>> keys) {
        try {
            return store.getAll(keys.get());
        } catch (CacheUnavailableException e) {
            return Map.of();
        }
    }

    private Lookup found(EntryKey key, @Nullable CacheEntry entry) {
        return new Lookup(
                key, entry, (entry != null && now().isBefore(entry.expires())) ? entry.read(format) : null, true);
    }

    private Lookup counted(Lookup lookup) {
        (lookup.value() != null ? counters.hits() : counters.misses()).increment();
        return lookup;
    }

    private boolean swapOrThrow(Lookup before, CacheEntry next) {
        return attempt(before, () -> store.swap(before.key(), before.entry(), next));
    }

    private boolean attempt(Lookup before, BooleanSupplier swap) {
        boolean stored = before.answered() && swap.getAsBoolean();
        if (!stored && before.answered()) {
            counters.lostSwaps().increment();
        }
        return stored;
    }

    private static boolean quietly(BooleanSupplier write) {
        try {
            return write.getAsBoolean();
        } catch (CacheUnavailableException e) {
            return false;
        }
    }
}
