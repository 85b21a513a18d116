package dev.kindred.internal.cache.store;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs calls on other threads, so that their callers can stop waiting.
 *
 * <p>Waking a thread takes as long as a member in this process takes to answer. So a caller that is the only one spins briefly before
 * it sleeps, and its worker spins briefly for a next call. Where answers take longer, as over a network, only one call in
 * {@link #TRY_ONE_IN} spins. Nobody yields: on a busy machine that would cost each call a whole time slice.
 *
 * <p>Quick answers come fastest from a few threads that stay busy. Slow ones would queue behind those, until a healthy cluster's calls
 * time out. So while answers are slow, each further call gets a spare thread.
 */
final class CallThreads {

    private static final int STEADY_THREADS = 16;
    private static final int SPARE_THREADS = 240;
    private static final long SLOW_NANOS = 500_000;
    private static final long CALLER_SPIN_NANOS = 50_000;
    private static final long WORKER_SPIN_NANOS = 10_000;
    private static final int TRY_ONE_IN = 16;

    @SuppressWarnings("UnnecessaryLambda") // It is a marker, known by its identity.
    private static final Runnable AWAITED = () -> {};

    private final ExecutorService steady;
    private final ExecutorService spare;
    private final AtomicInteger callers = new AtomicInteger();

    /** {@link #AWAITED} while a worker spins, and then the call that it has been given. */
    private final AtomicReference<@Nullable Runnable> handOver = new AtomicReference<>();

    // Not synchronized: a lost update only changes who spins.
    private int callsUntilSpin;

    private volatile boolean lastWasSlow;

    CallThreads(ThreadFactory factory) {
        this.steady = pool(factory, STEADY_THREADS, 10_000);
        this.spare = new ThreadPoolExecutor(0, SPARE_THREADS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), factory);
    }

    /** @param call completes the result */
    <T extends @Nullable Object> T await(Runnable call, Future<T> result, Duration timeout)
            throws ExecutionException, InterruptedException, TimeoutException {
        int waiting = callers.incrementAndGet();
        try {
            boolean spins = waiting == 1 && --callsUntilSpin < 0;
            if (!handOver.compareAndSet(AWAITED, call)) {
                Runnable work = spins ? () -> runWithSuccessors(call) : () -> runTimed(call);
                if (waiting <= STEADY_THREADS || !lastWasSlow || !startOnSpare(work)) {
                    steady.execute(work);
                }
            }
            if (spins) {
                callsUntilSpin = spinUntil(result::isDone, CALLER_SPIN_NANOS) ? 0 : TRY_ONE_IN - 1;
            }
            return result.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } finally {
            callers.decrementAndGet();
        }
    }

    void stop() {
        steady.shutdownNow();
        spare.shutdownNow();
    }

    private boolean startOnSpare(Runnable work) {
        try {
            spare.execute(work);
            return true;
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            return false;
        }
    }

    private void runTimed(Runnable call) {
        long start = System.nanoTime();
        call.run();
        lastWasSlow = System.nanoTime() - start > SLOW_NANOS;
    }

    @SuppressWarnings("ReferenceEquality")
    private void runWithSuccessors(Runnable first) {
        // Allocated first: a worker that failed while it is awaiting a call would leave that call to time out.
        BooleanSupplier given = () -> handOver.get() != AWAITED;
        for (Runnable call = first; call != null && call != AWAITED; call = handOver.getAndSet(null)) {
            runTimed(call);
            if (callers.get() > 1 || !handOver.compareAndSet(null, AWAITED)) {
                return;
            }
            spinUntil(given, WORKER_SPIN_NANOS);
        }
    }

    private static boolean spinUntil(BooleanSupplier condition, long nanos) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > nanos) {
                return false;
            }
            Thread.onSpinWait();
        }
        return true;
    }

    static ExecutorService pool(ThreadFactory factory, int threads, int queue) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads, threads, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(queue), factory);
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
