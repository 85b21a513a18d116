package dev.kindred.modulith;

import static dev.kindred.modulith.Instance.eventually;
import static dev.kindred.modulith.Shops.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.kindred.Key;
import dev.kindred.engine.Answer;
import dev.kindred.engine.Commit;
import dev.kindred.engine.Engine;
import dev.kindred.engine.ForwardingEngine;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.Outcome;
import dev.kindred.engine.Read;
import dev.kindred.internal.transaction.Transactions;
import dev.kindred.modulith.Shops.OrderPlaced;
import dev.kindred.modulith.Shops.Shop;
import dev.kindred.servers.Callers;
import dev.kindred.sql.EmbeddedEngine;
import dev.kindred.template.KindredTemplate;
import dev.kindred.transaction.UnknownOutcomeException;
import dev.kindred.transfer.Exporter;
import dev.kindred.transfer.Importer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.modulith.events.FailedEventPublications;
import org.springframework.modulith.events.IncompleteEventPublications;
import org.springframework.modulith.events.ResubmissionOptions;
import org.springframework.modulith.events.core.EventPublicationRepository;
import org.springframework.transaction.event.TransactionalApplicationListenerAdapter;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionTemplate;

/** What happens above the engine, and so is the same on all. */
class DeliveryTest {

    enum Bell {
        RUNG
    }

    record Unreadable(Runnable action) {}

    static class Porter {
        final List<CompletableFuture<Void>> answers = Collections.synchronizedList(new ArrayList<>());
        private volatile Runnable onAnswer = () -> {};

        void onAnswer(Runnable action) {
            onAnswer = action;
        }

        @TransactionalEventListener(id = "porter")
        public CompletableFuture<Void> answer(Bell bell) {
            onAnswer.run();
            CompletableFuture<Void> answer = new CompletableFuture<>();
            answers.add(answer);
            return answer;
        }

        @TransactionalEventListener
        public void read(Unreadable event) {
            throw new AssertionError(event);
        }

        List<CompletableFuture<Void>> answers() {
            return answers;
        }
    }

    /** A listener that is an object, and so has no method to advise. */
    static final class Doorbell extends TransactionalApplicationListenerAdapter<PayloadApplicationEvent<Bell>> {
        Doorbell(AtomicInteger rings) {
            super(event -> rings.incrementAndGet());
            setListenerId("doorbell");
        }
    }

    /** A store whose commits land, and which can then drop out of reach before it replies. */
    static final class Line extends ForwardingEngine {
        volatile boolean losesReply;
        volatile boolean down;

        Line(Engine engine) {
            super(engine);
        }

        @Override
        public List<Outcome> commit(List<Commit> commits) {
            RuntimeException cut = new DataAccessResourceFailureException("cut");
            if (down) {
                return Collections.nCopies(commits.size(), new Outcome.Failed(cut));
            }
            List<Outcome> outcomes = super.commit(commits);
            down = losesReply;
            return down ? Collections.nCopies(commits.size(), new Outcome.Unknown(cut)) : outcomes;
        }

        @Override
        public List<Answer<GroupVersion>> versions(List<Key<?>> groups, Read read) {
            if (down) {
                throw new DataAccessResourceFailureException("cut");
            }
            return super.versions(groups, read);
        }
    }

    @RegisterExtension
    final Resources resources = new Resources();

    @TempDir
    Path folder;

    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2030-01-01T00:00:00Z"));
    private Line engine;

    @BeforeEach
    void open() {
        engine = resources.closing(new Line(EmbeddedEngine.open(folder.resolve("store"))));
    }

    @Test
    void aLostAttemptDeliversNothing() {
        Instance app = resources.start(application());
        KindredTemplate rival =
                resources.closing(KindredTemplate.builder(engine).build());
        app.template.save(new Shop("s", 0));
        AtomicInteger attempts = new AtomicInteger();

        app.template.transact(() -> {
            Shop shop = app.template.findById("s", Shop.class).orElseThrow();
            app.publish(new OrderPlaced("attempt " + attempts.incrementAndGet()));
            if (attempts.get() == 1) {
                CompletableFuture.runAsync(() -> rival.save(new Shop("s", 7))).join();
            }
            app.template.save(new Shop("s", shop.orders() + 1));
        });

        app.awaitEmptyBacklog();
        assertThat(app.mailed).containsExactly("attempt 2");
    }

