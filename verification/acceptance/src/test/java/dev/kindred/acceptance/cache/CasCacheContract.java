package dev.kindred.acceptance.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.kindred.Key;
import dev.kindred.acceptance.SteppedClock;
import dev.kindred.acceptance.cache.League.Prices;
import dev.kindred.acceptance.cache.League.Team;
import dev.kindred.cache.CasCache;
import dev.kindred.cache.CasCache.Result;
import dev.kindred.cache.CasCache.Tokened;
import dev.kindred.cache.CasCacheManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What a {@link CasCache} promises, wherever its entries are. */
abstract class CasCacheContract extends SpringCacheContract {

    private static final Duration HOUR = Duration.ofHours(1);

    final SteppedClock clock = new SteppedClock();

    private CasCache cache;
    private CasCache other;
    private Prices prices;
    private Prices otherPrices;

    @BeforeEach
    void empty() {
        cache = one.bean(CasCacheManager.class).getCache("prices");
        other = two.bean(CasCacheManager.class).getCache("prices");
        prices = one.bean(Prices.class);
        otherPrices = two.bean(Prices.class);
        cache.clear();
    }

    @Test
    void casStoresOnlyOverTheWriteThatWasRead() {
        assertThat(cache.cas("k", 0, "a", HOUR)).isEqualTo(Result.NOT_FOUND);
        assertThat(cache.add("k", "a", HOUR)).isTrue();
        assertThat(other.add("k", "b", HOUR)).isFalse();
        Tokened<String> read = cache.gets("k", String.class).orElseThrow();

        assertThat(other.cas("k", read.token(), "b", HOUR)).isEqualTo(Result.STORED);
        assertThat(cache.cas("k", read.token(), "c", HOUR)).isEqualTo(Result.EXISTS);
        assertThat(cache.get("k", String.class)).isEqualTo("b");
        assertThat(other.delete("k")).isTrue();
        assertThat(cache.delete("k")).isFalse();
        assertThat(cache.cas("k", read.token(), "c", HOUR)).isEqualTo(Result.NOT_FOUND);
    }

    @Test
    void aValueThatCameBackStillFailsTheOldToken() {
        cache.set("k", "a", HOUR);
        long token = cache.gets("k", String.class).orElseThrow().token();
        other.set("k", "b", HOUR);
        other.set("k", "a", HOUR);

        assertThat(cache.cas("k", token, "c", HOUR)).isEqualTo(Result.EXISTS);
    }

    @Test
    void casHeedsWhatHappenedSinceItsOwnGets() {
        assertThat(casAfter(() -> {})).isEqualTo(Result.STORED);
        assertThat(casAfter(() -> other.touch("k", HOUR))).isEqualTo(Result.STORED);
        assertThat(casAfter(() -> other.touch("k", HOUR.multipliedBy(2)))).isEqualTo(Result.STORED);
        assertThat(casAfter(() -> other.set("k", "b", HOUR))).isEqualTo(Result.EXISTS);
        assertThat(other.get("k", String.class)).isEqualTo("b");
        assertThat(casAfter(() -> other.delete("k"))).isEqualTo(Result.NOT_FOUND);
        assertThat(casAfter(other::clear)).isEqualTo(Result.NOT_FOUND);
        assertThat(casAfter(() -> clock.advance(HOUR))).isEqualTo(Result.NOT_FOUND);
        assertThat(other.get("k")).isNull();
    }

    @Test
    void aTokenIsGoodForItsOwnKeyAlone() {
        cache.set("k", "a", HOUR);
        cache.set("next", "a", HOUR);

        assertThat(cache.cas("next", cache.gets("k", String.class).orElseThrow().token(), "c", HOUR))
                .isEqualTo(Result.EXISTS);
        assertThat(other.getAll(List.of("k", "next"), String.class).values()).containsExactly("a", "a");
    }

    private Result casAfter(Runnable meanwhile) {
        cache.set("k", "a", HOUR);
        long token = cache.gets("k", String.class).orElseThrow().token();
        meanwhile.run();
        return cache.cas("k", token, "c", HOUR);
    }

    @Test
    void aWriteSetsItsExpiry() {
        cache.set("longer", 1, HOUR);
        cache.set("shorter", 1, HOUR.multipliedBy(9));
        cache.cas("longer", cache.gets("longer", Integer.class).orElseThrow().token(), 2, HOUR.multipliedBy(3));
        cache.replace("shorter", 2, HOUR);

        clock.advance(HOUR.multipliedBy(2));
        assertThat(other.get("longer", Integer.class)).isEqualTo(2);
        assertThat(other.get("shorter")).isNull();
        assertThat(other.add("shorter", 5, HOUR)).isTrue();

        clock.advance(HOUR.multipliedBy(2));
        assertThat(other.get("longer")).isNull();
    }

