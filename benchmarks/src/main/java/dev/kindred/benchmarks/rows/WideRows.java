package dev.kindred.benchmarks.rows;

import static dev.kindred.benchmarks.rows.Lab.Variant.CACHED;
import static dev.kindred.benchmarks.rows.Lab.Variant.TENFOLD;
import static dev.kindred.benchmarks.rows.Lab.Variant.UNCACHED;
import static dev.kindred.benchmarks.rows.Row.Effect.ADDS;
import static dev.kindred.benchmarks.rows.Row.Effect.READS;
import static dev.kindred.benchmarks.rows.Row.Effect.UPDATES;
import static dev.kindred.benchmarks.rows.Trials.THREADS;
import static dev.kindred.benchmarks.rows.Trials.versus;

import dev.kindred.Key;
import dev.kindred.benchmarks.harness.Contender;
import dev.kindred.benchmarks.harness.Contender.Role;
import dev.kindred.benchmarks.harness.Result;
import dev.kindred.benchmarks.rows.Lab.Variant;
import dev.kindred.benchmarks.stores.Data;
import dev.kindred.benchmarks.stores.Lines;
import dev.kindred.benchmarks.stores.Orders;
import dev.kindred.benchmarks.stores.Profile;
import dev.kindred.benchmarks.stores.Store;
import dev.kindred.benchmarks.stores.kindred.KindredExtras;
import dev.kindred.benchmarks.stores.kindred.KindredStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.util.Assert;

/** Rows on the other features and on unusual data. Each runs on PostgreSQL and, with a suffix, on the embedded engine. */
final class WideRows {

    private final Place place;

    private WideRows(Place place) {
        this.place = place;
    }

    static List<Row> on(Place place, String suffix) {
        return Stream.concat(new WideRows(place).rows().stream(), HttpRows.on(place).stream())
                .map(row -> new Row("wide-" + row.name() + suffix, row.effect(), row.trial()))
                .toList();
    }

    static List<Row> others() {
        return List.of(
                new Row("wide-start-up", READS, StartUp::measure),
                CacheHits.row("wide-cache-get-skewed"),
                new Row(
                        "wide-hazelcast-hit",
                        READS,
                        (row, lab) -> SharedCache.near(lab).hit(row)),
                new Row(
                        "wide-hazelcast-hit-far",
                        READS,
                        (row, lab) -> SharedCache.far(lab).hit(row)),
                new Row(
                        "wide-compare-and-set",
                        UPDATES,
                        (row, lab) -> SharedCache.near(lab).compareAndSet(row)),
                new Row(
                        "wide-compare-and-set-far",
                        UPDATES,
                        (row, lab) -> SharedCache.far(lab).compareAndSet(row)),
                new Row(
                        "wide-gets-and-cas-far",
                        UPDATES,
                        (row, lab) -> SharedCache.far(lab).getsAndCas(row)));
    }

    private List<Row> rows() {
        return List.of(
                template(
                        "template-get",
                        Rows::get,
                        (extras, data) -> random -> extras.templateGet(data.team(random), data.member(random))),
                template(
                        "template-children",
                        Rows::children,
                        (extras, data) -> random -> extras.templateChildren(data.team(random))),
                read("projection", data -> (store, random) -> store.briefs(data.team(random))),
                read("count", data -> (store, random) -> store.count(data.team(random))),
                read("top-10", WideRows::top10),
                read(
                        "global",
                        data -> (store, random) ->
                                store.scoring(data.score(random, 100), data.score(random, 100) + 99)),
                read(
                        "keys-only",
                        data -> (store, random) ->
                                store.keysScoring(data.score(random, 100), data.score(random, 100) + 99)),
                read(
                        "in-1000",
                        data -> (store, random) -> store.withScores(new SplittableRandom(random)
                                .ints(0, data.members())
                                .distinct()
                                .limit(1000)
                                .boxed()
                                .toList())),
                read("deep-scroll", WideRows::deepScroll),
                Trials.read(
                        "total-cached", place, CACHED, data -> (store, random) -> store.totalScore(data.team(random))),
                mutable(),
                deepPath(),
                groups("group-of-1", 1, 1),
                groups("group-of-100000", 100_000, 2),
                orderRead("nested-get", 20),
                orderRead("100kb-get", 100_000),
                orderWrite("nested-insert", 20),
                orderWrite("100kb-insert", 100_000),
                Trials.write("save-all-one-group", ADDS, place, THREADS, Writes::saveAllInOneGroup),
                Trials.write("delete", ADDS, place, THREADS, Writes::insertAndDelete),
                Trials.write("unique", ADDS, place, THREADS, Writes::unique),
                Trials.write("transfer", UPDATES, place, THREADS, Writes::transfer),
                mixed(95),
                mixed(50),
                tenfold("get", Rows::get),
                tenfold("children", Rows::children),
                tenfold("deep-scroll", WideRows::deepScroll),
                tenfold("top-10", WideRows::top10),
                new Row("tenfold-stream", READS, (row, lab) -> Processes.stream(row, lab, place, "key")),
                new Row("tenfold-sorted-stream", READS, (row, lab) -> Processes.stream(row, lab, place, "name")));
    }

    private static Work top10(Data data) {
        return (store, random) -> store.top10();
    }

    /** A page in the last tenth of all members. It is one of many, since nobody scrolls by asking for the same page again. */
    private static Work deepScroll(Data data) {
        int count = Math.max(1, Math.min(64, data.members() / 1000 - 1));
        Map<Store, IntFunction<List<?>>> pages = new ConcurrentHashMap<>();
        return (store, random) -> pages.computeIfAbsent(store, each -> each.pagesAfter(data.members() / 10 * 9, count))
                .apply((int) (random % count));
    }

