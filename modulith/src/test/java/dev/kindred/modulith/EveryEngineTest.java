package dev.kindred.modulith;

import static dev.kindred.modulith.Instance.eventually;
import static dev.kindred.modulith.Shops.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.EntityGroup;
import dev.kindred.Key;
import dev.kindred.datastore.DatastoreEngine;
import dev.kindred.datastore.DatastoreSettings;
import dev.kindred.dynamodb.DynamoDbEngine;
import dev.kindred.dynamodb.DynamoDbSettings;
import dev.kindred.engine.Engine;
import dev.kindred.modulith.Shops.OrderPlaced;
import dev.kindred.modulith.Shops.Shop;
import dev.kindred.servers.Callers;
import dev.kindred.servers.DynamoDbEmulator;
import dev.kindred.servers.PostgresCluster;
import dev.kindred.simulator.SimulatorEngine;
import dev.kindred.sql.EmbeddedEngine;
import dev.kindred.sql.PostgresEngine;
import dev.kindred.sql.PostgresSettings;
import dev.kindred.tenant.Shared;
import dev.kindred.tenant.TenantResolver;
import dev.kindred.tenant.Tenants;
import dev.kindred.testservers.datastore.LocalDatastore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.data.annotation.Id;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** The promises that rest on the store, with several instances on each engine. */
class EveryEngineTest {

    @Shared
    @EntityGroup
    record Plan(@Id String id) {}

    private static final Duration INDEX_LEASE = Duration.ofMillis(50);

    @RegisterExtension
    final Resources resources = new Resources();

    @TempDir
    Path folder;

    @Test
    void embedded() {
        keepsItsPromises(EmbeddedEngine.open(folder));
    }

    @Test
    void simulator() {
        keepsItsPromises(SimulatorEngine.open(folder));
    }

    @Test
    void postgresql() {
        PostgresCluster cluster = resources.closing(PostgresCluster.start(0));
        keepsItsPromises(PostgresEngine.open(PostgresSettings.of(
                cluster.primary().url(cluster.createDatabase()), cluster.username(), cluster.password())));
    }

