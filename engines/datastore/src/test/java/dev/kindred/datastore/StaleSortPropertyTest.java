package dev.kindred.datastore;

import static dev.kindred.query.Criteria.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.datastore.Entity;
import com.google.cloud.datastore.EntityValue;
import com.google.cloud.datastore.FullEntity;
import com.google.cloud.datastore.NullValue;
import com.google.cloud.datastore.PathElement;
import com.google.cloud.datastore.StringValue;
import dev.kindred.Ancestor;
import dev.kindred.CompositeIndex;
import dev.kindred.EntityGroup;
import dev.kindred.Indexed;
import dev.kindred.Key;
import dev.kindred.datastore.DatastoreSettings.Mode;
import dev.kindred.query.Query;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.data.annotation.Id;
import org.springframework.data.domain.Sort;

/** Another client changes a value, and leaves behind the property that stands for it in an index. */
class StaleSortPropertyTest extends OnLocalStore {

    @EntityGroup
    record Shelf(@Id long id) {}

    @CompositeIndex(value = "price", local = true)
    record Book(
            @Id long id,
            @Ancestor Key<Shelf> shelf,
            @Indexed BigDecimal price,
            @Indexed(ignoreCase = true) String title) {}

    record Home(@Indexed String city) {}

    @EntityGroup
    record Reader(@Id long id, Home home) {}

    private static final Key<Shelf> SHELF = Key.of(Shelf.class, 1L);
    private static final int BOOKS = 6;

    @ParameterizedTest
    @CsvSource({"STANDARD, 0", "STANDARD, 9", "ENTITY_GROUPS, 0", "ENTITY_GROUPS, 9"})
    void aScrollPassesTheEntityAtItsOldPlaceAndGivesEachOtherOnce(Mode mode, String edited) {
        start(mode);
        // Books tie in pairs, so that a page can also end inside a tie.
        template.saveAll(LongStream.rangeClosed(1, BOOKS)
                .mapToObj(id -> book(id, (id + 1) / 2))
                .toList());
        Entity fourth = client.get(client.newKeyFactory()
                .addAncestor(PathElement.of("Shelf", 1L))
                .setKind("Book")
                .newKey(4));
        client.put(Entity.newBuilder(fourth)
                .set("price", edited)
                .set("title", edited)
                .build());

        for (Query query : List.of(
                Query.of(where("shelf").is(SHELF)).sort(Sort.by("price")),
                Query.all().sort(Sort.by(Sort.Order.asc("title").ignoreCase())),
                Query.all().sort(Sort.by("price")))) {
            for (int size = 1; size <= 4; size++) {
                assertThat(scrolled(query.limit(size), Book.class, Book::id))
                        .as("%s in pages of %d", query, size)
                        .containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"STANDARD, 1", "STANDARD, 4", "ENTITY_GROUPS, 1", "ENTITY_GROUPS, 4"})
    void soDoesAScrollOverANestedValueWithADottedCopy(Mode mode, long edited) {
        start(mode);
        template.saveAll(LongStream.rangeClosed(1, BOOKS)
                .mapToObj(id -> new Reader(id, id < 3 ? null : new Home("City " + id)))
                .toList());
        Entity reader = client.get(client.newKeyFactory().setKind("Reader").newKey(edited));
        FullEntity<?> home = FullEntity.newBuilder()
                .set(
                        "city",
                        StringValue.newBuilder("Zug")
                                .setExcludeFromIndexes(true)
                                .build())
                .build();
        client.put(Entity.newBuilder(reader)
                .set(
                        "home",
                        EntityValue.newBuilder(home).setExcludeFromIndexes(true).build())
                .set("home.city", edited < 3 ? NullValue.of() : StringValue.of("City " + edited))
                .build());

        for (int size = 1; size <= 4; size++) {
            assertThat(scrolled(Query.all().sort(Sort.by("home.city")).limit(size), Reader.class, Reader::id))
                    .as("pages of %d", size)
                    .containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
        }
    }

    @Test
    void aDottedPropertyOfAnotherTypeDoesNotFailASortedQuery() {
        start(Mode.STANDARD);
        template.save(new Reader(1, null));
        Entity reader = client.get(client.newKeyFactory().setKind("Reader").newKey(1));
        client.put(Entity.newBuilder(reader).set("home.city", 8001).build());

        assertThat(scrolled(Query.all().sort(Sort.by("home.city")).limit(4), Reader.class, Reader::id))
                .containsExactly(1L);
    }

    private static Book book(long id, long rank) {
        return new Book(id, SHELF, BigDecimal.valueOf(rank), rank + "T");
    }
}
