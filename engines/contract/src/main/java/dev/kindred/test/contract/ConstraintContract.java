package dev.kindred.test.contract;

import static dev.kindred.query.Criteria.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kindred.Ancestor;
import dev.kindred.CompositeIndex;
import dev.kindred.Consistency;
import dev.kindred.EntityGroup;
import dev.kindred.InvalidDeclarationException;
import dev.kindred.Key;
import dev.kindred.Kind;
import dev.kindred.Retired;
import dev.kindred.Unique;
import dev.kindred.engine.Capabilities.Feature;
import dev.kindred.query.Criteria;
import dev.kindred.query.Query;
import dev.kindred.template.KindredTemplate;
import dev.kindred.template.Results;
import dev.kindred.tenant.Tenants;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.data.annotation.Id;
import org.springframework.transaction.support.TransactionTemplate;

/** Caseless, composite and local constraints, swaps, reads of free values, and how a constraint comes and goes. */
abstract class ConstraintContract extends Bank {

    @EntityGroup
    record Login(
            @Id String id,
            @Unique(ignoreCase = true) String name,
            @Unique String phone) {}

    @CompositeIndex(
            value = {"shop", "code ignoreCase"},
            unique = true)
    @CompositeIndex(
            value = {"row", "seat"},
            unique = true,
            local = true)
    record Booking(@Id String id, @Ancestor Key<Account> account, String shop, String code, Integer row, int seat) {}

    @EntityGroup
    @Kind("Handle")
    record OldHandle(@Id String id, String site) {}

    @EntityGroup
    @CompositeIndex(
            value = {"site", "name"},
            unique = true)
    record Handle(@Id String id, String site, String name) {}

    @EntityGroup
    @Kind("Handle")
    @Retired("unique(site, name)")
    record FreeHandle(@Id String id, String site, String name) {}

    ConstraintContract(Callable<TestStore> stores) {
        super(stores);
    }

    @BeforeEach
    void prepareLogins() {
        template.mapper(Login.class);
        template.mapper(Booking.class);
    }

    @Test
    void aCaselessValueIsTakenInEveryCaseAndLookedUpStrongly() {
        String name = fresh();
        Login first = template.save(new Login(fresh(), "Émile" + name, null));
        Login second = new Login(fresh(), "éMILE" + name, null);
        assertThatThrownBy(() -> template.save(second))
                .isInstanceOf(DuplicateKeyException.class)
                .hasMessageContainingAll("Login.name", first.id(), second.id());
        assertThat(logins(where("name").ignoringCase().is(second.name())).consistency())
                .isEqualTo(Consistency.STRONG);
        assertThat(logins(where("name").ignoringCase().is(second.name())).list())
                .containsExactly(first);
        assertThat(logins(where("name").is(first.name())).list()).containsExactly(first);
        assertThat(logins(where("name").is(second.name())).list()).isEmpty();
        template.save(new Login(first.id(), second.name(), null));
    }

    @Test
    void aTupleIsUniqueUnlessItHasANull() {
        String shop = fresh();
        Booking first = template.save(new Booking(fresh(), open(0), shop, "a", null, 0));
        template.saveAll(List.of(
                new Booking(fresh(), open(0), shop, "b", null, 0),
                new Booking(fresh(), open(0), shop, null, null, 0),
                new Booking(fresh(), open(0), shop, null, null, 0)));
        assertThatThrownBy(() -> template.save(new Booking(fresh(), open(0), shop, "A", null, 0)))
                .isInstanceOf(DuplicateKeyException.class)
                .hasMessageContainingAll("Booking(shop, code ignoreCase) is unique", first.id());
        Results<Booking> found = template.query(
                Query.of(where("shop").is(shop).and(where("code").in(List.of("a", "c")))), Booking.class);
        assertThat(found.consistency()).isEqualTo(Consistency.STRONG);
        assertThat(found.list()).containsExactly(first);
    }

    @Test
    void aLocalTupleIsUniqueInItsGroupAlone() {
        Key<Account> account = open(0);
        Booking first = template.save(new Booking(fresh(), account, null, null, 1, 0));
        template.save(new Booking(fresh(), open(0), null, null, 1, 0));
        assertThatThrownBy(() -> template.save(new Booking(fresh(), account, null, null, 1, 0)))
                .hasMessageContainingAll("unique within its group", first.id());
        assertThat(template.find(
                        Query.of(where("row").is(1).and(where("seat").is(0))).within(account), Booking.class))
                .containsExactly(first);
    }

