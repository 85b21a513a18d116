package dev.kindred.internal.cache.store;

import dev.kindred.engine.Threads;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * The cluster behind a timeout and a circuit breaker. Calls run on threads of its own, because Hazelcast has no timeout for
 * one call, so a caller waits for the timeout at most, and not at all while the breaker is open.
 */
public final class Cluster implements AutoCloseable {

    private static final Log log = LogFactory.getLog(Cluster.class);

    private static final Duration START_UP = Duration.ofSeconds(10);
    private static final long UPKEEP_MILLIS = 250;

    private final ClusterClient client;
    private final Duration timeout;
    private final RepairingStore values;
    private final CircuitBreaker breaker;
    private final List<Consumer<byte[]>> listeners = new CopyOnWriteArrayList<>();
    private final CallThreads callThreads;
    private final ExecutorService fills;
    private final ScheduledThreadPoolExecutor timer;
    private final CountDownLatch firstAttempt = new CountDownLatch(1);
    private volatile boolean connected;

    /** Waits a few seconds for the cluster, and keeps trying in the background if that was not enough. */
    public Cluster(ClusterClient client, Duration timeout, Clock clock, Threads threads) {
        this.callThreads = new CallThreads(threads.named("cache-call"));
        this.fills = CallThreads.pool(threads.named("cache-fill"), 1, 256);
        this.timer = new ScheduledThreadPoolExecutor(2, threads.named("cache-timer"));
        // With both threads running, scheduling never has to start one, so it cannot fail for want of one.
        timer.prestartAllCoreThreads();
        this.client = client;
        this.timeout = timeout;
        this.values = new RepairingStore(this, clock);
        this.breaker = CircuitBreaker.of(
                "kindred-cache",
                CircuitBreakerConfig.custom()
                        .slidingWindowSize(10)
                        .minimumNumberOfCalls(5)
                        .permittedNumberOfCallsInHalfOpenState(2)
                        .waitDurationInOpenState(Duration.ofSeconds(2))
                        .build());
        breaker.getEventPublisher().onStateTransition(event -> {
            switch (event.getStateTransition()) {
                case CLOSED_TO_OPEN ->
                    log.warn("Hazelcast is slow or gone. Kindred goes on without it until it answers.");
                case HALF_OPEN_TO_CLOSED -> log.info("Hazelcast answers again.");
                default -> log.debug(event);
            }
        });
        var unused = timer.scheduleWithFixedDelay(this::upkeep, 0, UPKEEP_MILLIS, TimeUnit.MILLISECONDS);
        try {
            var unusedEnded = firstAttempt.await(START_UP.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (!connected) {
            log.warn("Hazelcast does not answer. Kindred starts without it and keeps trying.");
        }
    }

    /** The application's entries. After a write fails, the old value is removed as soon as the cluster answers. */
    public EntryStore<String> values() {
        return values;
    }

    public void listen(Consumer<byte[]> listener) {
        listeners.add(listener);
    }

    /** @throws CacheUnavailableException if the call failed, ran out of time or was not tried */
    public <T extends @Nullable Object> T call(Function<ClusterClient, T> work) {
        return call(work, () -> {});
    }

    /** @param afterFailure runs when a failed call is really over, which may be long after its caller left */
    <T extends @Nullable Object> T call(Function<ClusterClient, T> work, Runnable afterFailure) {
        if (!connected || !breaker.tryAcquirePermission()) {
            throw new CacheUnavailableException(null);
        }
        long start = System.nanoTime();
        CompletableFuture<T> result = new CompletableFuture<>();
        try {
            T value = callThreads.await(() -> run(work, result, afterFailure), result, timeout);
            breaker.onSuccess(System.nanoTime() - start, TimeUnit.NANOSECONDS);
            return value;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            breaker.releasePermission();
            throw new CacheUnavailableException(e);
        } catch (ExecutionException | TimeoutException | RuntimeException | Error e) {
            // An Error here is a thread that could not be started.
            log.debug("A call to Hazelcast failed.", e);
            breaker.onError(System.nanoTime() - start, TimeUnit.NANOSECONDS, e);
            throw new CacheUnavailableException(e);
        } finally {
            result.cancel(false);
        }
    }

    /** Runs work that nobody waits for. It is dropped when too much is waiting. */
    public void inBackground(Runnable work) {
        try {
            fills.execute(() -> quietly(work));
        } catch (RejectedExecutionException | Error e) {
            log.trace("A fill of the shared cache was dropped.", e);
        }
    }

    public void after(Duration delay, Runnable work) {
        try {
            var unused = timer.schedule(() -> quietly(work), delay.toNanos(), TimeUnit.NANOSECONDS);
        } catch (RejectedExecutionException e) {
            log.trace("The cache is closed.");
        }
    }

    /** Whether the cluster answers. While it does not, a probe in the background finds out when it is back. */
    public boolean isAvailable() {
        return connected && breaker.getState() == CircuitBreaker.State.CLOSED;
    }

    @Override
    public void close() {
        timer.shutdownNow();
        fills.shutdownNow();
        quietly(() -> call(it -> {
            values.repair(it);
            it.disconnect();
            return true;
        }));
        connected = false;
        callThreads.stop();
    }

    private <T extends @Nullable Object> void run(
            Function<ClusterClient, T> work, CompletableFuture<T> result, Runnable afterFailure) {
        if (result.isDone()) {
            return;
        }
        try {
            if (result.complete(work.apply(client))) {
                return;
            }
        } catch (RuntimeException | Error e) {
            result.completeExceptionally(e);
        }
        afterFailure.run();
    }

    private void upkeep() {
        quietly(() -> {
            if (!connected) {
                client.connect(
                        message -> listeners.forEach(listener -> listener.accept(message)), values::markAllStale);
                connected = true;
            }
            client.maintain();
            values.repair(client);
        });
        firstAttempt.countDown();
        if (connected && !isAvailable()) {
            // An open breaker closes only after calls that it has let through, and callers make none meanwhile.
            quietly(() -> this.<@Nullable CacheEntry>call(it -> it.groups().get("")));
        }
    }

    private static void quietly(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            log.debug("Background work on the shared cache failed.", e);
        }
    }
}
