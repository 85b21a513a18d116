package dev.kindred.sql;

import static dev.kindred.sql.Fixtures.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Key;
import dev.kindred.engine.Commit;
import dev.kindred.engine.Document;
import dev.kindred.engine.Engine;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.Outcome;
import dev.kindred.engine.Read;
import dev.kindred.engine.Write;
import dev.kindred.servers.PostgresCluster;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small commits that expect a version of each of three groups. A number's bits say which of the groups are written. */
class PostgresSeveralGroupsTest extends PostgresFixture {

    @AutoClose
    static final PostgresCluster CLUSTER = PostgresCluster.start(0);

    private static final List<String> TEAMS = List.of("a", "b", "c");

    private final Engine engine =
            open(settings().withTimeouts(Duration.ofSeconds(3), Duration.ofSeconds(60), Duration.ofSeconds(60)));

    PostgresSeveralGroupsTest() {
        super(CLUSTER);
        TEAMS.forEach(team -> save(engine, player(team, 1, "old", 0)));
    }

    @Test
    void theWrittenGroupsAreRaisedAndLoggedAndTheOthersStand() {
        for (int written = 1; written < 8; written++) {
            Commit commit = writing(written, "name " + written);

            Outcome outcome = send(engine, commit);

            Map<Key<?>, GroupVersion> raised = new HashMap<>();
            for (Commit.Group group : commit.groups()) {
                var now = engine.versions(
                                List.of(group.root()), Read.SNAPSHOT.knowing(Map.of(group.root(), group.expected())))
                        .get(0);
                if (group.raised()) {
                    raised.put(group.root(), now.value());
                    assertThat(now.value())
                            .isEqualTo(new GroupVersion(group.expected().counter() + 1, commit.id()));
                    assertThat(now.changes().between(group.root(), group.expected(), now.value()))
                            .containsExactly(commit.writesByGroup()
                                    .get(group.root())
                                    .get(0)
                                    .key());
                } else {
                    assertThat(now.value()).isEqualTo(group.expected());
                }
            }
            assertThat(((Outcome.Committed) outcome).versions()).isEqualTo(raised);
            assertThat(all(engine, PLAYER))
                    .containsAll(commit.writes().stream().map(Write::document).toList());
        }
    }

    @Test
    void oneGroupThatHasMovedStopsEveryWrite() {
        for (int written = 1; written < 8; written++) {
            for (String moved : TEAMS) {
                Commit commit = writing(written, "new");
                save(engine, player(moved, 1, "old", 0));
                List<GroupVersion> before = versions();

                assertThat(send(engine, commit)).isInstanceOf(Outcome.Conflict.class);

                assertThat(versions()).isEqualTo(before);
                assertThat(all(engine, PLAYER))
                        .extracting(row -> row.get("name"))
                        .containsOnly("old");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0b001, 0b100, 0b111})
    void aGroupThatMovesWhileTheCommitWaitsForItIsAConflict(int written) throws Exception {
        for (String moved : TEAMS) {
            Commit commit = writing(written, "new");
            PgSession person =
                    begin("UPDATE kindred_player SET score = score + 1 WHERE _group = 'Team''" + moved + "'");
            CompletableFuture<Outcome> waiting = inBackground(() -> send(engine, commit));
            awaitBlocked(1);

            person.execute("COMMIT");

            assertThat(waiting.get()).isInstanceOf(Outcome.Conflict.class);
            assertThat(all(engine, PLAYER)).extracting(row -> row.get("name")).containsOnly("old");
        }
    }

    @Test
    void groupsThatAreOnlyCheckedStayLockedUntilTheEnd() throws Exception {
        PgSession person = begin("SELECT FROM kindred_player WHERE _group = 'Team''b' FOR UPDATE");
        CompletableFuture<Outcome> waiting = inBackground(() -> send(engine, writing(0b010, "new")));
        awaitBlocked(1);

        assertThat(freeGroups(person)).isZero();

        person.execute("COMMIT");
        assertThat(waiting.get()).isInstanceOf(Outcome.Committed.class);
        assertThat(freeGroups(person)).isEqualTo(3);
    }

    @Test
    void aTriggerMayEditAnotherRowOfEachGroup() throws SQLException {
        TEAMS.forEach(team -> save(engine, player(team, 2, "total", 0)));
        edit("""
                CREATE FUNCTION tally() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    UPDATE kindred_player SET score = score + 1 WHERE _group = NEW._group AND name = 'total';
                    RETURN NEW;
                END $$;
                CREATE TRIGGER tally BEFORE UPDATE ON kindred_player FOR EACH ROW WHEN (NEW.name = 'new')
                    EXECUTE FUNCTION tally()""");

        assertThat(send(engine, writing(0b111, "new"))).isInstanceOf(Outcome.Committed.class);

        assertThat(all(engine, PLAYER)).contains(player("a", 2, "total", 1), player("c", 2, "total", 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b"})
    void deletesFreeTheirValuesBeforeUpdatesAndUpdatesBeforeInserts(String other) throws SQLException {
        Document deleted = player("a", 2, "x", 0);
        Document before = player(other, 3, "y", 0);
        save(engine, deleted, before);
        edit("CREATE UNIQUE INDEX ON kindred_player (name) WHERE name <> 'old'");
        Document updated = player(other, 3, "x", 0);
        Document inserted = player(other, 4, "y", 0);

        Outcome outcome = send(
                engine,
                new Commit(
                        commitId(),
                        writing(0b011, "unused").groups().subList(0, other.equals("a") ? 1 : 2),
                        List.of(
                                new Write.Delete(deleted.address()),
                                new Write.Put(updated, before, null),
                                new Write.Insert(inserted)),
                        List.of()));

        assertThat(outcome).isInstanceOf(Outcome.Committed.class);
        assertThat(all(engine, PLAYER)).contains(updated, inserted).doesNotContain(deleted);
    }

    private static long freeGroups(PgSession person) throws SQLException {
        return (Long) person.value("SELECT count(*) FROM (SELECT FROM " + Names.GROUPS
                + " WHERE _group LIKE 'Team%' FOR NO KEY UPDATE SKIP LOCKED) free");
    }

    private List<GroupVersion> versions() {
        return TEAMS.stream().map(team -> version(engine, team)).toList();
    }

    private Commit writing(int written, String name) {
        List<Commit.Group> groups = new ArrayList<>();
        List<Write> writes = new ArrayList<>();
        for (int i = 0; i < TEAMS.size(); i++) {
            boolean raised = (written >> i & 1) == 1;
            groups.add(new Commit.Group(team(TEAMS.get(i)), version(engine, TEAMS.get(i)), raised));
            if (raised) {
                writes.add(new Write.Put(player(TEAMS.get(i), 1, name, 0)));
            }
        }
        return new Commit(commitId(), groups, writes, List.of());
    }
}