    @Test
    void writersOfAHotKeyLoseNoUpdate() {
        cache.set("count", 0L, HOUR);

        Hold.inParallel(
                16,
                thread -> IntStream.range(0, 40).forEach(i -> (thread % 2 == 0 ? cache : other).increment("count", 1)));

        assertThat(cache.get("count", Long.class)).isEqualTo(640);
        assertThat(cache.increment("missing", 1)).isEmpty();
    }

    @Test
    void updateRunsAgainAfterALostSwap() {
        CasCacheManager manager = one.bean(CasCacheManager.class);
        // docs: cas-cache
        CasCache visits = manager.getCache("visits");
        visits.update("home", Long.class, Duration.ofHours(1), seen -> seen == null ? 1 : seen + 1);

        CasCache.Tokened<Long> read = visits.gets("home", Long.class).orElseThrow();
        CasCache.Result result = visits.cas("home", read.token(), 0L, Duration.ofHours(1));
        // docs: end
        assertThat(read.value()).isEqualTo(1);
        assertThat(result).isEqualTo(Result.STORED);

        double lost = one.count("kindred.cache.lost.swaps");
        String stored = cache.update("k", String.class, HOUR, seen -> {
            other.add("k", "theirs", HOUR);
            return seen + "+mine";
        });

        assertThat(stored).isEqualTo("theirs+mine").isEqualTo(other.get("k", String.class));
        assertThat(one.count("kindred.cache.lost.swaps")).isEqualTo(lost + 1);
    }

    @Test
    void nobodyCanChangeAnotherCallersValue() {
        List<String> names = new ArrayList<>(List.of("ann"));
        cache.set("k", names, HOUR);
        names.clear();
        cache.get("k", List.class).clear();

        assertThat(cache.get("k").get()).isEqualTo(List.of("ann"));
    }

    @Test
    void aRefusedArgumentLeavesTheEntry() {
        cache.set("k", Integer.MAX_VALUE, HOUR);
        cache.set("text", "a", HOUR);
        Tokened<Integer> before = cache.gets("k", Integer.class).orElseThrow();

        for (ThrowingCallable refused : List.<ThrowingCallable>of(
                () -> cache.set("k", 1, Duration.ZERO),
                () -> cache.replace("k", 1, Duration.ofDays(366)),
                () -> cache.touch("k", Duration.ofSeconds(Long.MAX_VALUE)),
                () -> cache.cas("k", before.token(), 1, HOUR.negated()),
                () -> cache.update("k", Integer.class, Duration.ZERO, n -> 1),
                () -> cache.increment("k", 1),
                () -> cache.increment("text", 1))) {
            assertThatThrownBy(refused).isInstanceOf(IllegalArgumentException.class);
        }

        assertThat(other.gets("k", Integer.class)).contains(before);
        assertThat(other.get("text", String.class)).isEqualTo("a");
    }

    @Test
    void anIncrementKeepsTheEntrysExpiryAndType() {
        cache.set("k", 5, HOUR);
        clock.advance(Duration.ofMinutes(59));

        assertThat(other.increment("k", 2)).hasValue(7);
        assertThat(cache.gets("k", int.class).orElseThrow().value()).isEqualTo(7);

        clock.advance(Duration.ofMinutes(2));
        assertThat(cache.increment("k", 1)).isEmpty();
    }

    @Test
    void replaceAndTouchNeedAValueAndTouchKeepsItsToken() {
        assertThat(cache.replace("k", "a", HOUR)).isFalse();
        assertThat(cache.touch("k", HOUR)).isFalse();
        assertThat(cache.add("k", "b", HOUR)).isTrue();
        assertThat(other.replace("k", "c", HOUR)).isTrue();
        Tokened<String> read = cache.gets("k", String.class).orElseThrow();

        assertThat(other.touch("k", HOUR.multipliedBy(3))).isTrue();
        clock.advance(HOUR.multipliedBy(2));

        assertThat(read.value()).isEqualTo("c");
        assertThat(cache.cas("k", read.token(), "d", HOUR)).isEqualTo(Result.STORED);
    }

    @Test
    void manyKeysAreReadAtOnce() {
        Object opaque = new Specimens.Tenant("north");
        other.set("a", 1, HOUR);
        other.set("text", "of another type", HOUR);
        cache.set(opaque, 2, HOUR);
        cache.set("reference", new AtomicInteger(3), HOUR);
        List<Object> keys = List.of(opaque, "absent", "a", "text", "a");

        assertThat(cache.getAll(keys, Number.class)).containsExactly(Map.entry(opaque, 2), Map.entry("a", 1));
        assertThat(cache.getsAll(keys, Integer.class).get("a"))
                .isEqualTo(other.gets("a", Integer.class).orElseThrow());
        assertThat(cache.getAll(List.of("reference"), AtomicInteger.class)).containsOnlyKeys("reference");
        assertThat(cache.getAll(List.of(), Object.class)).isEmpty();
    }

