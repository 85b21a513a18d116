package dev.kindred.internal.cache;

import dev.kindred.internal.cache.NamedEntries.Lookup;
import dev.kindred.internal.cache.store.EntryKey;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The entries whose tokens were just given out, so that a {@code cas} need not fetch its entry again. The swap still compares the entry
 * with the stored one. Any may be forgotten, and none is kept from the garbage collector.
 */
final class RecentGets {

    private final AtomicReferenceArray<@Nullable WeakReference<Lookup>> hits = new AtomicReferenceArray<>(1024);

    void remember(Lookup hit) {
        hits.set(place(hit.hit().token()), new WeakReference<>(hit));
    }

    /** Only the first caller gets an entry. The others are about to lose to it, and a read is the cheapest way to learn that. */
    @Nullable
    Lookup take(EntryKey key, long token, Instant now) {
        WeakReference<Lookup> remembered = hits.getAndSet(place(token), null);
        Lookup hit = remembered == null ? null : remembered.get();
        return (hit != null
                        && hit.hit().token() == token
                        && hit.key().equals(key)
                        && now.isBefore(hit.hit().expires()))
                ? hit
                : null;
    }

    private int place(long token) {
        return Math.floorMod(token, hits.length());
    }
}