    @Test
    void aBatchAsksOnceForEachConstraintHoweverItsTuplesDiffer() {
        requires(Feature.UNIQUE_INDEXES);
        CountingEngine counting = new CountingEngine(engine);
        KindredTemplate counted = closedAfterTest(builder(counting).build());
        counted.mapper(Booking.class);
        String shop = fresh();
        List<Booking> stored = IntStream.range(0, 6)
                .mapToObj(i -> new Booking("a", open(0), shop + i, "É" + i, i, i % 2))
                .toList();

        assertThat(counting.during(() -> counted.saveAll(stored)))
                .filteredOn("query"::equals)
                .hasSize(2);

        // Each of these has parts of two stored tuples, and is free.
        List<Booking> mixed = IntStream.range(0, 6)
                .mapToObj(i -> new Booking("b", stored.get(i).account(), shop + i, "É" + (i + 1), i + 1, (i + 1) % 2))
                .toList();
        Booking holder = stored.get(3);
        for (Booking taker : List.of(
                new Booking("taker", open(0), holder.shop(), "é3", null, 0),
                new Booking("taker", holder.account(), null, null, holder.row(), holder.seat()))) {
            assertThatThrownBy(() -> counted.saveAll(
                            Stream.concat(mixed.stream(), Stream.of(taker)).toList()))
                    .isInstanceOf(DuplicateKeyException.class)
                    .hasMessageContaining(template.keyOf(holder) + " holds");
        }
        assertThat(counted.saveAll(mixed)).isEqualTo(mixed);
    }

    @Test
    void twoEntitiesSwapTheirValuesInAnyKindOfTransaction() {
        Login a = template.save(new Login(fresh(), fresh(), fresh()));
        Login b = template.save(new Login(fresh(), fresh(), fresh()));
        Runnable swap = () -> {
            Login x = load(a);
            Login y = load(b);
            template.save(new Login(x.id(), y.name(), y.phone()));
            template.save(new Login(y.id(), x.name(), x.phone()));
        };
        template.transact(swap);
        assertThat(byPhone(a.phone())).containsExactly(new Login(b.id(), a.name(), a.phone()));
        plain().executeWithoutResult(status -> swap.run());
        assertThat(byPhone(a.phone())).containsExactly(a);
        template.transact(() -> {
            load(a);
            load(b);
            template.saveAll(List.of(new Login(a.id(), b.name(), b.phone()), new Login(b.id(), a.name(), a.phone())));
        });
        assertThat(byPhone(b.phone())).extracting(Login::id).containsExactly(a.id());
        assertThatThrownBy(() -> template.save(new Login(fresh(), a.name(), null)))
                .hasMessageContaining(b.id());
    }

    @Test
    void halfASwapIsRefusedAndWorkThatIsRerunCanCatchThat() {
        Login holder = template.save(new Login(fresh(), null, fresh()));
        Login taker = new Login(fresh(), null, holder.phone());
        assertThatThrownBy(() -> plain().executeWithoutResult(status -> {
                    load(holder);
                    template.save(taker);
                }))
                .isInstanceOf(DuplicateKeyException.class)
                .hasMessageContainingAll(holder.id(), taker.id());
        assertThat(template.<Throwable>transact(() -> {
                    load(holder);
                    return catchThrowable(() -> template.save(taker));
                }))
                .isInstanceOf(DuplicateKeyException.class);
        assertThat(byPhone(holder.phone())).containsExactly(holder);
    }

    @Test
    void aValueThatWasFoundFreeMustStillBeFreeAtTheCommit() {
        KindredTemplate other = otherInstance();
        other.mapper(Login.class);
        String phone = fresh();
        Key<Account> account = open(0);
        List<Integer> seen = new ArrayList<>();
        template.transact(() -> {
            seen.add(byPhone(phone).size());
            if (seen.size() == 1) {
                elsewhere(() -> other.save(new Login(fresh(), null, phone)));
            }
            template.save(new Booking("b", account, null, null, null, seen.get(seen.size() - 1)));
        });
        assertThat(seen).containsExactly(0, 1);
    }

    @Test
    void tuplesThatWereFoundFreeMustStillBeFreeAtTheCommit() {
        KindredTemplate other = otherInstance();
        other.mapper(Booking.class);
        List<String> shops = List.of(fresh(), fresh());
        Key<Account> account = open(0);
        Key<Account> others = open(0);
        List<Integer> seen = new ArrayList<>();
        template.transact(() -> {
            seen.add(template.find(
                            Query.of(where("shop")
                                    .in(shops)
                                    .and(where("code").ignoringCase().is("é"))),
                            Booking.class)
                    .size());
            if (seen.size() == 1) {
                elsewhere(() -> other.save(new Booking("a", others, shops.get(1), "É", null, 0)));
            }
            template.save(new Booking("b", account, null, null, null, seen.get(seen.size() - 1)));
        });
        assertThat(seen).containsExactly(0, 1);
    }

    @Test
    void ofTwoThatEachTakeAValueUnlessTheOtherHasOneOnlyOneDoes() {
        List<KindredTemplate> instances = List.of(template, otherInstance());
        instances.get(1).mapper(Login.class);
        for (int round = 0; round < 10; round++) {
            List<String> phones = List.of(fresh(), fresh());
            race(
                    2,
                    i -> instances.get(i).transact(() -> {
                        if (instances
                                .get(i)
                                .find(Query.of(where("phone").is(phones.get(1 - i))), Login.class)
                                .isEmpty()) {
                            instances.get(i).save(new Login(fresh(), null, phones.get(i)));
                        }
                    }));
            assertThat(logins(where("phone").in(phones)).list()).hasSize(1);
        }
    }

