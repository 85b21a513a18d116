package dev.kindred.modulith;

import dev.kindred.engine.SchemaMode;
import dev.kindred.engine.Threads;
import dev.kindred.template.KindredTemplate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.modulith.events.EventPublication;
import org.springframework.modulith.events.ResubmissionOptions;
import org.springframework.modulith.events.core.EventPublicationRegistry;
import org.springframework.modulith.events.core.PublicationTargetIdentifier;
import org.springframework.modulith.events.core.Staleness;
import org.springframework.modulith.events.core.TargetEventPublication;
import org.springframework.util.Assert;

/** What Modulith calls: it stores each publication, and runs the heartbeat and the sweeps of the {@link Backlog}. */
final class KindredEventRegistry implements EventPublicationRegistry, SmartLifecycle, AutoCloseable {

    private static final Log LOG = LogFactory.getLog(KindredEventRegistry.class);
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(10);

    final Backlog backlog;
    final Instances instances;

    private final PublicationStore store;
    private final Deliveries deliveries;
    private final StoredEventMulticaster listeners;
    private final EventFormat format;
    private final Supplier<Instant> now;

    /** One thread each for heartbeats and sweeps, so that a slow sweep never makes the instance look dead. */
    private final ScheduledExecutorService timers;

    private final Duration interval;

    /** Consecutive ids are neighbours in an index. Their random start keeps them apart from those of other instances. */
    private final AtomicLong ids = new AtomicLong(ThreadLocalRandom.current().nextLong(1, SharedRows.SHARED / 2));

    private volatile @Nullable Future<?> sweeps;

    KindredEventRegistry(
            KindredTemplate template,
            SchemaMode schema,
            StoredEventMulticaster listeners,
            EventFormat format,
            EventsProperties properties,
            Clock clock) {
        Threads threads = template.unwrap(Threads.class);
        this.listeners = listeners;
        this.format = format;
        this.now = () -> clock.instant().truncatedTo(ChronoUnit.MICROS);
        this.interval = properties.interval();
        this.store = new PublicationStore(template);
        this.instances = new Instances(template, schema, interval);
        this.deliveries = new Deliveries(store, now, threads);
        this.backlog = new Backlog(store, instances, deliveries, listeners, format, properties, now);
        instances.beat();
        this.timers = Executors.newScheduledThreadPool(2, threads.named("events"));
        Future<?> unused = repeat("send this instance's heartbeat", instances::beat, interval);
    }

    @Override
    public Collection<TargetEventPublication> store(Object event, Stream<PublicationTargetIdentifier> targets) {
        String tenant = store.tenant();
        String text = format.write(event);
        Instant time = now.get();
        return targets.<TargetEventPublication>map(target -> {
                    Listener listener = listeners.listener(target.getValue());
                    Assert.notNull(listener, () -> "No listener has the id " + target.getValue() + ".");
                    long id = ids.incrementAndGet();
                    Publication publication = new Publication(
                            tenant,
                            id,
                            Publication.Row.of(null, id, 1),
                            target.getValue(),
                            event.getClass().getName(),
                            text,
                            time,
                            instances.self(),
                            1,
                            time,
                            null);
                    store.add(publication, now, stored -> deliveries.start(stored, event, listener));
                    return new PublicationView(publication, () -> event);
                })
                .toList();
    }

    @Override
    public Collection<TargetEventPublication> findIncompletePublications() {
        return find(view -> true);
    }

    @Override
    public Collection<TargetEventPublication> findIncompletePublicationsOlderThan(Duration age) {
        return find(olderThan(age));
    }

    /** Beginning is not stored, which would cost each event a write. */
    @Override
    public void markProcessing(Object event, PublicationTargetIdentifier target) {}

    @Override
    public void markCompleted(Object event, PublicationTargetIdentifier target) {
        end(event, target, null);
    }

    @Override
    public void markFailed(Object event, PublicationTargetIdentifier target) {
        end(event, target, new IllegalStateException("The application marked it as failed."));
    }