    @Test
    void anEventIsStoredEvenWithNoWriteOrNoTransactionButNotInAReadOnlyOne() {
        Instance app = resources.start(application());
        app.template.transact(() -> app.publish(new OrderPlaced("no write")));
        app.publish(new OrderPlaced("no transaction"));
        TransactionTemplate readOnly = new TransactionTemplate(app.template.transactionManager());
        readOnly.setReadOnly(true);

        assertThatThrownBy(() -> readOnly.executeWithoutResult(status -> app.publish(new OrderPlaced("read-only"))))
                .hasMessageContaining("Remove readOnly");
        app.awaitEmptyBacklog();
        assertThat(app.mailed).containsExactlyInAnyOrder("no write", "no transaction");
    }

    @Test
    void aFailureIsRetriedAfterGrowingWaitsAndThenWaitsForAnOperator() {
        Instance app = resources.start(application(
                "kindred.events.max-attempts=3",
                "spring.jmx.enabled=true",
                "management.endpoints.jmx.exposure.include=kindredevents"));
        app.shops.mailWith(order -> {
            throw new IllegalStateException("down");
        });
        app.shops.place(order("s", "o"));
        awaitFailure(app, 1);

        for (int[] step : new int[][] {{4, 1}, {1, 2}, {9, 2}, {1, 3}, {100_000, 3}}) {
            advance(Duration.ofSeconds(step[0]));
            app.registry.backlog.sweep();
            awaitFailure(app, step[1]);
        }

        MeterRegistry meters = new SimpleMeterRegistry();
        app.context.getBean("kindredEventMetrics", MeterBinder.class).bindTo(meters);
        assertThat(meters.get("kindred.events.backlog").gauge().value()).isOne();
        assertThat(meters.get("kindred.events.failed").gauge().value()).isOne();
        EventsEndpoint endpoint = app.context.getBean(EventsEndpoint.class);
        EventBacklog.Failure failure = endpoint.report().failures().get(0);
        assertThat(failure.nextAttempt()).isNull();
        assertThat(failure.listener()).contains("sendReceipt");

        eventually(() -> assertThat(endpoint.resubmit(failure.id())).containsEntry("resubmitted", 1L));
        awaitFailure(app, 4);
        assertThat(endpoint.discard(UUID.randomUUID())).containsEntry("discarded", 0L);
        assertThat(endpoint.discard(failure.id())).containsEntry("discarded", 1L);
        assertThat(endpoint.report().backlog()).isZero();
    }

    @Test
    void modulithResubmitsFailuresButNotWhatIsBeingDelivered() {
        Instance app = resources.start(application().sources(Porter.class));
        List<CompletableFuture<Void>> answers =
                app.context.getBean(Porter.class).answers();
        app.template.transact(() -> {
            app.publish(Bell.RUNG);
            app.publish(Bell.RUNG);
        });
        app.context.getBean(IncompleteEventPublications.class).resubmitIncompletePublications(any -> true);
        assertThat(answers).hasSize(2);

        answers.get(1).completeExceptionally(new IllegalStateException("asleep"));
        eventually(() -> {
            app.context.getBean(FailedEventPublications.class).resubmit(ResubmissionOptions.defaults());
            assertThat(answers).hasSize(3);
        });
        answers.forEach(answer -> answer.complete(null));

        app.awaitEmptyBacklog();
        assertThat(answers).hasSize(3);
    }

    @Test
    void publicationsThatShareARowEachEndByThemselves() {
        Instance app = resources.start(application().sources(Porter.class));
        List<CompletableFuture<Void>> answers =
                app.context.getBean(Porter.class).answers();
        app.template.transact(() -> IntStream.range(0, 4).forEach(i -> app.publish(Bell.RUNG)));
        List<Publication> published = app.stored();
        assertThat(published)
                .extracting(Publication::row)
                .hasSize(4)
                .containsOnly(published.get(0).row());

        answers.get(0).completeExceptionally(new IllegalStateException("asleep"));
        answers.get(1).complete(null);
        eventually(() -> assertThat(app.stored())
                .extracting(Publication::identifier, Publication::hasFailed)
                .containsExactlyInAnyOrder(
                        tuple(published.get(0).identifier(), true),
                        tuple(published.get(2).identifier(), false),
                        tuple(published.get(3).identifier(), false)));

        answers.get(2).complete(null);
        answers.get(3).complete(null);
        eventually(() -> assertThat(app.stored()).singleElement().matches(Publication::hasFailed));
        assertThat(app.registry.backlog.resubmit(any -> true)).isOne();
        answers.get(4).complete(null);
        app.awaitEmptyBacklog();
        assertThat(answers).hasSize(5);
    }

