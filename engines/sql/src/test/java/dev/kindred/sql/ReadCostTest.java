package dev.kindred.sql;

import static dev.kindred.sql.Fixtures.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Key;
import dev.kindred.engine.Cursor;
import dev.kindred.engine.Document;
import dev.kindred.engine.Engine;
import dev.kindred.engine.Field;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.Filter;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.Order;
import dev.kindred.engine.Read;
import dev.kindred.engine.SchemaMode;
import dev.kindred.engine.Select;
import dev.kindred.engine.ValueType;
import dev.kindred.internal.query.UniqueValue;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** A page costs the same wherever it lies and however large the table is. Costs are the database's own counts. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.MethodName.class)
abstract class ReadCostTest {

    private static final int ROWS = 20_000;
    private static final Field TIED = new Field("tied", ValueType.LONG);
    private static final Field PRICE = new Field("price", ValueType.DECIMAL);
    private static final Field ADDRESS = new Field("address", ValueType.NESTED);
    private static final FieldPath CITY = new FieldPath(List.of("address", "city"), ValueType.STRING, false);

    private static final Field TAGS = new Field("tags", ValueType.NESTED);
    private static final FieldPath TAG = new FieldPath(List.of("tags", FieldPath.EACH), ValueType.STRING, false);
    private static final IndexSchema BY_TAG =
            new IndexSchema(List.of(new Order(TAG, false), BY_SCORE.order().get(0)), false, false, List.of());
    private static final IndexSchema BY_TIED = index(FieldPath.of(TIED), false, false);
    private static final List<IndexSchema> INDEXES = List.of(
            BY_SCORE,
            BY_TIED,
            new IndexSchema(
                    List.of(new Order(FieldPath.of(TIED), true), new Order(CITY, false)),
                    false,
                    false,
                    List.of("name")),
            index(FieldPath.of(PRICE), false, false),
            index(CITY, false, true),
            index(FieldPath.of(NAME).folded(), false, false),
            index(FieldPath.of(NAME), true, false));
    private static final List<IndexSchema> UNIQUES = List.of(
            IndexSchema.uniqueOn(List.of(FieldPath.of(NAME), FieldPath.of(PRICE)), false),
            IndexSchema.uniqueOn(List.of(FieldPath.of(NAME).folded(), FieldPath.of(SCORE)), false),
            IndexSchema.uniqueOn(List.of(CITY, FieldPath.of(SCORE)), true));
    private static final KindSchema KIND = new KindSchema(
            "Player",
            List.of(NAME, SCORE, TIED, PRICE, ADDRESS, TAGS),
            Stream.concat(INDEXES.stream(), Stream.of(BY_TAG)).toList(),
            UNIQUES);

    private final List<Document> documents = IntStream.range(0, ROWS)
            .mapToObj(i ->
                    new Document(KIND, Key.of(team(i % 2 == 0 ? "large" : "t" + i / 40), "Player", i), new Object[] {
                        (i % 2 == 0 ? "n" : "N") + i % 7,
                        (long) i,
                        i % 3 == 0 ? null : (Long) (1L + i % 2),
                        BigDecimal.valueOf(i, 2),
                        Map.of("city", "c" + i % 5),
                        List.of("t" + i % 3)
                    }))
            .toList();

    private long costOfAScan;

    abstract Engine engine();

    abstract Dialect dialect();

    abstract long cost(Fetch<?> fetch) throws SQLException;

    abstract void gatherStatistics() throws SQLException;

    private static IndexSchema index(FieldPath path, boolean local, boolean sparse) {
        return new IndexSchema(List.of(new Order(path, false)), local, sparse, List.of());
    }

    @BeforeAll
    void fill() throws SQLException {
        engine().prepare(List.of(KIND), SchemaMode.UPDATE);
        save(engine(), documents.toArray(Document[]::new));

        costOfAScan = cost(new Select(
                KIND,
                null,
                null,
                new Filter.Not(new Filter.Range(CITY, Filter.Bound.ABOVE, "")),
                List.of(Order.BY_KEY),
                null,
                10,
                null));
    }

    private long cost(Select select) throws SQLException {
        return cost(new QueryStatements(dialect()).select(new Table(select.kind(), dialect()), select, true));
    }

    private void assertCheap(Select select) throws SQLException {
        assertThat(cost(select)).as("%s", select).isPositive().isLessThan(costOfAScan / 20);
    }

    private void assertEveryPageIsCheap(Key<?> ancestor, IndexSchema index, Filter filter, List<Order> ascending)
            throws SQLException {
        for (List<Order> order :
                List.of(ascending, ascending.stream().map(Order::reversed).toList())) {
            Select select = new Select(KIND, ancestor, index, filter, order, null, 10, null);
            List<Document> sorted = documents.stream()
                    .filter(document -> ancestor == null || document.key().isWithin(ancestor))
                    .filter(filter)
                    .sorted((a, b) -> Cursor.of(a, order).compareTo(Cursor.of(b, order), order))
                    .toList();
            assertCheap(select);
            for (int at : List.of(3, sorted.size() / 2, sorted.size() - 20)) {
                Select page = select.page(Cursor.of(sorted.get(at), order), 10);
                assertThat(engine().query(page, Read.SNAPSHOT).value()).isEqualTo(sorted.subList(at + 1, at + 11));
                assertCheap(page);
            }
        }
    }

