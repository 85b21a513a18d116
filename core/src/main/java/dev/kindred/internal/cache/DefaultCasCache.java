package dev.kindred.internal.cache;

import dev.kindred.cache.CasCache;
import dev.kindred.internal.cache.NamedEntries.Lookup;
import dev.kindred.internal.cache.NamedEntries.Modification;
import dev.kindred.internal.cache.store.CacheEntry;
import dev.kindred.internal.cache.store.EntryKey;
import dev.kindred.internal.transaction.Transactions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** memcached's side of a {@link CasCache}. Arguments are checked before anything is written. */
final class DefaultCasCache extends SpringCache implements CasCache {

    private static final Duration SHORTEST = Duration.ofMillis(1);
    private static final Duration LONGEST = Duration.ofDays(365);

    private final RecentGets recentGets;

    DefaultCasCache(
            String name,
            NamedEntries entries,
            RunningLoaders loaders,
            RecentGets recentGets,
            Transactions transactions,
            Duration timeToLive) {
        super(name, entries, loaders, transactions, timeToLive);
        this.recentGets = recentGets;
    }

    @Override
    public <T> Optional<Tokened<T>> gets(Object key, Class<T> type) {
        return tokened(entries.lookUp(key), type);
    }

    @Override
    public <K, T> Map<K, Tokened<T>> getsAll(Collection<? extends K> keys, Class<T> type) {
        return readAll(keys, lookup -> tokened(lookup, type));
    }

    @Override
    public <K, T> Map<K, T> getAll(Collection<? extends K> keys, Class<T> type) {
        return readAll(keys, lookup -> Optional.ofNullable(lookup.as(type)));
    }

    @Override
    public boolean add(Object key, Object value, Duration timeToLive) {
        return addEntry(entries.key(key), entries.entry(value, checked(timeToLive)))
                .stored();
    }

    @Override
    public void set(Object key, Object value, Duration timeToLive) {
        entries.put(entries.key(key), entries.entry(value, checked(timeToLive)));
    }

    @Override
    public boolean replace(Object key, Object value, Duration timeToLive) {
        CacheEntry next = entries.entry(value, checked(timeToLive));
        return ifPresent(read(key), old -> next).stored();
    }

    @Override
    public Result cas(Object key, long token, Object value, Duration timeToLive) {
        CacheEntry next = entries.entry(value, checked(timeToLive));
        EntryKey entryKey = entries.key(key);
        Lookup seen = recentGets.take(entryKey, token, entries.now());
        Modification done = ifPresent(
                seen != null ? seen : entries.read(entryKey), old -> old.hit().token() == token ? next : null);
        if (done.stored()) {
            return Result.STORED;
        }
        Lookup last = done.before();
        return (last.value() != null && last.hit().token() != token) ? Result.EXISTS : Result.NOT_FOUND;
    }

    @Override
    public boolean touch(Object key, Duration timeToLive) {
        Duration life = checked(timeToLive);
        return ifPresent(read(key), old -> old.hit().expiringAt(entries.now().plus(life), entries.now()))
                .stored();
    }

    @Override
    public boolean delete(Object key) {
        return removeEntry(entries.key(key));
    }

    @Override
    public OptionalLong increment(Object key, long delta) {
        Modification done = ifPresent(
                read(key),
                old -> entries.entry(sum(old, delta), Duration.ZERO)
                        .expiringAt(old.hit().expires(), entries.now()));
        return done.stored() ? OptionalLong.of(sum(done.before(), delta).longValue()) : OptionalLong.empty();
    }

    @Override
    public <T> @Nullable T update(Object key, Class<T> type, Duration timeToLive, UnaryOperator<@Nullable T> change) {
        Duration life = checked(timeToLive);
        AtomicReference<@Nullable T> last = new AtomicReference<>();
        entries.modify(entries.key(key), old -> {
            T next = change.apply(old.as(type));
            last.set(next);
            return next == null ? entries.tombstone() : entries.entry(next, life);
        });
        return last.get();
    }

    private Lookup read(Object key) {
        return entries.read(entries.key(key));
    }

    private <K, V> Map<K, V> readAll(Collection<? extends K> keys, Function<Lookup, Optional<V>> result) {
        List<K> wanted = new ArrayList<>(keys);
        List<Lookup> lookups = entries.lookUpAll(wanted);
        Map<K, V> found = new LinkedHashMap<>();
        for (int i = 0; i < wanted.size(); i++) {
            K key = wanted.get(i);
            result.apply(lookups.get(i)).ifPresent(value -> found.put(key, value));
        }
        return found;
    }

    /** Changes an entry that has a value. If the store does not answer, whatever value it has is removed later. */
    private Modification ifPresent(Lookup first, Function<Lookup, @Nullable CacheEntry> change) {
        Modification done = entries.modify(first, old -> old.value() == null ? null : change.apply(old));
        if (!done.before().answered()) {
            entries.markStale(done.before().key());
        }
        return done;
    }

    private <T> Optional<Tokened<T>> tokened(Lookup lookup, Class<T> type) {
        return Optional.ofNullable(lookup.as(type)).map(value -> {
            recentGets.remember(lookup);
            return new Tokened<>(value, lookup.hit().token());
        });
    }

    private static Number sum(Lookup counter, long delta) {
        Object value = counter.as(Object.class);
        try {
            if (value instanceof Integer number) {
                return Math.toIntExact(Math.addExact(number.longValue(), delta));
            }
            if (value instanceof Long number) {
                return Math.addExact(number.longValue(), delta);
            }
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException(
                    "%s + %d overflows the counter's type, so the counter is unchanged.".formatted(value, delta), e);
        }
        throw new IllegalArgumentException("Only a Long or an Integer can be incremented. The entry is unchanged.");
    }

    private static Duration checked(Duration timeToLive) {
        Assert.isTrue(
                timeToLive.compareTo(SHORTEST) >= 0 && timeToLive.compareTo(LONGEST) <= 0,
                "An entry lives for a millisecond at least, and a year at most.");
        return timeToLive;
    }
}
