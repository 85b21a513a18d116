package dev.kindred.internal.cache.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.kindred.engine.Threads;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a caller sees of a cluster that hangs or fails. */
@Timeout(60)
class ClusterTest {

    private final FaultyClient client = new FaultyClient();
    private final AtomicBoolean outOfThreads = new AtomicBoolean();
    private final Threads threads = new Threads(work -> {
        if (outOfThreads.get()) {
            throw new OutOfMemoryError("unable to create native thread");
        }
        return new Thread(work);
    });
    private final Cluster cluster = new Cluster(client, Duration.ofMillis(500), Clock.systemUTC(), threads);
    private final EntryStore<String> store = cluster.values();

    @AfterEach
    void close() {
        client.fault = () -> {};
        cluster.close();
    }

    @Test
    void afterAFailedWriteTheOldValueIsRemovedForEveryProcess() {
        store.put("a", value());
        store.put("b", value());
        client.breakDown();

        assertThatThrownBy(() -> store.put("a", value())).isInstanceOf(CacheUnavailableException.class);
        client.fault = () -> {};

        await().until(() -> !holdsValue(client.stored.get("a")));
        assertThat(holdsValue(store.get("b"))).isTrue();
    }

    @Test
    void aWriteThatLandsAfterItsCallerLeftDoesNotStay() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        AtomicBoolean first = new AtomicBoolean(true);
        client.fault = () -> {
            if (first.getAndSet(false)) {
                gate.join();
            }
        };
        assertThatThrownBy(() -> store.put("a", value())).isInstanceOf(CacheUnavailableException.class);
        await().until(() -> client.stored.get("a") != null);
        CacheEntry firstRepair = client.stored.get("a");

        gate.complete(null);