    private Row read(String name, Function<Data, Work> work) {
        return Trials.read(name, place, UNCACHED, work);
    }

    private KindredExtras extras(Lab lab) {
        return lab.kindred(place, UNCACHED).extras();
    }

    private Row template(
            String name, Function<Data, Work> theirs, BiFunction<KindredExtras, Data, LongFunction<Object>> ours) {
        return Trials.reading(
                name,
                READS,
                lab -> versus(
                        ours.apply(extras(lab), lab.data), lab.peers(place).doing(theirs.apply(lab.data), false)));
    }

    private Row mutable() {
        return Trials.reading("mutable-children", READS, lab -> {
            KindredExtras extras = extras(lab);
            Peers peers = lab.peers(place);
            extras.addPlayers(lab.data, 2);
            return versus(
                    random -> extras.players(lab.data.team(random), 2),
                    peers.as("jpa", Role.PEER, false, random -> peers.jpa.mutableChildren(lab.data.team(random))));
        });
    }

    /** A lookup 16 deep. The peers have no paths, and look the same member up by its two-column key. */
    private Row deepPath() {
        return template("deep-path", Rows::get, (extras, data) -> {
            extras.addPlayers(data, Key.MAX_DEPTH);
            return random -> extras.player(data.team(random), data.member(random), Key.MAX_DEPTH);
        });
    }

    /** Reads whole groups of a size that the usual data lacks. They hold as many members as it does, or 1,000 groups.
     * A large one is read by one thread, since many copies of it would measure the collector. */
    private Row groups(String name, int wanted, int series) {
        return Trials.reading(name, ADDS, wanted == 1 ? THREADS : List.of(1), lab -> {
            int size = Math.min(wanted, lab.data.members());
            int groups = Math.min(lab.data.members() / size, lab.data.teams());
            long first = series * 1_000_000L;
            int score = lab.newBand();
            List<Profile> members = IntStream.range(0, size * groups)
                    .mapToObj(number -> Profile.of(first + number % groups, Data.id(number), score + number))
                    .toList();
            KindredStore kindred = lab.kindred(place, UNCACHED).store();
            Peers peers = lab.peers(place);
            kindred.load(members);
            peers.sql.load(members);
            Work work = (store, random) -> store.children(first + random % groups);
            return versus(random -> work.call(kindred, random), peers.doing(work, false));
        });
    }

    /** Text that does not compress, beside nested records and lists. */
    private static Orders.Content content(int length) {
        byte[] bytes = new byte[length * 3 / 4];
        new SplittableRandom(length).nextBytes(bytes);
        return new Orders.Content(Base64.getEncoder().encodeToString(bytes), Lines.of(length));
    }

    private Row orderRead(String name, int length) {
        return Trials.reading(name, READS, lab -> {
            KindredExtras extras = extras(lab);
            Peers peers = lab.peers(place);
            int count = lab.data.teams();
            Orders.Content content = content(length);
            for (long id = length; id < length + count; id++) {
                extras.add(id, content);
                peers.jpa.add(id, content);
            }
            return versus(
                    random -> extras.find(length + random % count),
                    peers.as("jpa", Role.PEER, false, random -> peers.jpa.find(length + random % count)));
        });
    }

    private Row orderWrite(String name, int length) {
        return new Row(name, ADDS, (row, lab) -> {
            Orders.Content content = content(length);
            Map<Orders, Queue<Long>> acknowledged = new HashMap<>();
            Function<Orders, LongFunction<Object>> adding = orders -> {
                Queue<Long> ids = acknowledged.computeIfAbsent(orders, each -> new ConcurrentLinkedQueue<>());
                return random -> {
                    orders.add(Data.id(random), content);
                    return ids.add(Data.id(random));
                };
            };
            Peers peers = lab.peers(place);
            List<Result> results = lab.rounds.measure(
                    row,
                    THREADS,
                    versus(
                            adding.apply(lab.kindred(place, CACHED).extras()),
                            peers.as("jpa", Role.PEER, true, adding.apply(peers.jpa))));
            acknowledged.forEach((orders, ids) -> ids.parallelStream()
                    .forEach(id ->
                            Assert.state(content.equals(orders.find(id)), () -> orders + " lost the order " + id)));
            return results;
        });
    }

    /** The cache on, against the cache off. */
    private Row mixed(int percentReads) {
        return new Row("mixed-" + percentReads, UPDATES, (row, lab) -> {
            KindredStore cached = lab.kindred(place, CACHED).store();
            KindredStore uncached = lab.kindred(place, UNCACHED).store();
            Work on = new Writes(lab, cached).mixed(percentReads);
            Work off = new Writes(lab, uncached).mixed(percentReads);
            List<Result> results = lab.rounds.measure(
                    row,
                    THREADS,
                    List.of(
                            Contender.kindred(random -> on.call(cached, random)),
                            Contender.peer("kindred-uncached", random -> off.call(uncached, random))));
            on.verify();
            off.verify();
            return results;
        });
    }

    /** A million members, against a hundred thousand: a ratio near 1 means that the cost is flat. */
    private Row tenfold(String name, Function<Data, Work> work) {
        return Trials.reading(
                "tenfold-" + name,
                READS,
                lab -> List.of(
                        Contender.kindred(sizeOfAnswer(lab, TENFOLD, work)),
                        Contender.peer("kindred-on-a-tenth", sizeOfAnswer(lab, UNCACHED, work))));
    }

    private LongFunction<Object> sizeOfAnswer(Lab lab, Variant variant, Function<Data, Work> work) {
        KindredStore store = lab.kindred(place, variant).store();
        Work read = work.apply(lab.data(variant));
        return random -> read.call(store, random) instanceof List<?> members ? members.size() : 1;
    }
}
