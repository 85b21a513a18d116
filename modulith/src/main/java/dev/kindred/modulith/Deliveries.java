package dev.kindred.modulith;

import dev.kindred.Key;
import dev.kindred.engine.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The deliveries of this instance, each from the commit that made the instance its owner until its outcome is stored.
 * Outcomes are stored a moment later, so that those of a busy group share one write.
 */
final class Deliveries {

    private static final Log LOG = LogFactory.getLog(Deliveries.class);
    private static final long GATHER_MILLIS = 10;

    /** How long a finished publication waits for the others in its row, so that the row can go whole. */
    private static final long ROW_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long RETRY_MILLIS = 1000;
    private static final int MAX_WRITERS = 64;

    /** No further attempt is claimed while this many are under way, so that a backlog stays in the store and not in memory. */
    private static final int MAX_REDELIVERIES = 1000;

    /**
     * @param failed the publication as it is to be stored, or null if the listener has succeeded
     * @param at a reading of {@link System#nanoTime}
     */
    private record Ending(Delivery delivery, @Nullable Publication failed, long at) {}

    private record Group(String tenant, Key<?> root) {}

    private final PublicationStore store;
    private final Supplier<Instant> now;
    private final Map<Long, Delivery> open = new ConcurrentHashMap<>();
    private final Map<Group, List<Ending>> unstored = new ConcurrentHashMap<>();
    private final Semaphore redeliveries = new Semaphore(MAX_REDELIVERIES);
    private final ScheduledThreadPoolExecutor writers;
    private volatile boolean closed;

    Deliveries(PublicationStore store, Supplier<Instant> now, Threads threads) {
        this.store = store;
        this.now = now;
        this.writers = new ScheduledThreadPoolExecutor(
                MAX_WRITERS, threads.named("event-outcome"), new ThreadPoolExecutor.DiscardPolicy());
        writers.setKeepAliveTime(10, TimeUnit.SECONDS);
        writers.allowCoreThreadTimeOut(true);
    }

    /** Starts the first attempt at a publication that has just been committed, once Spring has ended the transaction. */
    void start(Publication publication, Object event, Listener listener) {
        Delivery delivery = new Delivery(publication, event, listener, this);
        if (open.putIfAbsent(publication.id(), delivery) != null) {
            return;
        }
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCompletion(int status) {
                    listener.call(delivery);
                }
            });
        } else {
            listener.call(delivery);
        }
    }

    /** Claims a publication and starts another attempt. Gives false if somebody else was first, or there is no room. */
    boolean restart(Publication seen, long self, Object event, Listener listener) {
        if (closed || !redeliveries.tryAcquire()) {
            return false;
        }
        Delivery delivery = new Delivery(seen.claimedBy(self, now.get()), event, listener, this);
        boolean claimed = false;
        try {
            claimed = open.putIfAbsent(seen.id(), delivery) == null && store.replace(seen, delivery.publication);
        } finally {
            if (!claimed) {
                forget(delivery);
            }
        }
        if (claimed) {
            listener.call(delivery);
        }
        return claimed;
    }

    boolean has(Publication publication) {
        return open.containsKey(publication.id());
    }

    Collection<Delivery> all() {
        return open.values();
    }

    boolean isClosed() {
        return closed;
    }

    void ended(Delivery delivery, @Nullable Throwable failure) {
        Publication publication = delivery.publication;
        if (failure != null) {
            LOG.warn(
                    "Attempt %d to deliver %s to %s has failed."
                            .formatted(publication.attempts(), publication.identifier(), publication.listener()),
                    failure);
        }
        storeLater(
                List.of(new Ending(
                        delivery,
                        failure == null ? null : publication.failedWith(failure.toString(), now.get()),
                        System.nanoTime())),
                GATHER_MILLIS);
    }

    /** Lets no more listeners begin, and waits for those that have. Says whether their outcomes are all stored. */
    boolean close(Duration patience) {
        closed = true;
        long deadline = System.nanoTime() + patience.toNanos();
        while (isBusy()
                && System.nanoTime() - deadline < 0
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(GATHER_MILLIS));
        }
        writers.shutdownNow();
        return !isBusy();
    }

    private boolean isBusy() {
        return open.values().stream().anyMatch(Delivery::hasBegun);
    }

    private void storeLater(List<Ending> endings, long millis) {
        Publication first = endings.get(0).delivery().publication;
        unstored.compute(new Group(first.tenant(), first.row().key().root()), (group, earlier) -> {
            if (earlier == null) {
                Future<?> unused = writers.schedule(() -> store(group), millis, TimeUnit.MILLISECONDS);
            }
            List<Ending> all = earlier == null ? new ArrayList<>() : earlier;
            all.addAll(endings);
            return all;
        });
    }

    private void store(Group group) {
        Set<Ending> left = new LinkedHashSet<>(Objects.requireNonNull(unstored.remove(group)));
        long delay = GATHER_MILLIS;
        try {
            for (Ending ending : List.copyOf(left)) {
                if (ending.failed() != null) {
                    store.replace(ending.delivery().publication, ending.failed());
                    stored(ending, left);
                }
            }
            List<List<Ending>> due = dueByRow(left);
            for (int from = 0; from < due.size(); from += store.deleteLimit()) {
                List<List<Ending>> some = due.subList(from, Math.min(due.size(), from + store.deleteLimit()));
                store.delete(some.stream().map(Deliveries::publications).toList());
                some.forEach(ofRow -> ofRow.forEach(ending -> stored(ending, left)));
            }
        } catch (RuntimeException e) {
            LOG.debug("Cannot store the outcomes of deliveries yet.", e);
            delay = RETRY_MILLIS;
        }
        if (!left.isEmpty()) {
            storeLater(List.copyOf(left), delay);
        }
    }

    private static List<List<Ending>> dueByRow(Collection<Ending> finished) {
        Map<Key<?>, List<Ending>> byRow = new LinkedHashMap<>();
        for (Ending ending : finished) {
            byRow.computeIfAbsent(ending.delivery().publication.row().key(), unused -> new ArrayList<>())
                    .add(ending);
        }
        long latest = System.nanoTime() - ROW_WAIT_NANOS;
        return byRow.values().stream()
                .filter(ofRow -> PublicationStore.isWholeRow(publications(ofRow))
                        || ofRow.stream().anyMatch(ending -> ending.at() - latest < 0))
                .toList();
    }

    private static List<Publication> publications(List<Ending> endings) {
        return endings.stream().map(ending -> ending.delivery().publication).toList();
    }

    private void stored(Ending ending, Set<Ending> left) {
        left.remove(ending);
        forget(ending.delivery());
    }

    private void forget(Delivery delivery) {
        open.remove(delivery.publication.id(), delivery);
        if (delivery.publication.attempts() > 1) {
            redeliveries.release();
        }
    }
}
