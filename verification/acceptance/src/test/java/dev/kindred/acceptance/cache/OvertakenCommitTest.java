package dev.kindred.acceptance.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kindred.Consistency;
import dev.kindred.Key;
import dev.kindred.acceptance.cache.League.Player;
import dev.kindred.acceptance.cache.League.Team;
import dev.kindred.consistency.ConsistencyContext;
import dev.kindred.servers.PostgresCluster;
import dev.kindred.sql.PostgresEngine;
import dev.kindred.sql.PostgresSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** PostgreSQL gives the log's position after a commit has ended, and by then another instance may have written the same group. */
@Timeout(120)
class OvertakenCommitTest {

    /** Shadows the function that tells the position, so that the statement after a commit waits for a lock. */
    private static final String WAITING_POSITION = """
            CREATE SCHEMA slow;
            CREATE FUNCTION slow.pg_current_wal_flush_lsn() RETURNS pg_lsn LANGUAGE plpgsql AS $$
            BEGIN
                IF current_query() LIKE 'SELECT pg_current_wal_flush_lsn()%' THEN
                    PERFORM pg_advisory_xact_lock_shared(7);
                END IF;
                RETURN pg_catalog.pg_current_wal_flush_lsn();
            END $$""";

    private static final Key<Team> TEAM = Key.of(Team.class, "red");
    private static final Key<Player> ANN = TEAM.child(Player.class, "ann");

    @Test
    void theLaterWriterSeesItsWriteOnTheEarlierWritersInstance() throws SQLException {
        try (PostgresCluster postgres = PostgresCluster.start(1);
                ConsistencyContext.Scope caller = ConsistencyContext.open(null)) {
            String database = postgres.createDatabase();
            try (Connection connection = postgres.connect(database);
                    Statement sql = connection.createStatement();
                    Instance quick = instance(postgres, database, "public")) {
                sql.execute(WAITING_POSITION);
                try (Instance slow = instance(postgres, database, "public,slow,pg_catalog")) {
                    quick.players().save(ann(1));
                    assertThat(slow.players().findById(ANN)).contains(ann(1));
                    assertThat(slow.players().findByTeam(TEAM)).containsExactly(ann(1));

                    sql.execute("SELECT pg_advisory_lock(7)");
                    CompletableFuture<Player> earlier =
                            Hold.elsewhere(() -> slow.players().save(ann(2)));
                    await().until(() ->
                            quick.players().findById(ANN).orElseThrow().score() == 2);
                    quick.players().save(ann(3));
                    assertThat(earlier).isNotDone();
                    sql.execute("SELECT pg_advisory_unlock(7)");
                    earlier.join();

                    assertThat(slow.players().with(Consistency.EVENTUAL).findById(ANN))
                            .contains(ann(3));
                    assertThat(slow.players().findByTeam(TEAM, Consistency.EVENTUAL))
                            .containsExactly(ann(3));
                }
            }
        }
    }

    private static Player ann(int score) {
        return new Player("ann", TEAM, score);
    }

    /** Without Hazelcast, so that no announcement tells one instance of the other's commit. */
    private static Instance instance(PostgresCluster postgres, String database, String searchPath) {
        PostgresSettings settings = PostgresSettings.of(
                        postgres.primary().url(database) + "?currentSchema=" + searchPath,
                        postgres.username(),
                        postgres.password())
                .withReplicas(List.of(postgres.standby(0).url(database)));
        return Instance.start(PostgresEngine.open(settings), null, "kindred.consistency.max-staleness=1h");
    }
}