    @Test
    void writersOfWhatStaysInTheProcessLoseNoUpdate() {
        for (Object key : List.of("plain", new Specimens.Tenant("north"))) {
            Hold.inParallel(
                    4,
                    thread -> IntStream.range(0, 25)
                            .forEach(i -> cache.update(
                                    key,
                                    AtomicInteger.class,
                                    HOUR,
                                    n -> new AtomicInteger(n == null ? 1 : n.get() + 1))));

            assertThat(cache.get(key, AtomicInteger.class)).hasValue(100);
        }
    }

    @Test
    void keysAndCachesStayApart() {
        List<Object> keys = List.of(1, 1L, "1", "Long1", "午後", List.of(1), Key.of(Team.class, "1"));
        CasCache lookalike = one.bean(CasCacheManager.class).getCache("pri_es");
        keys.forEach(key -> cache.set(key, key, HOUR));
        lookalike.set("1", "other", HOUR);

        lookalike.clear();

        assertThat(lookalike.get("1")).isNull();
        keys.forEach(key -> assertThat(other.get(key).get()).isEqualTo(key));
    }

    @Test
    void theAnnotationsLoadPutAndEvict() {
        assertThat(prices.load("tea", () -> null)).isNull();
        assertThat(otherPrices.load("tea", () -> 2)).as("a cached null").isNull();
        prices.put("tea", 3);
        assertThat(otherPrices.load("tea", () -> 4)).isEqualTo(3);
        prices.evict("tea");
        assertThat(otherPrices.load("tea", () -> 5)).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSlowLoaderCannotPutBackWhatWasEvictedWhileItRan(boolean sync) {
        for (Runnable change : List.<Runnable>of(
                () -> otherPrices.evict("tea"), otherPrices::evictAll, () -> otherPrices.put("tea", "new"))) {
            Hold loader = new Hold();
            loader.during(() -> load(sync, () -> {
                loader.pause();
                return "old";
            }));
            change.run();

            assertThat(loader.finish()).isEqualTo("old");

            assertThat(load(sync, () -> "new")).isEqualTo("new");
            cache.clear();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMissUnderLoadRunsOneLoader(boolean sync) {
        AtomicInteger loads = new AtomicInteger();
        CountDownLatch arrived = new CountDownLatch(32);

        Hold.inParallel(32, thread -> {
            arrived.countDown();
            Object price = load(sync, () -> {
                await().until(() -> arrived.getCount() == 0);
                return loads.incrementAndGet();
            });
            assertThat(price).isEqualTo(1);
        });

        assertThat(loads).hasValue(1);
    }

    @Test
    void aLoaderThatFailsLeavesTheKeyToTheNextOne() {
        assertThatThrownBy(() -> prices.load("tea", () -> 1 / Integer.parseInt("0")))
                .isInstanceOf(ArithmeticException.class);

        prices.put("tea", 2);

        assertThat(otherPrices.load("tea", () -> 3)).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLoadersErrorReachesItsCallerAndTheNextLoaderFillsTheKey(boolean sync) {
        assertThatThrownBy(() -> load(sync, () -> {
                    throw new StackOverflowError();
                }))
                .isInstanceOf(StackOverflowError.class);

        assertThat(Hold.elsewhere(() -> load(sync, () -> 2)).join()).isEqualTo(2);
        assertThat(load(sync, () -> 3)).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void nothingUncommittedIsPublished(boolean foreign) {
        PlatformTransactionManager manager = foreign
                ? new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:sqlite::memory:"))
                : one.bean(PlatformTransactionManager.class);
        for (boolean commit : List.of(false, true)) {
            cache.set("evicted", "old", HOUR);
            new TransactionTemplate(manager).executeWithoutResult(status -> {
                prices.put("put", "new");
                prices.load("loaded", () -> "new");
                prices.evict("evicted");
                assertThat(Hold.elsewhere(() -> Stream.of("put", "loaded")
                                        .map(other::get)
                                        .toList())
                                .join())
                        .containsOnlyNulls();
                Hold.elsewhere(() -> otherPrices.load("evicted", () -> "read before the commit"))
                        .join();
                if (!commit) {
                    status.setRollbackOnly();
                }
            });

            assertThat(other.get("put", String.class)).isEqualTo(commit ? "new" : null);
            assertThat(other.get("loaded", String.class)).isEqualTo(commit ? "new" : null);
        }
        assertThat(other.get("evicted")).isNull();
    }

    private Object load(boolean sync, Supplier<Object> loader) {
        return sync ? prices.loadOnce("tea", loader) : prices.load("tea", loader);
    }
}