    @Test
    void aConstraintHoldsAgainstAnOlderVersionUntilItIsRetired() {
        KindredTemplate older = otherInstance();
        older.save(new OldHandle("z", "x"));
        KindredTemplate newer = otherInstance();
        newer.saveAll(List.of(new Handle("a", "x", "ann"), new Handle("b", "y", "ann")));
        assertThatThrownBy(() -> older.save(new OldHandle("b", "x"))).isInstanceOf(DuplicateKeyException.class);
        otherInstance().save(new OldHandle("b", "w"));
        assertThat(newer.find(Query.of(where("site").is("w").and(where("name").is("ann"))), Handle.class))
                .extracting(Handle::id)
                .containsExactly("b");
        assertThatThrownBy(() -> otherInstance().save(new OldHandle("b", "x")))
                .isInstanceOf(DuplicateKeyException.class);
        otherInstance().save(new FreeHandle("c", "x", "ann"));
        catchUp();
        assertThatThrownBy(() -> otherInstance().mapper(Handle.class))
                .isInstanceOf(InvalidDeclarationException.class)
                .hasMessageContainingAll("Handle(site, name)", "@Retired");
        otherInstance().save(new OldHandle("b", "x"));
    }

    /** A transaction of one to three saves and deletes lands exactly if a map says that its end has no value twice. */
    @Test
    void randomTransactionsAgreeWithANaiveModel() {
        Random random = new Random(20);
        String run = fresh();
        List<Key<Login>> keys = IntStream.range(0, 4)
                .mapToObj(i -> Key.of(Login.class, run + i))
                .toList();
        Map<Key<Login>, Login> model = new HashMap<>();
        int refused = 0;
        for (int step = 0; step < 60; step++) {
            List<Key<Login>> some = new ArrayList<>(keys);
            Collections.shuffle(some, random);
            List<Key<Login>> written = some.subList(0, 1 + random.nextInt(3));
            Map<Key<Login>, Login> next = new HashMap<>(model);
            written.forEach(key -> next.compute(
                    key,
                    (same, old) -> random.nextInt(6) == 0
                            ? null
                            : new Login(
                                    key.id(String.class),
                                    run + "aAbBcCdé".charAt(random.nextInt(8)),
                                    random.nextBoolean() ? null : run + random.nextInt(4))));
            Runnable work = () -> {
                keys.forEach(key -> template.findById(key, Login.class));
                written.forEach(key -> {
                    if (next.containsKey(key)) {
                        template.save(next.get(key));
                    } else {
                        template.deleteById(key, Login.class);
                    }
                });
            };
            Throwable thrown = catchThrowable(
                    step % 2 == 0
                            ? () -> template.transact(work)
                            : () -> plain().executeWithoutResult(status -> work.run()));
            List<String> values = next.values().stream()
                    .flatMap(login -> Stream.of(login.name().toLowerCase(Locale.ROOT), login.phone()))
                    .filter(Objects::nonNull)
                    .toList();
            if (Set.copyOf(values).size() == values.size()) {
                assertThat(thrown).as("step %d", step).isNull();
                model = next;
            } else {
                assertThat(thrown).as("step %d", step).isInstanceOf(DuplicateKeyException.class);
                refused++;
            }
            assertThat(logins(where("name")
                                    .ignoringCase()
                                    .in(Stream.of("a", "B", "c", "D", "É")
                                            .map(run::concat)
                                            .toList()))
                            .list())
                    .containsExactlyInAnyOrderElementsOf(model.values());
        }
        assertThat(refused).isBetween(10, 50);
    }

    @Test
    @Tag("tenants")
    void eachTenantHasItsOwnValuesAndSwapsThem() {
        KindredTemplate shared = closedAfterTest(
                KindredTemplate.builder(engine).tenants(() -> null).build());
        Login a = new Login("a", fresh(), fresh());
        Login b = new Login("b", fresh(), fresh());
        for (String tenant : List.of("acme", "bolt")) {
            Tenants.run(tenant, () -> {
                shared.saveAll(List.of(a, b));
                assertThatThrownBy(() -> shared.save(new Login("c", null, a.phone())))
                        .isInstanceOf(DuplicateKeyException.class)
                        .hasMessageContaining(Key.of(Login.class, "a") + " holds");
                shared.transact(() -> {
                    assertThat(shared.find(
                                    Query.of(where("phone").in(List.of(a.phone(), b.phone(), "free"))), Login.class))
                            .containsExactly(a, b);
                    shared.save(new Login("a", b.name(), b.phone()));
                    shared.save(new Login("b", a.name(), a.phone()));
                });
                assertThat(shared.find(Query.of(where("phone").is(a.phone())), Login.class))
                        .extracting(Login::id)
                        .containsExactly("b");
            });
        }
    }

    private TransactionTemplate plain() {
        return new TransactionTemplate(template.transactionManager());
    }

    private Login load(Login login) {
        return template.findById(template.keyOf(login), Login.class).orElseThrow();
    }

    private List<Login> byPhone(String phone) {
        return logins(where("phone").is(phone)).list();
    }

    private Results<Login> logins(Criteria criteria) {
        return template.query(Query.of(criteria), Login.class);
    }
}