    @Test
    @EnabledIf(value = DynamoDbEmulator.IS_EXPECTED, disabledReason = DynamoDbEmulator.NEEDS)
    void dynamoDb() {
        DynamoDbEmulator emulator = resources.closing(DynamoDbEmulator.start());
        keepsItsPromises(DynamoDbEngine.open(
                DynamoDbClient.builder()
                        .endpointOverride(emulator.endpoint())
                        .region(Region.US_EAST_1)
                        .credentialsProvider(
                                StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test"))),
                DynamoDbSettings.defaults()
                        .withTablePrefix(emulator.newPrefix())
                        .withIndexLease(INDEX_LEASE)));
    }

    @Test
    void datastore() {
        keepsItsPromises(DatastoreEngine.open(
                resources.closing(LocalDatastore.start()).client(),
                DatastoreSettings.DEFAULTS.withIndexLease(INDEX_LEASE)));
    }

    private void keepsItsPromises(Engine engine) {
        resources.closing(engine);
        Instance first = resources.start(Instance.on(engine));
        Instance second = resources.start(Instance.on(engine));
        deliversEachCommittedEventOnce(first, second);
        keepsAFailureInItsGroupWithoutBlockingADelete(first, second);
        oneOtherTakesUpWhatADeadInstanceLeft(engine, first, second);
        deliversAsTheTenantAndShowsEachItsOwn(engine);
    }

    private void deliversEachCommittedEventOnce(Instance first, Instance second) {
        first.template.save(new Shop("hot", 0));
        List<String> orders = IntStream.range(0, 24).mapToObj(i -> "o" + i).toList();
        inParallel(orders.size(), i -> {
            Instance instance = i % 2 == 0 ? first : second;
            instance.template.transact(() -> {
                instance.shops.place(order("hot", orders.get(i)));
                instance.template.update("hot", Shop.class, shop -> new Shop("hot", shop.orders() + 1));
            });
            instance.registry.backlog.sweep();
        });
        assertThatThrownBy(() -> first.template.transact(() -> {
                    first.shops.place(order("hot", "rolled back"));
                    throw new IllegalStateException("no");
                }))
                .hasMessage("no");

        eventually(() -> assertThat(mailedBy(first, second)).containsAll(orders));
        first.awaitEmptyBacklog();
        assertThat(mailedBy(first, second)).containsExactlyInAnyOrderElementsOf(orders);
    }

    private void keepsAFailureInItsGroupWithoutBlockingADelete(Instance first, Instance second) {
        first.shops.mailWith(order -> {
            throw new IllegalStateException("mail\0server is down");
        });
        Key<Shop> shop = Key.of(Shop.class, "closing");
        first.template.transact(() -> {
            first.publish(new OrderPlaced("x".repeat(5000)));
            first.template.save(new Shop("closing", 0));
        });
        eventually(() -> assertThat(second.report().failures())
                .singleElement()
                .satisfies(failure -> assertThat(failure.cause()).contains("mail server is down")));
        assertThat(second.stored())
                .singleElement()
                .matches(stored -> stored.row().key().isWithin(shop));

        second.template.deleteById(shop, Shop.class);
        assertThat(second.template.deleteTree(shop)).isZero();

        assertThat(second.registry.backlog.resubmit(any -> true)).isOne();
        second.awaitEmptyBacklog();
        assertThat(second.mailed).containsOnlyOnce("x".repeat(5000));
        first.shops.mailWith(first.mailed::add);
    }

    private void oneOtherTakesUpWhatADeadInstanceLeft(Engine engine, Instance first, Instance second) {
        Executor neverRuns = task -> {};
        Instance dead = resources.start(Instance.with(Instance.on(engine), "taskExecutor", neverRuns));
        List<String> orders = IntStream.range(0, 40).mapToObj(i -> "left" + i).toList();
        orders.subList(0, 30).forEach(id -> dead.shops.place(order("shop" + id.length(), id)));
        dead.template.transact(() -> orders.subList(30, 40).forEach(id -> dead.shops.place(order("shop", id))));
        first.mailed.clear();
        second.mailed.clear();
        eventually(() -> assertThat(first.stored()).hasSameSizeAs(orders));
        assertThat(first.stored().stream().map(Publication::row).distinct()).hasSize(31);

        for (int i = 0; i < 2 * Instances.BEATS_IN_A_LEASE; i++) {
            Stream.of(first, second, dead).forEach(instance -> instance.registry.instances.beat());
        }
        first.registry.backlog.sweep();
        assertThat(first.stored())
                .as("while their owner lives")
                .hasSameSizeAs(orders)
                .allMatch(stored -> stored.attempts() == 1);

        for (int i = 0; i <= Instances.BEATS_IN_A_LEASE; i++) {
            Stream.of(first, second).forEach(instance -> instance.registry.instances.beat());
        }
        inParallel(2, i -> (i == 0 ? first : second).registry.backlog.sweep());
        first.awaitEmptyBacklog();
        assertThat(mailedBy(first, second)).containsExactlyInAnyOrderElementsOf(orders);
    }

    private void deliversAsTheTenantAndShowsEachItsOwn(Engine engine) {
        TenantResolver nobody = () -> null;
        Executor carriesNothing = Callers::start;
        Instance app = resources.start(Instance.with(
                Instance.with(Instance.on(engine, "kindred.events.retry-delay=0"), "tenants", nobody),
                "taskExecutor",
                carriesNothing));
        app.shops.mailWith(order -> {
            throw new IllegalStateException("as " + Tenants.current());
        });
        List.of("a", "b", "gone").forEach(tenant -> Tenants.run(tenant, () -> app.shops.place(order("s", "same"))));
        Tenants.run(
                "a",
                () -> app.template.transact(() -> {
                    app.template.save(new Plan("basic"));
                    app.publish(new OrderPlaced("shared"));
                    app.publish(new OrderPlaced("beside it"));
                }));
        assertThatThrownBy(() -> app.publish(new OrderPlaced("nobody's"))).hasMessageContaining("no tenant");
        eventually(() -> assertThat(app.report().failures())
                .hasSize(5)
                .allMatch(failure -> failure.cause().endsWith("as " + failure.tenant())));
        assertThat(Tenants.call("a", app::report).failures())
                .extracting(EventBacklog.Failure::tenant)
                .containsExactly("a", "a", "a");
        assertThat(Tenants.call(Tenants.DEFAULT, app::report).backlog()).isZero();

        app.template.tenants().erase("gone");
        app.shops.mailWith(order -> app.mailed.add(Tenants.current() + " " + order));
        eventually(() -> {
            app.registry.backlog.sweep();
            assertThat(app.stored()).isEmpty();
        });
        Tenants.run(
                "b",
                () -> app.template.transact(() -> List.of("1", "2").forEach(id -> app.shops.place(order("s", id)))));
        eventually(() -> assertThat(app.mailed).hasSize(6));
        app.awaitEmptyBacklog();
        assertThat(app.mailed).containsExactlyInAnyOrder("a same", "b same", "a shared", "a beside it", "b 1", "b 2");
    }

    private static List<String> mailedBy(Instance first, Instance second) {
        return Stream.of(first, second)
                .flatMap(instance -> List.copyOf(instance.mailed).stream())
                .toList();
    }

    private static void inParallel(int count, IntConsumer work) {
        IntStream.range(0, count)
                .mapToObj(i -> CompletableFuture.runAsync(() -> work.accept(i), Callers::start))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
