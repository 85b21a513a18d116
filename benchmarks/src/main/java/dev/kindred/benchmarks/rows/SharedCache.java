package dev.kindred.benchmarks.rows;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.client.config.RoutingMode;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import dev.kindred.benchmarks.harness.Contender;
import dev.kindred.benchmarks.harness.Result;
import dev.kindred.cache.CacheSettings;
import dev.kindred.cache.CasCache;
import dev.kindred.cache.HazelcastSharing;
import dev.kindred.engine.Engine;
import dev.kindred.servers.HazelcastMembers;
import dev.kindred.servers.TcpProxy;
import dev.kindred.sql.EmbeddedEngine;
import dev.kindred.template.KindredTemplate;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.springframework.util.Assert;

/** A {@link CasCache} against a bare map of the same Hazelcast member or client, which has no timeout. */
final class SharedCache implements AutoCloseable {

    private static final int KEYS = 1000;
    private static final Duration HOUR = Duration.ofHours(1);

    private final HazelcastInstance member =
            Hazelcast.newHazelcastInstance(HazelcastMembers.config("benchmarks", 0, List.of()));
    private final ExecutorService workers;
    private final TcpProxy proxy =
            TcpProxy.to(member.getCluster().getLocalMember().getAddress().getPort());
    private final HazelcastInstance hazelcast;
    private final List<Integer> threads;
    private final Lab lab;
    private final Engine engine;
    private final KindredTemplate template;

    private SharedCache(Lab lab, boolean far) {
        this.lab = lab;
        // Each is the faster pool in its place.
        workers = far ? Executors.newCachedThreadPool() : Executors.newFixedThreadPool(16);
        proxy.delayOverlapping(Duration.ofMillis(1));
        hazelcast = far ? clientThrough(proxy) : member;
        threads = far ? List.of(1, 32, 200) : Trials.THREADS;
        engine = EmbeddedEngine.open(lab.work.resolve(far ? "shared-cache-far" : "shared-cache"));
        // A pause of the whole JVM must not turn into a miss, which would be quicker than a hit.
        template = KindredTemplate.builder(engine)
                .cache(CacheSettings.DEFAULTS.withTimeout(Duration.ofSeconds(10)))
                .sharedThrough(HazelcastSharing.of(hazelcast))
                .build();
    }

    /** On a member in this process. */
    static SharedCache near(Lab lab) {
        return lab.once("near cache", SharedCache.class, () -> new SharedCache(lab, false));
    }

    /** On a client whose member is a millisecond away. */
    static SharedCache far(Lab lab) {
        return lab.once("far cache", SharedCache.class, () -> new SharedCache(lab, true));
    }

    List<Result> hit(String row) {
        CasCache cache = template.cache().manager().getCache("texts");
        IMap<String, String> map = hazelcast.getMap("texts");
        for (int i = 0; i < KEYS; i++) {
            String text = key(i).repeat(60);
            cache.set(key(i), text, HOUR);
            map.set(key(i), text);
        }
        List<Contender> contenders = List.of(
                Contender.kindred(random -> Objects.requireNonNull(cache.get(key(random), String.class))),
                Contender.peer("hazelcast-map", random -> map.get(key(random))),
                withTimeout(random -> map.get(key(random))));
        Trials.agree(contenders);
        return lab.rounds.measure(row, threads, contenders);
    }

    List<Result> compareAndSet(String row) {
        return counting(row, (cache, key) -> cache.increment(key, 1));
    }

    List<Result> getsAndCas(String row) {
        return counting(row, (cache, key) -> {
            while (true) {
                CasCache.Tokened<Long> seen = cache.gets(key, Long.class).orElseThrow();
                if (cache.cas(key, seen.token(), seen.value() + 1, HOUR) == CasCache.Result.STORED) {
                    return seen.value() + 1;
                }
            }
        });
    }

    private List<Result> counting(String row, BiFunction<CasCache, String, Object> addOne) {
        CasCache cache = template.cache().manager().getCache("counts");
        IMap<String, Long> map = hazelcast.getMap("counts");
        for (int i = 0; i < KEYS; i++) {
            cache.set(key(i), 0L, HOUR);
            map.set(key(i), 0L);
        }
        LongAdder acknowledged = new LongAdder();
        List<Result> results = lab.rounds.measure(
                row,
                threads,
                List.of(
                        Contender.kindred(random -> {
                            acknowledged.increment();
                            return addOne.apply(cache, key(random));
                        }),
                        Contender.peer("hazelcast-map", random -> increment(map, key(random))),
                        withTimeout(random -> increment(map, key(random)))));
        long stored = IntStream.range(0, KEYS)
                .mapToLong(i -> Objects.requireNonNull(cache.get(key(i), Long.class)))
                .sum();
        Assert.state(stored == acknowledged.sum(), "The cache lost an increment.");
        return results;
    }

    /** The floor: the peer's whole call on another thread, which is the least that a timeout needs. */
    private Contender withTimeout(LongFunction<Object> call) {
        return new Contender(
                "map-with-timeout",
                Contender.Role.REFERENCE,
                random -> {
                    try {
                        return workers.submit(() -> call.apply(random)).get(10, TimeUnit.SECONDS);
                    } catch (ExecutionException | InterruptedException | TimeoutException e) {
                        throw new IllegalStateException("The map did not answer.", e);
                    }
                },
                null);
    }

    @Override
    public void close() {
        workers.shutdownNow();
        template.close();
        engine.close();
        hazelcast.shutdown();
        proxy.close();
        member.shutdown();
    }

    private static long increment(IMap<String, Long> map, String key) {
        while (true) {
            long seen = Objects.requireNonNull(map.get(key));
            if (map.replace(key, seen, seen + 1)) {
                return seen + 1;
            }
        }
    }

    private static HazelcastInstance clientThrough(TcpProxy proxy) {
        ClientConfig config = HazelcastMembers.clientConfig("benchmarks", List.of(proxy.port()));
        // Otherwise it would learn the member's own address, and pass the proxy by.
        config.getNetworkConfig().getClusterRoutingConfig().setRoutingMode(RoutingMode.SINGLE_MEMBER);
        return HazelcastClient.newHazelcastClient(config);
    }

    private static String key(long random) {
        return "k" + random % KEYS;
    }
}