    @Test
    void aSharedRowIsOfOneListenerAndStaysSmall() {
        Instance app = resources.start(
                Instance.with(application().sources(Porter.class), "taskExecutor", (Executor) task -> {}));
        List<String> orders = IntStream.range(0, 60)
                .mapToObj(i -> i + "x".repeat(i == 30 ? 900_000 : 5000))
                .toList();
        app.template.transact(() -> {
            orders.forEach(order -> app.publish(new OrderPlaced(order)));
            app.publish(Bell.RUNG);
        });

        List<Object> events = new ArrayList<>();
        app.registry.backlog.forEach(view -> events.add(view.getEvent()));
        assertThat(events)
                .hasSize(61)
                .contains(Bell.RUNG)
                .containsAll(orders.stream().map(OrderPlaced::new).toList());
        assertThat(app.stored()).extracting(stored -> stored.row().size()).containsOnly(1, 3, 4);
        app.context.getBean(Porter.class).answers().get(0).complete(null);
    }

    @Test
    void aDeliveryThatModulithFindsStaleFails() {
        Instance app = resources.start(application().sources(Porter.class));
        app.publish(Bell.RUNG);
        advance(Duration.ofMinutes(2));
        app.registry.markStalePublicationsFailed(status -> Duration.ofMinutes(1));
        awaitFailure(app, 1);
    }

    @Test
    void anEventThatTheExecutorRefusesIsAFailureAndNoLoss() {
        AtomicBoolean full = new AtomicBoolean(true);
        Executor executor = task -> {
            if (full.get()) {
                throw new RejectedExecutionException("full");
            }
            Callers.start(task);
        };
        Instance app = resources.start(Instance.with(application(), "taskExecutor", executor));
        app.shops.place(order("s", "o"));
        awaitFailure(app, 1);

        full.set(false);
        advance(Duration.ofSeconds(5));
        sweepUntilEmpty(app);
        assertThat(app.mailed).containsExactly("o");
    }

    @Test
    void aCommitWhoseOutcomeIsUnknownIsDeliveredIfItLanded() {
        Instance app = resources.start(application());
        app.shops.place(order("s", "first"));
        app.awaitEmptyBacklog();
        engine.losesReply = true;
        assertThatThrownBy(() -> app.template.transact(() -> {
                    app.shops.place(order("s", "unknown"));
                    app.shops.place(order("s", "beside it"));
                }))
                .isInstanceOf(UnknownOutcomeException.class);
        engine.losesReply = false;
        engine.down = false;

        advance(Duration.ofHours(2));
        sweepUntilEmpty(app);
        assertThat(app.mailed).containsExactlyInAnyOrder("first", "unknown", "beside it");
    }

    @Test
    void whatAClosedInstanceHadQueuedIsTakenUpAtOnceByOneThatHasTheListener() {
        List<Runnable> queue = new ArrayList<>();
        Instance closing = resources.start(Instance.with(application(), "taskExecutor", (Executor) queue::add));
        Instance older = resources.start(application().sources(Porter.class));
        closing.shops.place(order("s", "queued"));
        older.publish(Bell.RUNG);
        older.context.getBean(Porter.class).answers().get(0).completeExceptionally(new IllegalStateException("asleep"));
        older.close();
        closing.close();
        queue.forEach(Runnable::run);
        advance(Duration.ofMinutes(1));

        Instance next = resources.start(application());
        eventually(() -> assertThat(next.stored()).hasSize(1));
        assertThat(closing.mailed).isEmpty();
        assertThat(next.report().failures()).singleElement().satisfies(failure -> {
            assertThat(failure.attempts()).isOne();
            assertThat(failure.cause()).contains("no such listener");
        });
    }

    @Test
    void aListenerObjectOfAClosedInstanceLeavesTheEventToAnother() {
        AtomicInteger rings = new AtomicInteger();
        Instance closing = resources.start(application().listeners(new Doorbell(rings)));
        Instance other = resources.start(application().listeners(new Doorbell(rings)));
        closing.registry.close();
        closing.publish(Bell.RUNG);

        sweepUntilEmpty(other);
        assertThat(rings).hasValue(1);
    }

    @Test
    void aSweepDoesNotClaimWhatALongTransactionHasJustCommitted() {
        Instance app = resources.start(application().sources(Porter.class));
        List<Publication> afterSweep = new ArrayList<>();
        app.template.transact(() -> {
            app.template
                    .unwrap(Transactions.class)
                    .current()
                    .afterCommit(() -> CompletableFuture.runAsync(
                                    () -> {
                                        app.registry.backlog.sweep();
                                        afterSweep.addAll(app.stored());
                                    },
                                    Callers::start)
                            .join());
            app.publish(Bell.RUNG);
            advance(Duration.ofHours(2));
        });
        app.context.getBean(Porter.class).answers().forEach(answer -> answer.complete(null));

        assertThat(afterSweep).extracting(Publication::attempts).containsExactly(1L);
    }

