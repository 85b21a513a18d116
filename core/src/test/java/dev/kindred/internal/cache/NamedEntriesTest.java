package dev.kindred.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.internal.cache.NamedEntries.Lookup;
import dev.kindred.internal.cache.store.CacheUnavailableException;
import dev.kindred.internal.cache.store.Counters;
import dev.kindred.internal.cache.store.EntryKey;
import dev.kindred.internal.cache.store.EntryStore;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.springframework.beans.BeanUtils;

class NamedEntriesTest {

    @Test
    @SuppressWarnings("unchecked")
    void aWriterWaitsForOneTimeoutAndHasTheOldValueRemovedLater() {
        List<String> calls = new ArrayList<>();
        EntryStore<EntryKey> hanging = (EntryStore<EntryKey>) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {EntryStore.class}, (store, method, arguments) -> {
                    calls.add(method.getName());
                    if (method.getName().equals("markStale")) {
                        return null;
                    }
                    throw BeanUtils.instantiateClass(
                            CacheUnavailableException.class.getDeclaredConstructor(Throwable.class),
                            new TimeoutException());
                });
        NamedEntries entries = new NamedEntries(() -> "", hanging, null, Clock.systemUTC(), new Counters());
        Lookup read = new Lookup(entries.key("k"), entries.tombstone(), null, true);

        assertThat(entries.modify(read, old -> entries.tombstone()).stored()).isFalse();

        assertThat(calls).containsExactly("swap", "markStale");
    }
}