        await().until(() -> !firstRepair.is(client.stored.get("a")) && !holdsValue(client.stored.get("a")));
    }

    @Test
    void eachCallRunsOnceWhetherItFindsAWorkerAwakeOrNot() {
        AtomicInteger runs = new AtomicInteger();
        Random random = new Random(7);

        for (int i = 1; i <= 20_000; i++) {
            assertThat(cluster.<Integer>call(unused -> runs.incrementAndGet())).isEqualTo(i);
            // Some calls come just as the worker gives up waiting for them.
            long next = System.nanoTime() + random.nextInt(20_000);
            while (System.nanoTime() - next < 0) {
                Thread.onSpinWait();
            }
        }
    }

    @Test
    void aCallThatHangsRightAfterQuickOnesStillTimesOutAndHoldsUpNoOther() {
        CompletableFuture<Boolean> gate = new CompletableFuture<>();
        for (int i = 0; i < 20_000; i++) {
            store.get("a");
        }

        assertThatThrownBy(() -> cluster.call(unused -> gate.join())).hasCauseInstanceOf(TimeoutException.class);

        assertThat(store.get("a")).isNull();
        gate.complete(true);
    }

    @Test
    void callsToADistantClusterDoNotWaitForEachOtherUpToALimit() throws Exception {
        CompletableFuture<Boolean> gate = new CompletableFuture<>();
        AtomicInteger underWay = new AtomicInteger();
        ExecutorService callers = Executors.newCachedThreadPool();
        try (Cluster patient = new Cluster(client, Duration.ofMinutes(1), Clock.systemUTC(), Threads.DEFAULT)) {
            for (int i = 0; i < 10; i++) {
                patient.call(unused -> answerIn(2));
            }

            List<Future<Boolean>> answers = Stream.generate(() -> callers.submit(() -> patient.<Boolean>call(unused -> {
                        underWay.incrementAndGet();
                        return gate.join();
                    })))
                    .limit(300)
                    .toList();

            await().during(Duration.ofMillis(200)).until(() -> underWay.get() == 256);
            gate.complete(true);
            for (Future<Boolean> answer : answers) {
                assertThat(answer.get()).isTrue();
            }
        } finally {
            gate.complete(false);
            callers.shutdown();
        }
    }

    @Test
    void aFailedClearIsMadeGoodLater() {
        store.put("x:1", value());
        store.put("y:1", value());
        client.breakDown();

        assertThatThrownBy(() -> store.removeAll("x:")).isInstanceOf(CacheUnavailableException.class);
        client.fault = () -> {};

        await().until(() -> client.stored.get("x:1") == null);
        assertThat(holdsValue(client.stored.get("y:1"))).isTrue();
    }

    @Test
    void theBreakerStopsCallingAClusterThatFailsAndComesBackByItself() {
        client.breakDown();
        for (int i = 0; i < 100; i++) {
            assertThatThrownBy(() -> store.get("a")).isInstanceOf(CacheUnavailableException.class);
        }
        assertThat(client.calls).hasValueLessThan(20);
        assertThat(cluster.isAvailable()).isFalse();

        client.fault = () -> {};

        await().until(cluster::isAvailable);
        assertThat(store.get("a")).isNull();
    }

    @Test
    void anErrorInACallOrInTheRepairStopsNeither() {
        store.put("a", value());
        client.fault = () -> {
            throw new StackOverflowError();
        };
        assertThatThrownBy(() -> store.put("a", value())).hasRootCauseInstanceOf(StackOverflowError.class);
        await().until(() -> client.calls.get() > 3);

        client.fault = () -> {};

        await().until(() -> !holdsValue(client.stored.get("a")));
    }

    @Test
    void withoutThreadsWritesFailAndAreRepairedAndCallsComeBack() {
        client.stored.put("a", value());
        outOfThreads.set(true);

        cluster.inBackground(() -> {});
        CompletableFuture<Boolean> scheduled = new CompletableFuture<>();
        cluster.after(Duration.ZERO, () -> scheduled.complete(true));
        for (int i = 0; i < 20; i++) {
            assertThatThrownBy(() -> store.put("a", value())).isInstanceOf(CacheUnavailableException.class);
        }
        await().until(() -> scheduled.isDone() && !holdsValue(client.stored.get("a")));
        outOfThreads.set(false);

        await().until(cluster::isAvailable);
        assertThat(store.get("b")).isNull();
    }

    @Test
    void callsThatGetNoSpareThreadQueueForTheSteadyOnes() throws Exception {
        ExecutorService callers = Executors.newCachedThreadPool();
        try (Cluster patient = new Cluster(client, Duration.ofMinutes(1), Clock.systemUTC(), threads)) {
            // These start every steady thread, and the last are slow.
            await().pollInterval(Duration.ofMillis(1))
                    .until(() -> patient.call(unused ->
                            answerIn(2) && Thread.currentThread().getName().endsWith("-16")));
            outOfThreads.set(true);

            for (Future<Boolean> answer : callers.invokeAll(
                    Collections.<Callable<Boolean>>nCopies(40, () -> patient.call(unused -> answerIn(50))))) {
                assertThat(answer.get()).isTrue();
            }
        } finally {
            callers.shutdown();
        }
    }

    private static boolean answerIn(long millis) {
        return new CompletableFuture<Boolean>()
                .completeOnTimeout(true, millis, TimeUnit.MILLISECONDS)
                .join();
    }

    private static CacheEntry value() {
        return CacheEntry.value(new byte[1], Instant.now(), Duration.ofHours(1));
    }

    private static boolean holdsValue(CacheEntry slot) {
        return slot != null && slot.holds(CacheEntry.Content.VALUE, Instant.now());
    }

    private static final class MemoryStore implements EntryStore<String> {

        private final Map<String, CacheEntry> entries = new ConcurrentHashMap<>();

        @Override
        public CacheEntry get(String key) {
            return entries.get(key);
        }

        @Override
        public void put(String key, CacheEntry entry) {
            entries.put(key, entry);
        }

        @Override
        public void removeAll(String prefix) {
            entries.keySet().removeIf(key -> key.startsWith(prefix));
        }

        @Override
        public Map<String, CacheEntry> getAll(Set<String> keys) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Set<String> keys(String prefix) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean swap(String key, CacheEntry expected, CacheEntry next) {
            throw new UnsupportedOperationException();
        }
    }

    /** Entries in memory, with a fault before each call. */
    private static final class FaultyClient implements ClusterClient {

        final MemoryStore stored = new MemoryStore();
        final AtomicInteger calls = new AtomicInteger();
        volatile Runnable fault = () -> {};

        void breakDown() {
            fault = () -> {
                throw new IllegalStateException("The member is gone.");
            };
        }

        @Override
        public EntryStore<String> values() {
            calls.incrementAndGet();
            fault.run();
            return stored;
        }

        @Override
        public EntryStore<String> groups() {
            return values();
        }

        @Override
        public void publish(byte[] message) {}

        @Override
        public void connect(Consumer<byte[]> messages, Runnable healed) {}

        @Override
        public void disconnect() {}
    }
}
