package dev.kindred.sql;

import static dev.kindred.query.Criteria.where;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Ancestor;
import dev.kindred.Consistency;
import dev.kindred.EntityGroup;
import dev.kindred.ExpiresAt;
import dev.kindred.Key;
import dev.kindred.cache.CacheSettings;
import dev.kindred.engine.Answer;
import dev.kindred.engine.Capabilities;
import dev.kindred.engine.Capabilities.Feature;
import dev.kindred.engine.Document;
import dev.kindred.engine.Engine;
import dev.kindred.engine.ForwardingEngine;
import dev.kindred.engine.Read;
import dev.kindred.engine.ResultLimit;
import dev.kindred.engine.Select;
import dev.kindred.query.Query;
import dev.kindred.template.KindredTemplate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.data.annotation.Id;
import org.springframework.data.domain.Sort;

/** A tenant's list, within one group, that takes three reads. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LongListTest {

    @EntityGroup
    record Shelf(@Id long id) {}

    record Book(@Id long id, @Ancestor Key<Shelf> shelf, int score) {}

    record Loan(
            @Id long id,
            @Ancestor Key<Shelf> shelf,
            @ExpiresAt Instant due) {}

    private static final int FIRST = ResultLimit.UNWEIGHED_ROWS;
    private static final int SECOND = 32 * FIRST;
    private static final int FURTHER = 10;
    private static final int ALL = SECOND + FURTHER;
    private static final Key<Shelf> SHELF = Key.of(Shelf.class, 1L);
    private static final Query SHELVED = Query.of(where("shelf").is(SHELF));

    /** Scores tie, also where one read ends and the next begins. */
    private final List<Book> books = IntStream.rangeClosed(1, ALL)
            .mapToObj(i -> new Book(i, SHELF, i % 7))
            .toList();

    /** The size of each answer that the engine gave to a query for books. */
    private final List<Integer> answers = new ArrayList<>();

    private Runnable afterSecondRead;
    private boolean seesForeignWrites;
    private volatile Duration clockAhead;
    private KindredTemplate writer;

    /** Another engine on the one store. */
    abstract Engine open();

    @BeforeAll
    void fill() {
        writer = KindredTemplate.builder(open()).tenants(() -> "acme").build();
        writer.saveAll(books);
    }

    @BeforeEach
    void reset() {
        afterSecondRead = () -> {};
        seesForeignWrites = true;
        clockAhead = Duration.ZERO;
    }

    @AfterAll
    void close() {
        writer.close();
    }

    private KindredTemplate reader(CacheSettings cache) {
        InstantSource time = () -> Instant.now().plus(clockAhead);
        return KindredTemplate.builder(new ForwardingEngine(open()) {
                    @Override
                    public Capabilities capabilities() {
                        Capabilities own = super.capabilities();
                        Set<Feature> features = new HashSet<>(own.features());
                        features.removeIf(feature -> feature == Feature.SEES_FOREIGN_WRITES && !seesForeignWrites);
                        return new Capabilities(own.name(), features, own.maxGroups(), own.maxItems(), own.maxBytes());
                    }

                    @Override
                    public Answer<List<Document>> query(Select select, Read read) {
                        Answer<List<Document>> answer = super.query(select, read);
                        if (select.kind().name().contains("Book")) {
                            answers.add(answer.value().size());
                        }
                        if (answer.value().size() == SECOND) {
                            afterSecondRead.run();
                        }
                        return answer;
                    }
                })
                .tenants(() -> "acme")
                .clock(time.withZone(ZoneOffset.UTC))
                .cache(cache)
                .build();
    }

    private List<Book> list(KindredTemplate reader, Query query) {
        answers.clear();
        return reader.query(query, Book.class).list();
    }

    @Test
    void theThirdReadFetchesOnlyTheFurtherRows() {
        try (KindredTemplate reader = reader(CacheSettings.DEFAULTS)) {
            assertThat(list(reader, SHELVED)).isEqualTo(books);
            assertThat(answers).containsExactly(FIRST, SECOND, FURTHER);

            assertThat(list(reader, SHELVED.sort(Sort.by("score")).limit(ALL - 1)))
                    .isEqualTo(books.stream()
                            .sorted(Comparator.comparing(Book::score))
                            .limit(ALL - 1)
                            .toList());
            assertThat(answers).containsExactly(FIRST, SECOND, FURTHER - 1);
        }
    }

    @Test
    void aWriteBetweenTheReadsHasAllRowsReadAgain() {
        Book moved = new Book(7, SHELF, 99);
        afterSecondRead = () -> writer.save(moved);
        try (KindredTemplate reader = reader(CacheSettings.DEFAULTS.withEnabled(false))) {
            List<Book> found = list(reader, SHELVED.sort(Sort.by("score")));

            assertThat(found.stream().filter(book -> book.id() == moved.id())).containsExactly(moved);
            assertThat(answers).containsExactly(FIRST, SECOND, FURTHER + 1, ALL);
        } finally {
            writer.save(books.get(6));
        }
    }

    @Test
    void rowsThatExpireTogetherBetweenTheReadsAreAllLeftOut() {
        Instant due = Instant.now().plus(Duration.ofHours(1));
        writer.saveAll(
                books.stream().map(book -> new Loan(book.id(), SHELF, due)).toList());
        try (KindredTemplate reader = reader(CacheSettings.DEFAULTS.withEnabled(false))) {
            assertThat(reader.query(SHELVED, Loan.class).list().size()).isEqualTo(ALL);

            // The clock is read before each request, so the second answer is still whole.
            afterSecondRead = () -> clockAhead = Duration.ofHours(2);
            assertThat(reader.query(SHELVED, Loan.class).list().size()).isZero();
        }
    }

    @Test
    void whereOtherClientsRaiseNoVersionTheListComesWholeFromItsLastRead() {
        seesForeignWrites = false;
        try (KindredTemplate reader = reader(CacheSettings.DEFAULTS)) {
            assertThat(list(reader, SHELVED)).isEqualTo(books);
            assertThat(answers).containsExactly(FIRST, SECOND, ALL);
        }
    }

    @Test
    void anEventualListComesWholeFromItsLastRead() {
        try (KindredTemplate reader = reader(CacheSettings.DEFAULTS)) {
            // A thread that has just written would get a strong read.
            assertThat(CompletableFuture.supplyAsync(() -> list(reader, SHELVED.consistency(Consistency.EVENTUAL)))
                            .join())
                    .isEqualTo(books);
            assertThat(answers).containsExactly(FIRST, SECOND, ALL);
        }
    }

    @Test
    void aCacheWithRoomForTheListComesToHoldIt() {
        try (KindredTemplate reader = reader(CacheSettings.DEFAULTS.withMaxBytes(1L << 30))) {
            list(reader, SHELVED);
            list(reader, SHELVED);

            assertThat(list(reader, SHELVED)).isEqualTo(books);
            assertThat(answers).isEmpty();
        }
    }
}