    @Test
    void aSweepLeavesAloneAnInstanceThatHasComeBackDuringIt() {
        Instance stalled = resources.start(application().sources(Porter.class));
        Instance other = resources.start(application().sources(Porter.class));
        other.registry.stop();
        stalled.publish(Bell.RUNG);
        stalled.publish(Bell.RUNG);
        Porter porter = other.context.getBean(Porter.class);
        porter.onAnswer(stalled.registry.instances::beat);
        stalled.registry.instances.leave();

        other.registry.backlog.sweep();
        List<CompletableFuture<Void>> taken = List.copyOf(porter.answers());
        taken.forEach(answer -> answer.complete(null));
        stalled.context.getBean(Porter.class).answers().forEach(answer -> answer.complete(null));

        assertThat(taken).hasSize(1);
    }

    @Test
    void anExportCarriesWhatIsNotDeliveredYet() {
        Instance source = resources.start(Instance.with(application(), "taskExecutor", (Executor) task -> {}));
        source.template.transact(() -> {
            source.shops.place(order("s", "in a group"));
            source.shops.place(order("s", "beside it"));
        });
        source.publish(new OrderPlaced("in none"));
        Instance target =
                resources.start(Instance.on(resources.closing(EmbeddedEngine.open(folder.resolve("target")))));

        new Exporter(source.template).exportTo(folder.resolve("export"));
        new Importer(target.template).importFrom(folder.resolve("export"));

        sweepUntilEmpty(target);
        assertThat(target.mailed).containsExactlyInAnyOrder("in a group", "beside it", "in none");
    }

    @Test
    void anImportKeepsEachRowOfAGroupAsItIs() {
        List<Runnable> queue = new ArrayList<>();
        Instance source = resources.start(Instance.with(application(), "taskExecutor", (Executor) queue::add));
        for (List<String> orders : List.of(List.of("a", "b"), List.of("c", "d"), List.of("failed"), List.of("e"))) {
            source.template.transact(() -> orders.forEach(id -> source.shops.place(order("s", id))));
        }
        source.shops.mailWith(order -> {
            throw new IllegalStateException("down");
        });
        queue.get(4).run();
        eventually(() -> assertThat(source.report().failed()).isOne());
        Instance target =
                resources.start(Instance.on(resources.closing(EmbeddedEngine.open(folder.resolve("target")))));
        target.registry.stop();

        new Exporter(source.template).exportTo(folder.resolve("export"));
        new Importer(target.template).importFrom(folder.resolve("export"));

        assertThat(target.stored()).isEqualTo(source.stored());
        assertThat(target.registry.backlog.resubmit(any -> true)).isEqualTo(6);
        target.awaitEmptyBacklog();
        assertThat(target.mailed).containsExactlyInAnyOrder("a", "b", "c", "d", "failed", "e");
    }

    @Test
    void anEventThatCouldNotBeReadAfterACrashIsRefused() {
        Instance app = resources.start(application().sources(Porter.class));
        assertThatThrownBy(() -> app.publish(new Unreadable(() -> {})))
                .hasMessageContaining("Unreadable cannot be stored and read back");
        assertThat(app.stored()).isEmpty();
    }

    @Test
    void settingsThatCannotBeHonouredStopStartUp() {
        assertThatThrownBy(() -> application("spring.modulith.events.completion-mode=archive")
                        .run())
                .hasMessageContaining("deletes a publication when it completes");
        assertThatThrownBy(() -> application()
                        .initializers((GenericApplicationContext context) ->
                                context.registerBean(EventPublicationRepository.class, () -> {
                                    throw new AssertionError();
                                }))
                        .run())
                .hasMessageContaining("another event publication registry");
    }

    @Test
    void theSchemaFileHasTheModulesTables() {
        resources.start(application("kindred.ddl-file=" + folder.resolve("schema.sql")));
        assertThat(folder.resolve("schema.sql")).content().contains("kindred__publication", "kindred__instance");
    }

    private SpringApplicationBuilder application(String... settings) {
        InstantSource time = now::get;
        return Instance.with(Instance.on(engine, settings), "clock", time.withZone(ZoneOffset.UTC));
    }

    private void advance(Duration time) {
        now.updateAndGet(then -> then.plus(time));
    }

    private static void sweepUntilEmpty(Instance app) {
        eventually(() -> {
            app.registry.backlog.sweep();
            assertThat(app.stored()).isEmpty();
        });
    }

    private static void awaitFailure(Instance app, long attempts) {
        eventually(() -> {
            app.registry.backlog.sweep();
            assertThat(app.report().failures())
                    .extracting(EventBacklog.Failure::attempts)
                    .containsExactly(attempts);
        });
    }
}
