package dev.kindred.benchmarks.harness;

import dev.kindred.benchmarks.harness.Contender.Role;
import dev.kindred.benchmarks.harness.Stopwatch.Round;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.text.ParseException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import javax.management.JMException;
import javax.management.ObjectName;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/**
 * The method. Each contender is warmed up and given its best pool size; then they take turns, a round at a time and in
 * rotating order, so that whatever else the machine does falls on all alike.
 */
public final class Rounds {

    private static final List<Integer> POOL_SIZES = List.of(2, 4, 8, 16, 32);
    private static final int USUAL_POOL_SIZE = 4;
    private static final int MANY_THREADS = 32;
    private static final int HOT_CALLS = 20_000;
    private static final int FEWEST_HEATED_PER_SECOND = 600;
    private static final Duration SLICE = Duration.ofMillis(200);

    private final Options options;
    private final Path output;

    public Rounds(Options options, Path output) {
        this.options = options;
        this.output = output;
    }

    public List<Result> measure(String row, List<Integer> usualThreads, List<Contender> all) {
        List<Contender> contenders = all.stream()
                .filter(contender -> !options.alone() || contender.role() == Role.KINDRED)
                .toList();
        List<Integer> counts = options.threadsOr(usualThreads);
        Map<Contender, Integer> pools = new HashMap<>();
        // Few threads leave the JIT compiler a share of the cores, and still take the contended paths.
        try (Stopwatch few = new Stopwatch(Math.min(4, Collections.max(counts)));
                Stopwatch many = new Stopwatch(Math.min(MANY_THREADS, Collections.max(counts)))) {
            for (Contender contender : contenders) {
                warmUp(few, contender, USUAL_POOL_SIZE, options.round().multipliedBy(3), 2, options.warmUp());
                boolean tuned = contender.pool() != null && !options.smoke() && Collections.max(counts) > 1;
                pools.put(contender, tuned ? bestPoolSize(many, contender) : USUAL_POOL_SIZE);
            }
        }
        return counts.stream()
                .map(threads -> measure(row, threads, contenders, pools))
                .toList();
    }

    private Result measure(String row, int threads, List<Contender> contenders, Map<Contender, Integer> pools) {
        // A crowd needs a while just to wake up.
        Duration length = options.round().multipliedBy(threads > MANY_THREADS ? 3 : 1);
        Map<Contender, List<Round>> rounds = new LinkedHashMap<>();
        try (Stopwatch stopwatch = new Stopwatch(threads)) {
            for (Contender contender : contenders) {
                if (threads == 1) {
                    heat(stopwatch, contender);
                }
                warmUp(
                        stopwatch,
                        contender,
                        pools.getOrDefault(contender, USUAL_POOL_SIZE),
                        options.round(),
                        3,
                        options.warmUp().dividedBy(5));
            }
            for (int turn = 0; turn < options.rounds() * contenders.size(); turn++) {
                Contender next = contenders.get((turn + turn / contenders.size()) % contenders.size());
                rounds.computeIfAbsent(next, contender -> new ArrayList<>())
                        .add(time(stopwatch, next, pools.getOrDefault(next, USUAL_POOL_SIZE), length));
            }
            profile(row, threads, stopwatch, contenders);
        }
        List<Score> scores = new ArrayList<>();
        rounds.forEach((contender, own) -> scores.add(
                Score.of(contender, own, contender.pool() == null ? "" : "pool of " + pools.get(contender))));
        return new Result(row, threads, scores);
    }

    /** With {@code --jfr}, records Kindred in a run of its own, so that the figures do not pay for it. */
    public void profile(String row, int threads, Stopwatch stopwatch, List<Contender> contenders) {
        if (!options.jfr()) {
            return;
        }
        try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(2));
            recording.start();
            contenders.stream()
                    .filter(contender -> contender.role() == Role.KINDRED)
                    .forEach(kindred ->
                            stopwatch.time(kindred.call(), options.round().multipliedBy(15)));
            recording.dump(output.resolve(row + "-" + threads + ".jfr"));
        } catch (IOException | ParseException e) {
            throw new IllegalStateException("Cannot record " + row + ".", e);
        }
    }

    /**
     * A lone caller takes other paths than a crowd, and the compiler is quiet too until those have run often enough. A call that
     * takes milliseconds is left alone, since its time is in loops or in the database.
     */
    private void heat(Stopwatch stopwatch, Contender contender) {
        long end = System.nanoTime() + options.warmUp().dividedBy(5).toNanos();
        for (long calls = 0; calls < HOT_CALLS && System.nanoTime() - end < 0; ) {
            Round round = time(stopwatch, contender, USUAL_POOL_SIZE, options.round());
            calls += round.calls();
            if (round.perSecond() < FEWEST_HEATED_PER_SECOND) {
                return;
            }
        }
    }

    /** Runs until the JIT compiler has been busy for under a tenth of the time, and has nothing left, for some slices in a row. */
    private void warmUp(
            Stopwatch stopwatch, Contender contender, int poolSize, Duration slice, int slices, Duration limit) {
        LongSupplier compiling = ManagementFactory.getCompilationMXBean()::getTotalCompilationTime;
        long end = System.nanoTime() + limit.toNanos();
        int quiet = 0;
        while (quiet < slices && System.nanoTime() - end < 0) {
            long before = compiling.getAsLong();
            time(stopwatch, contender, poolSize, slice);
            quiet = compiling.getAsLong() - before < slice.toMillis() / 10 && !isCompiling() ? quiet + 1 : 0;
        }
    }

    /** The compiler reports its time only when it ends a method, and a large one outlasts several slices. */
    private static boolean isCompiling() {
        try {
            Object queues = ManagementFactory.getPlatformMBeanServer()
                    .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "compilerQueue", null, null);
            return queues.toString().contains("::");
        } catch (JMException e) {
            throw new IllegalStateException("Cannot ask the JIT compiler for its queue.", e);
        }
    }

    private int bestPoolSize(Stopwatch stopwatch, Contender contender) {
        // Short rounds must not leave a peer's pool to chance.
        Duration trial = Collections.max(
                        List.of(options.round(), contender.role() == Role.PEER ? SLICE : Duration.ZERO))
                .dividedBy(2);
        TreeMap<Double, Integer> sizes = new TreeMap<>();
        for (int size : POOL_SIZES) {
            // Lets each connection prepare its statements first.
            time(stopwatch, contender, size, SLICE.dividedBy(8));
            sizes.put(time(stopwatch, contender, size, trial).perSecond(), size);
        }
        return sizes.lastEntry().getValue();
    }

    private static Round time(Stopwatch stopwatch, Contender contender, int poolSize, Duration length) {
        if (contender.pool() != null) {
            contender.pool().accept(poolSize);
        }
        return stopwatch.time(contender.call(), length);
    }
}
