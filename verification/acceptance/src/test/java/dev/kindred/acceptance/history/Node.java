package dev.kindred.acceptance.history;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/** A process of the {@link Deployment}. It answers each {@link Request} on its input, and ends when that does. */
final class Node {

    private final ShiftedClock clock = new ShiftedClock();

    /** Null in a process that shares no cache. */
    private final CacheMember member;

    private final Application application;

    /** @param settings none for a member of the cache cluster that is no application */
    private Node(String[] settings) {
        String cluster = System.getProperty("cluster");
        member = cluster == null
                ? null
                : new CacheMember(
                        cluster,
                        Integer.getInteger("port"),
                        List.of(System.getProperty("ports").split(",", -1)));
        application = settings.length == 0
                ? null
                : Application.start(member == null ? null : member.hazelcast(), clock, settings);
    }

    public static void main(String[] settings) {
        PrintStream replies = System.out;
        System.setOut(System.err);
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {
            LoggerFactory.getLogger(Node.class).error("Thread {} died.", thread.getName(), e);
            Runtime.getRuntime().halt(1);
        });
        ExecutorService threads = Executors.newFixedThreadPool(24);
        CompletableFuture<Node> node = CompletableFuture.supplyAsync(() -> new Node(settings), threads);
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                .lines()
                .map(line -> JsonMapper.shared().readValue(line, Request.class))
                .forEach(request -> threads.execute(() -> replies.println(
                        JsonMapper.shared().writeValueAsString(node.join().answer(request)))));
        Runtime.getRuntime().halt(0);
    }

    private Reply answer(Request request) {
        return switch (request.command()) {
            case RUN -> application.run(request.op(), request.token());
            case COUNT_MEMBERS -> done(request, member == null ? 0 : member.clusterSize());
            case FIND_MASTER -> done(request, member.masterPort());
            case CUT_OFF -> {
                member.cutOff(request.argument());
                yield done(request, member.clusterSize());
            }
            case SHIFT_CLOCK -> {
                clock.seconds = request.argument();
                yield done(request);
            }
            case MEASURE -> {
                ManagementFactory.getMemoryMXBean().gc();
                yield done(
                        request,
                        ManagementFactory.getMemoryPoolMXBeans().stream()
                                .filter(pool -> pool.getType() == MemoryType.HEAP)
                                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                                .sum(),
                        ManagementFactory.getThreadMXBean().getThreadCount());
            }
        };
    }

    private static Reply done(Request request, long... values) {
        return new Reply(request.id(), Reply.Outcome.DONE, new long[][] {values}, "", "");
    }

    private static final class ShiftedClock extends Clock {

        volatile long seconds = Long.getLong("shift");

        @Override
        public Instant instant() {
            return Instant.now().plusSeconds(seconds);
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return Clock.offset(Clock.system(zone), Duration.ofSeconds(seconds));
        }
    }
}
