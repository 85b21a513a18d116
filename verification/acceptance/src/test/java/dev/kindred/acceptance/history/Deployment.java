package dev.kindred.acceptance.history;

import dev.kindred.servers.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.springframework.util.Assert;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.StringUtils;

/** Application processes on one database. Each is a member of a cache cluster, which has one more of its own. */
final class Deployment implements AutoCloseable {

    /** The default of {@code kindred.consistency.max-staleness}. */
    static final Duration MAX_STALENESS = Duration.ofSeconds(5);

    private static final Duration POLL = Duration.ofMillis(100);
    private static final int POLLS = 3000;

    private final Database database = new Database();
    private final List<NodeProcess> members = new ArrayList<>();

    /** @param logs a folder for the log of each process, which is emptied first */
    Deployment(Path logs, int applications, String... more) throws IOException {
        FileSystemUtils.deleteRecursively(logs);
        Files.createDirectories(logs);
        List<Integer> ports = Ports.free(applications + 1);
        List<String> options = List.of(
                "-Xmx400m",
                // Each kill costs a start, of which verifying classes is a good part.
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-Dcluster=" + UUID.randomUUID(),
                "-Dports=" + StringUtils.collectionToCommaDelimitedString(ports));
        List<String> settings =
                Stream.concat(database.settings().stream(), Stream.of(more)).toList();
        for (int i = 0; i <= applications; i++) {
            members.add(new NodeProcess(
                    logs.resolve("process" + i + ".log").toAbsolutePath(),
                    ports.get(i),
                    options,
                    i == 0 ? List.of() : settings));
        }
    }

    void start() {
        cacheMember().start();
        together(
                applications().stream().<Runnable>map(process -> process::start).toList());
        awaitWholeCache();
    }

    /** Whether a process is dead, or on its way up. */
    boolean isStarting() {
        return !members.stream().allMatch(NodeProcess::isReady);
    }

    Database database() {
        return database;
    }

    List<NodeProcess> applications() {
        return members.subList(1, members.size());
    }

    /** The member that is no application. */
    NodeProcess cacheMember() {
        return members.get(0);
    }

    /**
     * Parts one member from the others, until Hazelcast merges them again. It is never the master: that would remove the others one by
     * one and tell the rest each time, which no split network lets it do, and the last one may then never merge.
     */
    void splitCache(NodeProcess wanted) {
        NodeProcess lone = wanted.ask(Request.Command.FIND_MASTER, 0)[0] == wanted.port() ? cacheMember() : wanted;
        await("the cache cluster to split", () -> {
            boolean alone = lone.ask(Request.Command.CUT_OFF, lone.port())[0] == 1;
            members.forEach(member -> member.ask(Request.Command.CUT_OFF, lone.port()));
            return alone;
        });
    }

    void awaitWholeCache() {
        await(
                "the cache cluster to be whole",
                () -> members.stream()
                        .allMatch(member -> member.ask(Request.Command.COUNT_MEMBERS, 0)[0] == members.size()));
    }

    /** Waits until each application has acknowledged a further write. */
    void awaitWrites() {
        awaitWrites(applications());
    }

    static void awaitWrites(List<NodeProcess> applications) {
        for (NodeProcess application : applications) {
            long before = application.writes();
            await("a write on each application", () -> application.writes() > before);
        }
    }

    /** Its patience is counted in polls, so that a busy or suspended machine does not fail a run. */
    static void await(String what, BooleanSupplier condition) {
        for (int polls = 0; !condition.getAsBoolean(); polls++) {
            Assert.state(polls < POLLS, () -> "Waited in vain for " + what + ".");
            sleep(POLL);
        }
    }

    static void sleep(Duration time) {
        new CompletableFuture<Boolean>()
                .completeOnTimeout(true, time.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }

    static CompletableFuture<Void> inBackground(Runnable task) {
        return CompletableFuture.runAsync(task, work -> new Thread(work).start());
    }

    static void together(List<Runnable> tasks) {
        CompletableFuture.allOf(tasks.stream().map(Deployment::inBackground).toArray(CompletableFuture<?>[]::new))
                .join();
    }

    @Override
    public void close() {
        members.forEach(NodeProcess::kill);
        database.close();
    }
}