    /** There are none: a publication is deleted when it completes. */
    @Override
    public void deleteCompletedPublicationsOlderThan(Duration age) {}

    /** The consumer would only call the listener, which {@link Deliveries} does. */
    @Override
    public void processIncompletePublications(
            Predicate<EventPublication> filter, Consumer<TargetEventPublication> consumer, @Nullable Duration age) {
        backlog.resubmit(age == null ? filter : olderThan(age).and(filter));
    }

    @Override
    public void processFailedPublications(ResubmissionOptions options, Consumer<TargetEventPublication> consumer) {
        AtomicLong inFlight = new AtomicLong();
        backlog.forEach(view -> inFlight.addAndGet(view.getStatus() == EventPublication.Status.RESUBMITTED ? 1 : 0));
        backlog.resubmit(
                olderThan(options.getMinAge()).and(options.getFilter()),
                Math.min(options.getBatchSize(), options.getMaxInFlight() - inFlight.get()));
    }

    /** Each instance gives up on its own deliveries. Those of a dead one are taken up anyway. */
    @Override
    public void markStalePublicationsFailed(Staleness staleness) {
        for (Delivery delivery : deliveries.all()) {
            Duration limit = staleness.getStaleness(
                    delivery.hasBegun() ? EventPublication.Status.PROCESSING : delivery.publication.status());
            if (!limit.isZero() && delivery.publication.attempted().plus(limit).isBefore(now.get())) {
                end(delivery, new TimeoutException("It took longer than " + limit + "."));
            }
        }
    }

    @Override
    public void start() {
        listeners.resubmitAtStart();
        sweeps = repeat("check the backlog of events", backlog::sweep, Duration.ZERO);
    }

    @Override
    public void stop() {
        Future<?> running = sweeps;
        if (running != null) {
            running.cancel(false);
            sweeps = null;
        }
    }

    @Override
    public boolean isRunning() {
        return sweeps != null;
    }

    /** If a listener is still running, the instance stays listed until its lease ends, as if it had crashed. */
    @Override
    public void close() {
        boolean settled = deliveries.close(CLOSE_WAIT);
        timers.shutdown();
        try {
            if (timers.awaitTermination(CLOSE_WAIT.toMillis(), TimeUnit.MILLISECONDS) && settled) {
                instances.leave();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            LOG.warn("Cannot sign off, so this instance's events are taken up only when its lease ends.", e);
        }
    }

    private Future<?> repeat(String what, Runnable work, Duration firstDelay) {
        AtomicBoolean failing = new AtomicBoolean();
        return timers.scheduleWithFixedDelay(
                () -> {
                    try {
                        work.run();
                        failing.set(false);
                    } catch (RuntimeException | Error e) {
                        if (!failing.getAndSet(true)) {
                            LOG.warn("Cannot " + what + ". Trying again every " + interval + ".", e);
                        }
                    }
                },
                firstDelay.toNanos(),
                interval.toNanos(),
                TimeUnit.NANOSECONDS);
    }

    private List<TargetEventPublication> find(Predicate<EventPublication> filter) {
        List<TargetEventPublication> found = new ArrayList<>();
        backlog.forEach(view -> {
            if (filter.test(view)) {
                found.add(view);
            }
        });
        return found;
    }

    private Predicate<EventPublication> olderThan(Duration age) {
        Instant latest = now.get().minus(age);
        return publication -> !publication.getPublicationDate().isAfter(latest);
    }

    @SuppressWarnings("ReferenceEquality") // Equal events may be different publications.
    private void end(Object event, PublicationTargetIdentifier target, @Nullable Throwable failure) {
        deliveries.all().stream()
                .filter(delivery -> delivery.event == event
                        && delivery.publication.listener().equals(target.getValue()))
                .findAny()
                .ifPresent(delivery -> end(delivery, failure));
    }

    private static void end(Delivery delivery, @Nullable Throwable failure) {
        delivery.listener.withdraw(delivery);
        delivery.end(failure);
    }
}