    @Test
    void scrollingAnIndexStaysFlatThroughTiesAndNulls() throws SQLException {
        for (IndexSchema index : INDEXES) {
            assertEveryPageIsCheap(
                    index.local() ? team("large") : null,
                    index,
                    Filter.ALL,
                    Stream.concat(index.order().stream(), Stream.of(Order.BY_KEY))
                            .toList());
        }
    }

    @Test
    void scrollingWithinAFilterStartsAtTheCursor() throws SQLException {
        FieldPath score = FieldPath.of(SCORE);
        Filter between = new Filter.And(List.of(
                new Filter.Range(score, Filter.Bound.ABOVE, 5L),
                new Filter.Range(score, Filter.Bound.BELOW, ROWS - 5L)));
        Filter one = new Filter.Equal(FieldPath.of(TIED), 1L);

        assertEveryPageIsCheap(null, BY_SCORE, between, List.of(new Order(score, true), Order.BY_KEY));
        assertEveryPageIsCheap(null, BY_TIED, one, List.of(Order.BY_KEY));
        assertEveryPageIsCheap(
                null,
                BY_TIED,
                new Filter.Not(new Filter.Equal(FieldPath.of(TIED), null)),
                List.of(BY_TIED.order().get(0), Order.BY_KEY));
        assertEveryPageIsCheap(null, BY_TIED, one, List.of(BY_TIED.order().get(0), Order.BY_KEY));
        assertEveryPageIsCheap(null, BY_TIED, new Filter.Equal(FieldPath.of(TIED), null), List.of(Order.BY_KEY));
    }

    @Test
    void scrollingTheEntitiesOfOneTagStaysFlat() throws SQLException {
        assertEveryPageIsCheap(
                null,
                BY_TAG,
                new Filter.Equal(TAG, "t1"),
                List.of(BY_SCORE.order().get(0), Order.BY_KEY));
    }

    /** Its name puts it last, so the other tests run without statistics. */
    @Test
    void withStatisticsACommonValueIsStillNotSoughtAlongThePrimaryKey() throws SQLException {
        gatherStatistics();

        assertEveryPageIsCheap(null, BY_TIED, new Filter.Equal(FieldPath.of(TIED), 2L), List.of(Order.BY_KEY));
        scrollingAnIndexStaysFlatThroughTiesAndNulls();
        scrollingTheEntitiesOfOneTagStaysFlat();
        theHoldersOfManyTuplesAreEachSoughtInTheUniqueIndex();
    }

    @Test
    void theHoldersOfManyTuplesAreEachSoughtInTheUniqueIndex() throws SQLException {
        List<Document> holders =
                IntStream.range(0, 30).mapToObj(i -> documents.get(601 * i)).toList();
        for (IndexSchema unique : UNIQUES) {
            List<Select> selects = UniqueValue.selects(
                    holders.stream().map(row -> UniqueValue.of(unique, row)).toList());

            assertThat(selects).hasSize(1);
            assertThat(engine().query(selects.get(0), Read.STRONG).value())
                    .containsExactlyInAnyOrderElementsOf(holders);
            assertCheap(selects.get(0));
        }
    }

    @Test
    void scrollingByKeyStaysFlat() throws SQLException {
        assertEveryPageIsCheap(null, null, Filter.ALL, List.of(Order.BY_KEY));
        assertEveryPageIsCheap(team("large"), null, Filter.ALL, List.of(Order.BY_KEY));
    }

    @Test
    void anAncestorQueryReadsOnlyItsGroupThoughAGlobalIndexHasItsOrder() throws SQLException {
        List<Order> order = List.of(BY_SCORE.order().get(0), Order.BY_KEY);

        assertCheap(new Select(KIND, team("t0"), null, Filter.ALL, order, null, 1, null));
        assertCheap(new Select(
                KIND,
                team("t0"),
                null,
                new Filter.Equal(FieldPath.of(TIED), 1L),
                List.of(Order.BY_KEY),
                null,
                5,
                null));
    }

    @Test
    void keysAreLookedUpAndNotScannedFor() throws SQLException {
        List<Key<?>> keys = List.of(documents.get(0).key(), documents.get(1).key());

        assertThat(cost(new LookupStatements(new Table(KIND, dialect()), dialect()).of(keys, true)))
                .isLessThan(costOfAScan / 20);
        assertCheap(new Select(
                KIND,
                null,
                null,
                new Filter.In(FieldPath.KEY, List.copyOf(keys)),
                List.of(Order.BY_KEY),
                null,
                10,
                null));
    }

    @Nested
    class LongResults extends LongResultTest {

        @Override
        Engine engine() {
            return ReadCostTest.this.engine();
        }

        @Override
        long cost(Select select) throws SQLException {
            return ReadCostTest.this.cost(select);
        }

        /** All books are of one group, so the statistics say that no key comes after a cursor's. Its name puts it last. */
        @Test
        void withStatisticsAStreamStillDoesNotWalkTheLastGroupForEachPage() throws SQLException {
            gatherStatistics();

            aStreamOfARangeInKeyOrder();
            aStreamOfFreshValues();
            aWindowOfManyMatchesInKeyOrderDoesNotSortThemAll();
            aWindowOfFewMatchesInKeyOrderDoesNotWalkTheKeys();
        }
    }
}
