package dev.kindred.internal.cache.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Entries in this process's memory, bounded by the weight of keys and values. */
public final class LocalStore implements EntryStore<EntryKey> {

    private final Cache<EntryKey, CacheEntry> cache;
    private final ConcurrentMap<EntryKey, CacheEntry> entries;

    public LocalStore(long maxBytes) {
        this.cache = Caffeine.newBuilder()
                .maximumWeight(maxBytes)
                .weigher((EntryKey key, CacheEntry entry) ->
                        (int) Math.min(Integer.MAX_VALUE, key.weight() + entry.weight()))
                .expireAfter(Expiry.writing((EntryKey key, CacheEntry entry) -> entry.timeToLive()))
                // Writers evict for themselves, so the bound holds however busy the common pool is.
                .executor(Runnable::run)
                .build();
        this.entries = cache.asMap();
    }

    @Override
    public @Nullable CacheEntry get(EntryKey key) {
        return entries.get(key);
    }

    @Override
    public Map<EntryKey, CacheEntry> getAll(Set<EntryKey> keys) {
        return cache.getAllPresent(keys);
    }

    @Override
    public Set<EntryKey> keys(String prefix) {
        return entries.keySet().stream()
                .filter(key -> key.name().startsWith(prefix))
                .collect(Collectors.toSet());
    }

    @Override
    public boolean swap(EntryKey key, @Nullable CacheEntry expected, CacheEntry next) {
        if (expected == null) {
            return entries.putIfAbsent(key, next) == null;
        }
        // A touch may have put an equal entry in the expected one's place.
        for (CacheEntry held = entries.get(key); held != null && held.is(expected); held = entries.get(key)) {
            if (entries.replace(key, held, next)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void put(EntryKey key, CacheEntry entry) {
        entries.put(key, entry);
    }

    @Override
    public void removeAll(String prefix) {
        entries.keySet().removeIf(key -> key.name().startsWith(prefix));
    }

    void remove(EntryKey key) {
        entries.remove(key);
    }
}
