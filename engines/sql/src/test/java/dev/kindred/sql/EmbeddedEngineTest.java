package dev.kindred.sql;

import static dev.kindred.sql.Fixtures.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.engine.Answer;
import dev.kindred.engine.Commit;
import dev.kindred.engine.Document;
import dev.kindred.engine.Engine;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.Order;
import dev.kindred.engine.Outcome;
import dev.kindred.engine.Read;
import dev.kindred.engine.SchemaMode;
import dev.kindred.engine.Select;
import dev.kindred.engine.Write;
import dev.kindred.servers.ChildJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.dao.DataAccessException;

class EmbeddedEngineTest {

    private static final Document LEFT = player("a", 1, "left", 0);
    private static final Document RIGHT = player("b", 1, "right", 0);

    @TempDir
    Path folder;

    /** Raises two counters in one commit for ever, and prints each acknowledged value. */
    static final class Counter {

        private Counter() {}

        public static void main(String[] arguments) {
            Engine engine = open(Path.of(arguments[0]));
            while (true) {
                System.out.println("counted " + increment(engine));
            }
        }
    }

    private static Engine open(Path folder) {
        Engine engine = EmbeddedEngine.open(folder);
        engine.prepare(List.of(PLAYER), SchemaMode.UPDATE);
        return engine;
    }

    private static long increment(Engine engine) {
        while (true) {
            Answer<Optional<Document>> read =
                    engine.lookup(List.of(LEFT.address()), Read.SNAPSHOT).get(0);
            long next = (Long) read.value().orElse(LEFT).get("score") + 1;
            Commit commit = new Commit(
                    commitId(),
                    List.of(new Commit.Group(team("a"), read.version(), true), new Commit.Group(team("b"), null, true)),
                    List.of(new Write.Put(player("a", 1, "left", next)), new Write.Put(player("b", 1, "right", next))),
                    List.of());
            Outcome outcome = send(engine, commit);
            if (outcome instanceof Outcome.Committed) {
                return next;
            }
            assertThat(outcome).isInstanceOf(Outcome.Conflict.class);
        }
    }

    private Process startCounter() throws IOException {
        return ChildJvm.of(List.of("-Dorg.sqlite.tmpdir=" + folder), Counter.class, List.of(folder.toString()))
                .redirectErrorStream(true)
                .start();
    }

    @Test
    void twoProcessesShareAFolderAndAKillLosesNothingAcknowledged() throws Exception {
        List<Long> acknowledged = new ArrayList<>();
        Process other = startCounter();
        try (Engine engine = open(folder);
                BufferedReader output =
                        new BufferedReader(new InputStreamReader(other.getInputStream(), StandardCharsets.UTF_8))) {
            output.lines()
                    .filter(line -> line.matches("counted \\d+"))
                    .limit(200)
                    .forEach(line -> {
                        acknowledged.add(Long.valueOf(line.substring("counted ".length())));
                        acknowledged.add(increment(engine));
                    });
        } finally {
            other.destroyForcibly().waitFor();
        }

        try (Engine engine = open(folder)) {
            long stored = (Long) find(engine, LEFT).orElseThrow().get("score");
            assertThat(acknowledged).hasSize(400).doesNotHaveDuplicates().allMatch(value -> value <= stored);
            assertThat(find(engine, RIGHT).orElseThrow().get("score")).isEqualTo(stored);
            assertThat(version(engine, "a").counter()).isEqualTo(stored);
        }
    }

    @Test
    void closingRollsAnIndexBuildBackInPlaceOfWaitingForIt() throws Exception {
        KindSchema indexed = PLAYER.withIndexes(IntStream.range(0, 16)
                .mapToObj(bits -> new IndexSchema(
                        List.of(
                                new Order(FieldPath.of(NAME), (bits & 1) > 0),
                                new Order(FieldPath.of(SCORE), (bits & 2) > 0)),
                        (bits & 4) > 0,
                        (bits & 8) > 0,
                        List.of()))
                .toList());
        Engine engine = open(folder);
        save(
                engine,
                IntStream.rangeClosed(1, 100_000)
                        .mapToObj(id -> player("a", id, "p" + id, id))
                        .toArray(Document[]::new));
        FutureTask<Boolean> build = new FutureTask<>(() -> engine.prepare(List.of(indexed), SchemaMode.UPDATE), true);
        Thread builder = new Thread(build);
        builder.start();
        while (!build.isDone() && !Arrays.toString(builder.getStackTrace()).contains("SqliteConnection.script")) {
            Thread.sleep(1);
        }

        engine.close();

        assertThatThrownBy(build::get).hasCauseInstanceOf(DataAccessException.class);
        try (Engine next = open(folder)) {
            assertThat(next.unbuiltIndexes(indexed, SchemaMode.UPDATE)).hasSize(16);
            assertThat(next.count(Select.all(PLAYER, null), Read.STRONG).value())
                    .isEqualTo(100_000);
        }
    }

