package dev.kindred.acceptance.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.HazelcastInstance;
import dev.kindred.acceptance.cache.League.Prices;
import dev.kindred.acceptance.cache.League.Team;
import dev.kindred.cache.CasCache;
import dev.kindred.cache.CasCacheManager;
import dev.kindred.cache.KindredCache;
import dev.kindred.engine.Engine;
import dev.kindred.servers.PostgresCluster;
import dev.kindred.sql.PostgresEngine;
import dev.kindred.sql.PostgresSettings;
import dev.kindred.template.KindredTemplate;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One instance holds a member and the other a client. */
class HazelcastCasCacheTest extends CasCacheContract {

    private PostgresCluster postgres;
    private Members members;
    private HazelcastInstance client;

    @BeforeAll
    void start() {
        postgres = PostgresCluster.start(0);
        String database = postgres.createDatabase();
        members = new Members(2);
        client = members.newClient();
        one = Instance.start(open(database), members.get(0), clock);
        two = Instance.start(open(database), client, clock);
    }

    @AfterAll
    void stop() {
        one.close();
        two.close();
        client.shutdown();
        members.close();
        postgres.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"PT30M", "PT1H", "P2D"})
    void hazelcastItselfExpiresAnEntryThatASwapWroteButNotEarly(Duration life) {
        CasCache cache = one.bean(CasCacheManager.class).getCache("expiry");
        cache.set("k", 1, Duration.ofMinutes(1));
        cache.touch("k", life);

        var map = client.<String, Object>getMap("kindred.values");
        assertThat(map.keySet().stream().filter(key -> key.contains(":expiry:")))
                .singleElement()
                .satisfies(key -> assertThat(
                                Duration.ofMillis(map.getEntryView(key).getTtl()))
                        .isBetween(life, life.plusHours(1)));
    }

    @Test
    void casDoesNotFetchAgainWhatGetsJustFetched() {
        CasCache cache = two.bean(CasCacheManager.class).getCache("counts");
        Duration life = Duration.ofMinutes(5);
        cache.set("k", 0, life);
        long before = fetches();

        for (int i = 0; i < 100; i++) {
            CasCache.Tokened<Integer> read = cache.gets("k", Integer.class).orElseThrow();
            assertThat(cache.cas("k", read.token(), read.value() + 1, life)).isEqualTo(CasCache.Result.STORED);
        }

        // A garbage collection between the two costs one more.
        assertThat(fetches() - before).isBetween(100L, 110L);
    }

    private long fetches() {
        return Stream.of(members.get(0), members.get(1))
                .mapToLong(member ->
                        member.getMap("kindred.values").getLocalMapStats().getGetOperationCount())
                .sum();
    }

    @Test
    void anotherStoreOnTheClusterSharesNothingAndLosesOnlySpeedWithIt() {
        HazelcastInstance own = members.newClient();
        try (Instance stranger = Instance.start(open(postgres.createDatabase()), own, clock)) {
            Prices prices = stranger.bean(Prices.class);
            one.bean(Prices.class).put("tea", 1);
            assertThat(prices.load("tea", () -> 2)).isEqualTo(2);

            own.shutdown();

            for (int score = 0; score < 10; score++) {
                Team saved = stranger.teams().save(new Team("owls", score));
                assertThat(stranger.teams().findById("owls")).contains(saved);
                prices.evict("tea");
                assertThat(prices.load("tea", () -> saved)).isEqualTo(saved);
            }
            assertThat(stranger.bean(KindredTemplate.class).cache().sharing())
                    .isEqualTo(KindredCache.Sharing.UNAVAILABLE);
        }
    }

    private Engine open(String database) {
        return PostgresEngine.open(
                PostgresSettings.of(postgres.primary().url(database), postgres.username(), postgres.password()));
    }
}
