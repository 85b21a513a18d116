package dev.kindred.sql;

import static dev.kindred.sql.Fixtures.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.engine.Commit;
import dev.kindred.engine.Document;
import dev.kindred.engine.Engine;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.Origin;
import dev.kindred.engine.Outcome;
import dev.kindred.engine.Read;
import dev.kindred.engine.SchemaMode;
import dev.kindred.engine.Write;
import dev.kindred.servers.PgBouncer;
import dev.kindred.servers.PostgresCluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Faults, timeouts and settings, on each kind of connection. */
class PostgresConnectionTest extends PostgresFixture {

    enum Route {
        DIRECT,
        BORROWED,
        PGBOUNCER
    }

    private static final Duration SHORT = Duration.ofMillis(500);
    private static final Duration LONG = Duration.ofSeconds(30);

    @AutoClose
    static final PostgresCluster CLUSTER = PostgresCluster.start(1);

    PostgresConnectionTest() {
        super(CLUSTER);
    }

    private String url(Route route) {
        if (route != Route.PGBOUNCER) {
            return cluster.primary().url(database);
        }
        assumeTrue(PgBouncer.isInstalled(), "PgBouncer is not installed.");
        return closing(cluster.startPgBouncer()).url(database);
    }

    private HikariDataSource pool(String url, int size) {
        HikariDataSource pool = closing(new HikariDataSource());
        pool.setJdbcUrl(url);
        pool.setUsername(cluster.username());
        pool.setPassword(cluster.password());
        pool.setMaximumPoolSize(size);
        return pool;
    }

    private Engine open(Route route, PostgresSettings settings) {
        if (route != Route.BORROWED) {
            return open(settings);
        }
        Engine engine = closing(PostgresEngine.open(pool(settings.url(), 2), settings));
        engine.prepare(List.of(PLAYER), SchemaMode.UPDATE);
        return engine;
    }

    private Engine openWithShortStatements(Route route) {
        open(settings());
        return open(route, settings(url(route)).withTimeouts(Duration.ofSeconds(5), SHORT, LONG));
    }

    private static void failNextReply() {
        FaultySockets.beforeNextReply(() -> {
            throw new StackOverflowError("injected");
        });
    }

