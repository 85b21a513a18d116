package dev.kindred.internal.cache.store;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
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
 */
final class CallThreads {

    private static final long CALLER_SPIN_NANOS = 50_000;
    private static final long WORKER_SPIN_NANOS = 10_000;
    private static final int TRY_ONE_IN = 16;

    @SuppressWarnings("UnnecessaryLambda") // It is a marker, known by its identity.
    private static final Runnable AWAITED = () -> {};

    private final Executor pool;
    private final AtomicInteger callers = new AtomicInteger();

    /** {@link #AWAITED} while a worker spins, and then the call that it has been given. */
    private final AtomicReference<@Nullable Runnable> handOver = new AtomicReference<>();

    // Not synchronized: a lost update only changes who spins.
    private int callsUntilSpin;

    CallThreads(Executor pool) {
        this.pool = pool;
    }

    /** @param call completes the result */
    <T extends @Nullable Object> T await(Runnable call, Future<T> result, Duration timeout)
            throws ExecutionException, InterruptedException, TimeoutException {
        boolean alone = callers.incrementAndGet() == 1;
        try {
            boolean spins = alone && --callsUntilSpin < 0;
            if (!handOver.compareAndSet(AWAITED, call)) {
                pool.execute(spins ? () -> runWithSuccessors(call) : call);
            }
            if (spins) {
                callsUntilSpin = spinUntil(result::isDone, CALLER_SPIN_NANOS) ? 0 : TRY_ONE_IN - 1;
            }
            return result.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } finally {
            callers.decrementAndGet();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void runWithSuccessors(Runnable first) {
        // Allocated first: a worker that failed while it is awaiting a call would leave that call to time out.
        BooleanSupplier given = () -> handOver.get() != AWAITED;
        for (Runnable call = first; call != null && call != AWAITED; call = handOver.getAndSet(null)) {
            call.run();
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
}