    @Test
    void severalEnginesCreateOneStoreAtOnce() throws Exception {
        Set<String> ids = ConcurrentHashMap.newKeySet();

        Together.run(6, i -> {
            try (Engine engine = open(folder)) {
                ids.add(engine.status().storeId());
                increment(engine);
            }
        });

        assertThat(ids).hasSize(1);
    }

    @Test
    void readersNeverSeeHalfACommit() throws Exception {
        try (Engine engine = open(folder)) {
            increment(engine);
            Together.run(12, thread -> {
                for (int i = 0; i < 100; i++) {
                    if (thread == 0) {
                        increment(engine);
                    }
                    Answer<List<Document>> group = engine.query(Select.all(PLAYER, team("a")), Read.SNAPSHOT);
                    assertThat(group.value().get(0).get("score"))
                            .isEqualTo(group.requiredVersion().counter());
                    assertThat(all(engine, PLAYER).stream()
                                    .map(player -> player.get("score"))
                                    .distinct())
                            .hasSize(1);
                }
            });
        }
    }

    @Test
    void aFullDiskFailsTheCommitAndTheStoreWorksOnceThereIsRoom() throws SQLException {
        Path file = folder.resolve(EmbeddedEngine.FILE_NAME);
        try (Engine engine = open(folder);
                SqliteConnection connection = new SqliteConnection(file)) {
            SqliteWriter writer = new SqliteWriter(
                    connection, ((SqlEngine) engine)::table, ((SqlEngine) engine)::lookups, new SqliteErrors(file));
            List<Commit> commits = List.of(put(LEFT), put(player("b", 1, "x".repeat(500_000), 0)));
            connection.script("PRAGMA max_page_count = 20");

            assertThat(writer.commit(commits))
                    .allSatisfy(outcome ->
                            assertThat(((Outcome.Failed) outcome).cause()).hasMessageContaining("is full"));
            assertThat(all(engine, PLAYER)).isEmpty();

            connection.script("PRAGMA max_page_count = 100000");
            assertThat(writer.commit(commits)).hasOnlyElementsOfType(Outcome.Committed.class);
        }
    }

    @Test
    void aFolderMayHaveAnyName() {
        Path odd = folder.resolve("a b?mode=memory#%20&x");
        try (Engine engine = open(odd)) {
            save(engine, LEFT);
        }

        assertThat(odd.resolve(EmbeddedEngine.FILE_NAME)).isNotEmptyFile();
        try (Engine engine = open(odd)) {
            assertThat(find(engine, LEFT)).contains(LEFT);
        }
    }

    @Test
    void aFileThatIsNoDatabaseIsRefusedAndLeftAlone() throws IOException {
        String text = "Somebody's notes. ".repeat(100);
        Path file = Files.writeString(folder.resolve(EmbeddedEngine.FILE_NAME), text);

        assertThatThrownBy(() -> EmbeddedEngine.open(folder)).hasMessageContaining("is not a database");
        assertThatThrownBy(() -> EmbeddedEngine.open(file)).hasMessageContaining("kindred.embedded.path");
        assertThat(file).hasContent(text);
    }

    @Test
    void aHandEditCannotPutAValueOfTheWrongTypeInAColumn() throws SQLException {
        try (Engine engine = open(folder);
                SqliteConnection byHand = new SqliteConnection(folder.resolve(EmbeddedEngine.FILE_NAME))) {
            save(engine, LEFT);

            assertThatThrownBy(() -> byHand.script("UPDATE kindred_player SET score = 'high'"))
                    .hasMessageContaining("CHECK");
            assertThat(find(engine, LEFT)).contains(LEFT);
        }
    }
}