    @ParameterizedTest
    @EnumSource
    void anErrorInsideTheDriverLeavesNoReplyForTheNextCall(Route route) {
        Engine engine =
                open(route, settings(url(route) + FaultySockets.PARAMETERS).withPoolSize(1));
        save(engine, ANN);
        Commit stale = expecting(GroupVersion.NONE, new Write.Put(player("a", 1, "Stale", 0)));

        failNextReply();
        assertThatThrownBy(() -> find(engine, ANN)).isInstanceOf(StackOverflowError.class);
        assertThat(send(engine, stale)).isInstanceOf(Outcome.Conflict.class);

        failNextReply();
        assertThat(send(engine, put(BOB))).isInstanceOf(Outcome.Unknown.class);
        assertThat(send(engine, stale)).isInstanceOf(Outcome.Conflict.class);
        assertThat(find(engine, ANN)).contains(ANN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"BEGIN;SELECT 1;SELECT 7::int8, 7::int8, 7::int8;COMMIT", "BEGIN;SELECT 1 / 0"})
    void aReplyThatTheApplicationLeftUnreadIsNotTakenForACommits(String unread) throws SQLException {
        open(settings());
        Connection poisoned = closing(DriverManager.getConnection(
                url(Route.DIRECT) + FaultySockets.PARAMETERS, cluster.username(), cluster.password()));
        Thread caller = Thread.currentThread();
        List<Connection> next = new ArrayList<>();
        Engine engine = closing(PostgresEngine.open(new DelegatingDataSource(pool(url(Route.DIRECT), 2)) {
            @Override
            public Connection getConnection() throws SQLException {
                return caller.equals(Thread.currentThread()) && !next.isEmpty()
                        ? next.remove(0)
                        : super.getConnection();
            }
        }));
        failNextReply();
        assertThatThrownBy(() -> new PgSession(poisoned, true).execute(unread)).isInstanceOf(StackOverflowError.class);
        next.add(poisoned);

        assertThat(send(engine, put(ANN))).isInstanceOf(Outcome.Unknown.class);
        assertThat(poisoned.isClosed()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aCallThatTimesOutEndsOnTheServerToo(Route route) throws SQLException {
        Engine engine = openWithShortStatements(route);
        PgSession person = begin("LOCK kindred_player");

        assertThatThrownBy(() -> find(engine, ANN)).isInstanceOf(QueryTimeoutException.class);
        assertThat(send(engine, put(ANN)))
                .isInstanceOfSatisfying(
                        Outcome.Failed.class,
                        failed -> assertThat(failed.cause()).isInstanceOf(QueryTimeoutException.class));

        assertThat(cluster.primary().query("SELECT count(*) FROM pg_locks WHERE NOT granted"))
                .isEqualTo("0");
        person.execute("COMMIT");
        assertThat(find(engine, ANN)).isEmpty();
    }

    private void withAbsentStandby(Runnable test) {
        cluster.primary().set("synchronous_standby_names", "absent");
        try {
            // The checkpointer takes the setting up a moment later, and only from then on do commits wait.
            cluster.primary().execute("CHECKPOINT");
            cluster.primary().execute("CHECKPOINT");
            test.run();
        } finally {
            cluster.primary().set("synchronous_standby_names", "");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"pg_cancel_backend", "pg_terminate_backend"})
    void aCommitThatNoSynchronousStandbyConfirmedIsUnknown(String interruption) throws SQLException {
        edit("ALTER DATABASE " + database + " SET client_min_messages = error");
        Engine engine = open(settings());
        String waiting = " FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

        withAbsentStandby(() -> {
            for (List<Commit> commits : List.of(List.of(put(ANN)), List.of(put(ANN), put(BOB)))) {
                CompletableFuture<List<Outcome>> outcomes = inBackground(() -> engine.commit(commits));
                cluster.primary().await("SELECT " + interruption + "(pid)" + waiting);
                assertThat(outcomes.join()).hasOnlyElementsOfType(Outcome.Unknown.class);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void aCommitThatWaitsTooLongForASynchronousStandbyLeavesNoBackendWaiting(Route route) {
        Engine engine = openWithShortStatements(route);

        withAbsentStandby(() -> {
            assertThat(send(engine, put(ANN))).isInstanceOf(Outcome.Unknown.class);
            cluster.primary().await("SELECT count(*) = 0 FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
        });
    }

    @Test
    void aClientThatStopsReadingALongReplyLosesItsLocks() throws Exception {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "Only Linux has tcp_user_timeout.");
        Engine other = open(settings().withTimeouts(LONG, LONG, LONG));
        // A slow server needs long for so many groups, and the statement must not time out before its reply starts.
        Duration patience = Duration.ofMinutes(3);
        Engine stopping = open(settings(url(Route.DIRECT) + FaultySockets.PARAMETERS + "&receiveBufferSize=4096")
                .withTimeouts(Duration.ofSeconds(2), patience, SHORT));
        Commit wide = new Commit(
                commitId(),
                IntStream.range(0, 150_000)
                        .mapToObj(i -> new Commit.Group(team("t" + (1_000_000 + i)), null, true))
                        .toList(),
                List.of(),
                List.of());

        FaultySockets.beforeNextReply(() -> {
            String isWriting = "SELECT count(*) > 0 FROM pg_stat_activity WHERE wait_event = 'ClientWrite'";
            await().atMost(patience).until(() -> cluster.primary().query(isWriting), "t"::equals);
            save(other, player("t1000000", 1, "Other", 0));
        });

        assertThat(send(stopping, wide)).isInstanceOf(Outcome.Unknown.class);
        assertThat(all(other, PLAYER)).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void aRolesTransactionSettingsBreakNoReadAndNoCommit(Route route) throws Exception {
        open(settings());
        PgSession person = begin("SELECT 1");
        for (String setting : List.of(
                "default_transaction_isolation = serializable",
                "default_transaction_read_only = on",
                "statement_timeout = '400ms'",
                "lock_timeout = '1ms'",
                "idle_in_transaction_session_timeout = '1s'")) {
            cluster.primary().execute("ALTER ROLE kindred IN DATABASE " + database + " SET " + setting);
        }
        cluster.awaitReplay();
        Engine engine = open(
                route,
                settings(url(route)).withReplicas(List.of(cluster.standby(0).url(database))));

        save(engine, ANN);
        Read own = Read.eventual(LONG, save(engine, ANN, BOB).position());
        await().until(() -> PostgresReplicaTest.source(engine, own) == Origin.Source.REPLICA);

        person.execute("LOCK kindred_player");
        var read = inBackground(() -> find(engine, ANN));
        cluster.primary().await("SELECT count(*) > 0 FROM pg_locks WHERE waitstart < now() - interval '500ms'");
        person.execute("COMMIT");
        assertThat(read.get()).contains(ANN);
    }

    @ParameterizedTest
    @EnumSource
    void aReadOnlyPrimaryServesReadsAndIsNoOutage(Route route) {
        save(open(settings()), ANN);
        cluster.primary().set("default_transaction_read_only", "on");
        try {
            cluster.primary().await("SELECT current_setting('default_transaction_read_only')::boolean");
            Engine engine = open(route, settings(url(route)));

            assertThat(((Outcome.Failed) send(engine, put(BOB))).cause())
                    .isInstanceOf(TransientDataAccessResourceException.class)
                    .hasMessageContaining("takes no writes");
            assertThat(find(engine, ANN)).contains(ANN);
            assertThat(engine.status().available()).isTrue();
        } finally {
            cluster.primary().set("default_transaction_read_only", "off");
            cluster.primary().await("SELECT NOT current_setting('default_transaction_read_only')::boolean");
        }
    }

    @Test
    void instancesStartOneAfterAnotherBehindPgBouncer() {
        String url = url(Route.PGBOUNCER);
        for (Route route : List.of(Route.PGBOUNCER, Route.PGBOUNCER, Route.BORROWED, Route.BORROWED)) {
            Engine engine = open(route, settings(url));
            for (int i = 0; i < 8; i++) {
                engine.prepare(List.of(PLAYER), SchemaMode.VALIDATE);
                save(engine, ANN);
                assertThat(find(engine, ANN)).contains(ANN);
            }
        }
    }

    @Test
    void aFullPoolerIsNoOutageAndItsCallsWaitTheirTurn() throws Exception {
        String url = url(Route.PGBOUNCER);
        Engine engine = open(settings(url).withTimeouts(SHORT, LONG, LONG));
        List<Connection> others = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            others.add(closing(DriverManager.getConnection(url, cluster.username(), cluster.password())));
            new PgSession(others.get(i), false).execute("BEGIN");
        }
        List<CompletableFuture<Outcome>> commits = List.of(ANN, BOB).stream()
                .map(player -> inBackground(() -> send(engine, put(player))))
                .toList();

        for (int round = 0; round < 4; round++) {
            assertThat(engine.status().available()).isTrue();
        }
        new PgSession(others.get(0), false).execute("COMMIT");

        assertThat(commits).extracting(CompletableFuture::join).hasOnlyElementsOfType(Outcome.Committed.class);
    }

    @Test
    void aPoolerWhosePrimaryIsDownIsAnOutage() {
        Engine engine = open(settings(url(Route.PGBOUNCER)).withTimeouts(SHORT, LONG, LONG));
        cluster.primary().stop();
        try {
            await().during(Duration.ofSeconds(1)).until(() -> !engine.status().available());
        } finally {
            cluster.primary().start();
        }
    }

    @Test
    void aFullPoolIsNoOutage() throws SQLException {
        Engine engine = open(settings().withPoolSize(1).withTimeouts(Duration.ofSeconds(1), LONG, LONG));
        PgSession person = begin("LOCK kindred_player");
        CompletableFuture<List<Document>> holder = inBackground(() -> all(engine, PLAYER));
        awaitBlocked(1);

        assertThatThrownBy(() -> version(engine, "a")).isInstanceOf(TransientDataAccessResourceException.class);
        assertThat(engine.status().available()).isTrue();

        person.execute("COMMIT");
        assertThat(holder.join()).isEmpty();
    }

    @Test
    void aRoutingDataSourceIsRefusedHoweverItIsWrapped() {
        AbstractRoutingDataSource routing = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return "tenant";
            }
        };
        routing.setTargetDataSources(Map.of("tenant", pool(url(Route.DIRECT), 2)));
        routing.afterPropertiesSet();
        DataSource advised = (DataSource) new ProxyFactory(routing).getProxy();
        HikariDataSource pooled = closing(new HikariDataSource());
        pooled.setDataSource(routing);

        for (DataSource source : List.of(
                routing, advised, pooled, new LazyConnectionDataSourceProxy(new DelegatingDataSource(advised)))) {
            assertThatThrownBy(() -> PostgresEngine.open(source)).hasMessageContaining("data source that routes");
        }
    }

    @Test
    void aDataSourceThatTurnsToAnotherDatabaseGetsNoWrite() {
        String elsewhere = cluster.primary().url(cluster.createDatabase());
        Engine other = open(settings(elsewhere));
        DriverManagerDataSource source =
                new DriverManagerDataSource(url(Route.DIRECT), cluster.username(), cluster.password());
        Engine engine = closing(PostgresEngine.open(source));

        source.setUrl(elsewhere);

        assertThat(((Outcome.Failed) send(engine, put(ANN))).cause()).hasMessageContaining("data source that routes");
        assertThat(find(other, ANN)).isEmpty();
    }
}
