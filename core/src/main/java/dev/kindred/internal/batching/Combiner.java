package dev.kindred.internal.batching;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.util.ReflectionUtils;

/**
 * Lets concurrent callers share one call of a function on a list.
 *
 * <p>There is no timer. A caller that finds a free slot goes at once, alone and on its own thread. Those that come
 * while every slot is taken queue up, and a worker sends them together as soon as one is free. So a request only ever
 * joins a batch that has not been sent, and no caller's interrupt can break a batch that carries others. With a single
 * slot, requests are served in the order in which they were submitted.
 *
 * <p>A worker wakes only the first caller of a batch, who wakes the rest. Each wake-up is a system call, which would delay the next batch.
 *
 * <p>If no worker can be started, the first caller in the queue sends the batch. Nothing is allocated while a slot
 * changes hands or a caller is woken, so running out of memory fails calls but strands nobody.
 */
public final class Combiner<I, O> {

    private static final int MAX_BATCH = 1000;
    private static final int MAX_QUEUE = 20_000;
    private static final long NO_SLOT = -1;

    private final Function<List<I>, List<O>> work;
    private final IntSupplier slots;
    private final long stallNanos;
    private final Executor workers;

    private @Nullable Ticket first;
    private @Nullable Ticket last;
    private int queued;
    private int running;

    /** Names the slots that count. It rises when the calls under way are written off as stalled. */
    private long generation;

    /** When the queue began, or last gave up a batch. */
    private long lastMove;

    /**
     * @param work gives one result for each request, in order
     * @param slots how many calls may be under way at once
     * @param stall how long calls may hold every slot before the queue goes past them; null for no limit
     */
    public Combiner(Function<List<I>, List<O>> work, IntSupplier slots, @Nullable Duration stall, Executor workers) {
        this.work = work;
        this.slots = slots;
        this.stallNanos = stall == null ? 0 : stall.toNanos();
        this.workers = workers;
    }

    /** Takes a place in line. The caller must then {@linkplain Ticket#await() await} it, soon and whatever happens. */
    public synchronized Ticket submit(I request) {
        Ticket ticket = new Ticket(request);
        if (first == null && running < slots.getAsInt()) {
            running++;
            ticket.alone = true;
            ticket.slot = generation;
            return ticket;
        }
        if (queued >= MAX_QUEUE) {
            throw new TransientDataAccessResourceException(
                    "Overloaded: " + MAX_QUEUE + " requests are waiting for the store already. Try again later.");
        }
        if (last == null) {
            first = ticket;
            noteMove();
        } else {
            last.next = ticket;
        }
        last = ticket;
        queued++;
        return ticket;
    }

    private void noteMove() {
        lastMove = stallNanos == 0 ? 0 : System.nanoTime();
    }

    /** The first of the linked tickets that a free slot sends next. With none, the slot is given up. */
    private synchronized @Nullable Ticket takeBatch(long slot) {
        Ticket head = first;
        if (slot != generation) {
            return null;
        }
        if (head == null) {
            running--;
            return null;
        }
        noteMove();
        Ticket tail = head;
        int size = 1;
        for (; size < MAX_BATCH && tail.next != null; size++) {
            tail = tail.next;
        }
        first = tail.next;
        last = first == null ? null : last;
        tail.next = null;
        queued -= size;
        return head;
    }

    private void passOn(long slot) {
        Ticket head = takeBatch(slot);
        if (head == null) {
            return;
        }
        try {
            workers.execute(() -> {
                for (Ticket batch = head; batch != null; batch = takeBatch(slot)) {
                    send(batch);
                }
            });
        } catch (RuntimeException | Error noWorker) {
            head.slot = slot;
            LockSupport.unpark(head.caller);
        }
    }

    private void send(Ticket head) {
        Throwable failure = null;
        try {
            List<I> requests = new ArrayList<>(head.next == null ? 1 : 32);
            for (Ticket ticket = head; ticket != null; ticket = ticket.next) {
                requests.add(ticket.request);
            }
            Iterator<O> results = work.apply(requests).iterator();
            for (Ticket ticket = head; ticket != null; ticket = ticket.next) {
                ticket.result = results.next();
            }
        } catch (Throwable e) {
            failure = e;
        }
        for (Ticket ticket = head; ticket != null; ticket = ticket.next) {
            ticket.failure = failure;
            ticket.done = ticket != head;
        }
        boolean delegated = canWakeOthers(head.caller);
        head.wakesRest = delegated;
        head.done = true;
        LockSupport.unpark(head.caller);
        if (!delegated) {
            head.wakeRest();
        }
    }

    /** A virtual thread may never run if the others pin every carrier while they wait. */
    private static boolean canWakeOthers(@Nullable Thread waiting) {
        return waiting != null && !waiting.getClass().getName().equals("java.lang.VirtualThread");
    }

    /** Writes off the calls under way if they have stalled, so that their slots serve the queue. */
    private void overtake() {
        long fresh;
        synchronized (this) {
            if (first == null || System.nanoTime() - lastMove < stallNanos) {
                return;
            }
            running = 1;
            fresh = ++generation;
            noteMove();
        }
        passOn(fresh);
    }

    /** One caller's place in line. */
    public final class Ticket {

        private final I request;
        private boolean alone;

        /** Set on the first ticket of a batch that has ended, whose caller then wakes the others. */
        private boolean wakesRest;

        private @Nullable Ticket next;
        private @Nullable O result;
        private @Nullable Throwable failure;

        /** Set once the caller is to send the batch that starts with this ticket. */
        private volatile long slot = NO_SLOT;

        private volatile @Nullable Thread caller;
        private volatile boolean done;

        private Ticket(I request) {
            this.request = request;
        }

        /** Whether the request goes by itself, on its caller's thread. */
        public boolean isAlone() {
            return alone;
        }

        /** Has a request that goes {@linkplain #isAlone() alone} take those along that have queued up behind it. */
        public void takeQueueAlong() {
            synchronized (Combiner.this) {
                if (alone && first != null) {
                    alone = false;
                    next = takeBatch(slot);
                }
            }
        }

        /** The result. An interrupt is kept for later, since the request goes ahead whatever its caller does. */
        public O await() {
            boolean interrupted = false;
            while (!done) {
                interrupted |= Thread.interrupted();
                if (slot != NO_SLOT) {
                    caller = null;
                    send(this);
                    passOn(slot);
                } else if (caller == null) {
                    caller = Thread.currentThread();
                } else if (stallNanos == 0) {
                    LockSupport.park(this);
                } else {
                    LockSupport.parkNanos(this, stallNanos);
                    if (!done) {
                        overtake();
                    }
                }
            }
            if (wakesRest) {
                wakeRest();
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            if (failure != null) {
                ReflectionUtils.rethrowRuntimeException(failure);
            }
            return Objects.requireNonNull(result);
        }

        private void wakeRest() {
            for (Ticket ticket = next; ticket != null; ticket = ticket.next) {
                LockSupport.unpark(ticket.caller);
            }
        }
    }
}
