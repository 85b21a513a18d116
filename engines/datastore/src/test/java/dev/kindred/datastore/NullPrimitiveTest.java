package dev.kindred.datastore;

import static dev.kindred.query.Criteria.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.datastore.Entity;
import com.google.cloud.datastore.FullEntity;
import dev.kindred.CompositeIndex;
import dev.kindred.EntityGroup;
import dev.kindred.Indexed;
import dev.kindred.datastore.DatastoreSettings.Mode;
import dev.kindred.query.Query;
import dev.kindred.template.Results;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.annotation.Id;
import org.springframework.data.domain.Sort;

/** An index lists a null for a primitive, which the entity reads as zero. */
class NullPrimitiveTest extends OnLocalStore {

    record Home(@Indexed int floor, String city, String street) {}

    @EntityGroup
    @CompositeIndex({"home.floor", "home.city"})
    @CompositeIndex({"home.floor", "home.street"})
    record Reader(@Id long id, @Indexed int credit, Home home) {}

    record Credit(int credit) {}

    @EntityGroup
    @CompositeIndex(
            value = {"team", "credit"},
            sparse = true)
    record Member(@Id long id, String team, int credit, String name) {}

    @ParameterizedTest
    @ValueSource(strings = {"home.city", "home.street"})
    void behindAStaleIndex(String second) {
        start(Mode.ENTITY_GROUPS);
        template.saveAll(List.of(new Reader(1, 0, null), new Reader(2, 0, null), reader(3, -1), reader(4, 1)));
        server.holdIndexes();
        template.save(reader(1, 7));

        Sort sort = Sort.by("home.floor", second);
        assertScrollsInIdOrder(sort);
        assertThat(scrolled(Query.all().sort(sort.reverse()).limit(1), Reader.class, Reader::id))
                .containsExactly(4L, 3L, 1L, 2L);
    }

    @ParameterizedTest
    @EnumSource
    void whereAnotherClientStoredNull(Mode mode) {
        storeWithTheFirstTwoChanged(mode, entity -> entity.setNull("credit"));

        assertScrollsInIdOrder(Sort.by("credit"));
        assertThat(template.query(Query.all().sort(Sort.by("credit")), Reader.class)
                        .as(Credit.class)
                        .list())
                .extracting(Credit::credit)
                .containsExactly(0, 0, -1, 1);

        DatastoreEngine.open(client).reindex(template.mapper(Reader.class).schema());

        assertThat(scrolled(Query.all().sort(Sort.by("credit")).limit(1), Reader.class, Reader::id))
                .containsExactly(3L, 1L, 2L, 4L);
    }

    @ParameterizedTest
    @EnumSource
    void whereAnotherClientStoredNullInAnEmbeddedEntity(Mode mode) {
        FullEntity<?> home =
                FullEntity.newBuilder().setNull("floor").set("city", "Zug").build();
        storeWithTheFirstTwoChanged(mode, entity -> entity.set("home", home));

        assertScrollsInIdOrder(Sort.by("home.floor"));
        assertScrollsInIdOrder(Sort.by("home.floor", "home.city"));
    }

    @ParameterizedTest
    @EnumSource
    void besideAValueThatAnOlderClientStoredUnderADottedName(Mode mode) {
        storeWithTheFirstTwoChanged(
                mode, entity -> entity.remove("home").setNull("home.floor").set("home.city", "Zug"));

        assertScrollsInIdOrder(Sort.by("home.floor", "home.city"));
    }

    @ParameterizedTest
    @EnumSource
    void aSortThatNoIndexGivesPutsItAtZero(Mode mode) {
        storeMembers(mode);

        Query red = Query.of(where("team").is("red")).sort(Sort.by("credit", "name"));
        assertThat(scrolled(red.limit(1), Member.class, Member::id)).containsExactly(2L, 1L, 3L);
    }

    @ParameterizedTest
    @EnumSource
    void aSparseIndexCountsWhatItLists(Mode mode) {
        storeMembers(mode);

        Results<Member> red = template.query(Query.of(where("team").is("red")).sort(Sort.by("credit")), Member.class);
        assertThat(red.list()).extracting(Member::credit).containsExactly(0, -1, 1);
        assertThat(red.as(Credit.class).list()).extracting(Credit::credit).containsExactly(0, -1, 1);
        assertThat(red.count()).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource
    void aScrollGivesWhatAListGives(Mode mode) {
        storeMembers(mode);

        for (Sort.Direction direction : Sort.Direction.values()) {
            for (Query rows : List.of(
                    Query.of(where("team").is("red")),
                    Query.of(where("team").in(List.of("red", "blue"))),
                    Query.of(where("team").is("red").and(where("credit").below(9))))) {
                Query query = rows.sort(Sort.by(direction, "credit"));
                List<Long> listed = template.query(query, Member.class).list().stream()
                        .map(Member::id)
                        .toList();
                assertThat(scrolled(query.limit(1), Member.class, Member::id))
                        .as("%s", query)
                        .contains(2L, 3L)
                        .isEqualTo(listed);
            }
        }
    }

    private void storeMembers(Mode mode) {
        start(mode);
        template.saveAll(List.of(
                new Member(1, "red", 5, "Ann"), new Member(2, "red", -1, "Bob"), new Member(3, "red", 1, "Cy")));
        Entity first = client.get(client.newKeyFactory().setKind("Member").newKey(1));
        client.put(Entity.newBuilder(first).setNull("credit").build());
    }

    private void storeWithTheFirstTwoChanged(Mode mode, UnaryOperator<Entity.Builder> change) {
        start(mode);
        template.saveAll(List.of(reader(1, 5), reader(2, 5), reader(3, -1), reader(4, 1)));
        for (long id = 1; id <= 2; id++) {
            Entity stored = client.get(client.newKeyFactory().setKind("Reader").newKey(id));
            client.put(change.apply(Entity.newBuilder(stored)).build());
        }
    }

    private void assertScrollsInIdOrder(Sort sort) {
        Query query = Query.all().sort(sort);
        for (int size = 1; size <= 4; size++) {
            assertThat(scrolled(query.limit(size), Reader.class, Reader::id))
                    .as("%s in pages of %d", sort, size)
                    .containsExactly(1L, 2L, 3L, 4L);
            assertThat(scrolled(Query.all().sort(sort.reverse()).limit(size), Reader.class, Reader::id))
                    .as("%s backwards in pages of %d", sort, size)
                    .containsExactly(4L, 3L, 1L, 2L);
        }
    }

    private static Reader reader(long id, int number) {
        return new Reader(id, number, new Home(number, "Bern", "Postgasse"));
    }
}
