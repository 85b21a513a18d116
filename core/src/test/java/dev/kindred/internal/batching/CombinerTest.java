package dev.kindred.internal.batching;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.dao.TransientDataAccessResourceException;

class CombinerTest {

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<List<Integer>> batches = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> stalled = new CompletableFuture<>();
    private final CompletableFuture<Void> gate = new CompletableFuture<>();

    @AfterEach
    void stopThreads() {
        gate.complete(null);
        threads.shutdown();
    }

    @Test
    void aLoneCallerGoesAtOnceOnItsOwnThread() {
        Combiner<Integer, Thread> combiner =
                new Combiner<>(requests -> List.of(Thread.currentThread()), () -> 1, null, threads);

        assertThat(combiner.submit(1).await()).isSameAs(Thread.currentThread());
        assertThat(combiner.submit(2).await()).isSameAs(Thread.currentThread());
    }

    @Test
    void requestsThatArriveDuringACallShareTheNextOne() throws Exception {
        Combiner<Integer, Integer> combiner = doubling(null);
        Future<Integer> first = stall(combiner);
        var second = combiner.submit(2);
        var third = combiner.submit(3);
        gate.complete(null);

        assertThat(List.of(first.get(), second.await(), third.await())).containsExactly(0, 4, 6);
        assertThat(batches).containsExactly(List.of(0), List.of(2, 3));
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualCallerThatGetsNoCarrierHoldsUpNobodyInItsBatch() throws Exception {
        ThreadFactory virtual = new VirtualThreadTaskExecutor().getVirtualThreadFactory();
        Combiner<Integer, Integer> combiner = doubling(null);
        Future<Integer> first = stall(combiner);
        Future<Integer> starved = queue(combiner, 2, virtual);
        Future<Integer> behind = queue(combiner, 3, Thread::new);

        CountDownLatch carriers = new CountDownLatch(Runtime.getRuntime().availableProcessors());
        CompletableFuture<Void> released = new CompletableFuture<>();
        try {
            for (long left = carriers.getCount(); left > 0; left--) {
                virtual.newThread(() -> {
                            carriers.countDown();
                            while (!released.isDone()) {
                                Thread.onSpinWait();
                            }
                        })
                        .start();
            }
            carriers.await();
            gate.complete(null);

            assertThat(behind.get(10, TimeUnit.SECONDS)).isEqualTo(6);
            assertThat(starved).isNotDone();
        } finally {
            released.complete(null);
        }
        assertThat(List.of(first.get(), starved.get())).containsExactly(0, 4);
    }

    @Test
    void aStalledCallIsOvertaken() {
        Combiner<Integer, Integer> combiner = doubling(Duration.ofMillis(5));
        Future<Integer> first = stall(combiner);

        assertThat(combiner.submit(2).await()).isEqualTo(4);
        assertThat(first).isNotDone();
    }

    @Test
    void callersSendTheirOwnBatchWhenNoThreadCanBeStarted() {
        Combiner<Integer, Integer> combiner = new Combiner<>(requests -> requests, () -> 1, null, task -> {
            throw new OutOfMemoryError("unable to create native thread");
        });
        var tickets = IntStream.range(0, 3).mapToObj(combiner::submit).toList();

        assertThat(tickets).map(ticket -> ticket.await()).containsExactly(0, 1, 2);
        assertThat(combiner.submit(3).isAlone()).isTrue();
    }

    @Test
    void aFailedCallFreesItsSlot() {
        Combiner<Integer, Integer> combiner =
                new Combiner<>(requests -> List.of(1 / requests.get(0)), () -> 1, null, threads);

        assertThatThrownBy(() -> combiner.submit(0).await()).isInstanceOf(ArithmeticException.class);
        assertThat(combiner.submit(1).await()).isEqualTo(1);
    }

    @Test
    void anInterruptedCallerGetsItsResultAndKeepsTheInterrupt() {
        Combiner<Integer, Boolean> combiner =
                new Combiner<>(requests -> List.of(Thread.currentThread().isInterrupted()), () -> 1, null, threads);
        Thread.currentThread().interrupt();

        assertThat(combiner.submit(1).await()).isFalse();
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void aFullQueueRefusesAtOnce() {
        Combiner<Integer, Integer> combiner = doubling(null);
        Future<Integer> first = stall(combiner);

        assertThatThrownBy(() -> IntStream.range(1, 100_000).forEach(combiner::submit))
                .isInstanceOf(TransientDataAccessResourceException.class)
                .hasMessageContaining("Overloaded");
        assertThat(first).isNotDone();
    }

    private Combiner<Integer, Integer> doubling(Duration stall) {
        return new Combiner<>(
                requests -> {
                    batches.add(requests);
                    if (requests.contains(0)) {
                        stalled.complete(null);
                        gate.join();
                    }
                    return requests.stream().map(request -> 2 * request).toList();
                },
                () -> 1,
                stall,
                threads);
    }

    /** Returns once the caller sleeps in the queue. */
    private static Future<Integer> queue(Combiner<Integer, Integer> combiner, int request, ThreadFactory factory) {
        FutureTask<Integer> call = new FutureTask<>(combiner.submit(request)::await);
        Thread caller = factory.newThread(call);
        caller.setDaemon(true);
        caller.start();
        while (caller.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
        }
        return call;
    }

    private Future<Integer> stall(Combiner<Integer, Integer> combiner) {
        Future<Integer> call = threads.submit(() -> combiner.submit(0).await());
        stalled.join();
        return call;
    }
}
