package dev.kindred.internal.query;

import dev.kindred.engine.Address;
import dev.kindred.engine.Answer;
import dev.kindred.engine.Capabilities;
import dev.kindred.engine.Document;
import dev.kindred.engine.Expiry;
import dev.kindred.engine.Field;
import dev.kindred.engine.Filter;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.Order;
import dev.kindred.engine.Origin;
import dev.kindred.engine.PagedScan;
import dev.kindred.engine.ResultLimit;
import dev.kindred.engine.Select;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A source without the entities that have expired.
 *
 * <p>It lies above the cache, and first asks a query as it is and drops the expired rows. So a cached answer never depends on the time. Only where that leaves a page short does it ask again: with the time in the filter if the engine takes any filter or the query is derived, and otherwise page by page. A grouping has the time in its filter from the start.
 */
public final class UnexpiredSource implements Source {

    private static final int ATTEMPTS = 3;
    private static final int PAGE = 500;

    /** Small, since each stored entity may be a megabyte. */
    private static final int FIRST_ENTITIES_PAGE = 32;

    private final Source source;

    private final boolean takesAnyFilter;
    private final InstantSource clock;
    private final @Nullable Consumer<Instant> expiries;

    /** @param expiries hears when each entity that counts towards an answer will expire */
    public UnexpiredSource(
            Source source, Capabilities engine, InstantSource clock, @Nullable Consumer<Instant> expiries) {
        this.source = source;
        this.takesAnyFilter = engine.has(Capabilities.Feature.AD_HOC_QUERIES);
        this.clock = clock;
        this.expiries = expiries;
    }

    /** Whether a query on this kind, with these descendants, reads any kind that expires. */
    public static boolean isNeeded(KindSchema kind, List<Select> descendants) {
        boolean needed = kind.expiry() != null;
        for (int i = 0; i < descendants.size() && !needed; i++) {
            needed = isNeeded(descendants.get(i).kind(), descendants.get(i).descendants());
        }
        return needed;
    }

    /** The rows of a grouping do not tell when their entities expire, so a listener has the entities read and folded. */
    @Override
    public Derivations.Support support(Select derived) {
        return expiries != null && derived.grouping() != null ? Derivations.Support.NONE : source.support(derived);
    }

    @Override
    public List<Optional<Document>> lookup(List<Address> addresses) {
        List<Optional<Document>> found = source.lookup(addresses);
        Instant now = clock.instant();
        return found.stream()
                .map(stored -> stored.filter(row -> keeps(row, now)))
                .toList();
    }

    @Override
    public Answer<List<Document>> query(Select select, boolean versioned) {
        if (!isNeeded(select.kind(), select.descendants())) {
            return source.query(select, versioned);
        }
        Instant now = clock.instant();
        if (select.grouping() != null) {
            return source.uncached().query(filtered(select, now), versioned);
        }
        Select asked = Expiry.fetching(select);
        boolean filters = takesAnyFilter || select.isDerived();
        if (select.ancestor() != null || !filters) {
            Answer<List<Document>> answer = source.query(asked, versioned);
            List<Document> rows = kept(answer.value(), now);
            if (rows.size() == answer.value().size()) {
                return answer;
            }
            if (answer.value().size() < select.limit() && !select.isDerived()) {
                return new Answer<>(rows, answer.version(), answer.origin());
            }
        }
        if (!filters) {
            return scan(asked, now, rows -> rows.limit(select.limit()).toList());
        }
        Answer<List<Document>> answer = source.uncached().query(filtered(asked, now), versioned);
        return new Answer<>(kept(answer.value(), now), answer.version(), answer.origin());
    }

    @Override
    public long count(Select select) {
        if (select.kind().expiry() == null) {
            return source.count(select);
        }
        Select asked = Expiry.fetching(select.only(Set.of()).page(null, PAGE));
        Instant now = clock.instant();
        if (!takesAnyFilter || expiries != null) {
            return scan(asked, now, Stream::count).value();
        }
        if (select.ancestor() != null) {
            List<Document> rows = source.query(withOrderFields(asked), false).value();
            if (rows.size() < PAGE) {
                return kept(rows, now).size();
            }
        }
        return source.uncached().count(filtered(select, now));
    }

    /** Gives a reader the query's rows, whatever its limit, from one version of the group. A group that keeps changing is read at once. */
    private <R> Answer<R> scan(Select select, Instant now, Function<Stream<Document>, R> reader) {
        Select paged =
                withOrderFields(select).page(select.after(), select.fields() == null ? FIRST_ENTITIES_PAGE : PAGE);
        for (int attempt = 0; ; attempt++) {
            Pages pages = new Pages();
            Iterator<Document> rows = attempt < ATTEMPTS
                    ? new PagedScan(paged, pages::next)
                    : new ResultLimit()
                            .read(paged.page(select.after(), Select.NO_LIMIT), pages::only)
                            .iterator();
            R result = reader.apply(
                    StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false)
                            .filter(row -> keeps(row, now)));
            if (!pages.sawChange) {
                return new Answer<>(result, pages.version, Objects.requireNonNull(pages.origin));
            }
        }
    }

    private List<Document> kept(List<Document> rows, Instant now) {
        return rows.stream().filter(row -> keeps(row, now)).toList();
    }

    /** False for a row that has expired, or that came with a descendant which has. */
    private boolean keeps(Document row, Instant now) {
        if (Expiry.isExpired(row, now)) {
            return false;
        }
        for (List<Document> branch : row.descendants()) {
            if (!branch.stream().allMatch(below -> keeps(below, now))) {
                return false;
            }
        }
        Instant expiry = Expiry.of(row);
        if (expiries != null && expiry != null) {
            expiries.accept(expiry);
        }
        return true;
    }

    private static Select withOrderFields(Select select) {
        return select.only(
                PlanReader.with(select.fields(), select.order().stream().map(Order::path)));
    }

    private static Select filtered(Select select, Instant now) {
        Field expiry = select.kind().expiry();
        return new Select(
                select.kind(),
                select.ancestor(),
                select.index(),
                expiry == null
                        ? select.filter()
                        : Filter.allOf(List.of(select.filter(), new Filter.Not(Expiry.expired(expiry, now)))),
                select.order(),
                select.after(),
                select.limit(),
                select.fields(),
                select.grouping(),
                select.descendants().stream().map(below -> filtered(below, now)).toList());
    }

    /** The reads of one scan. */
    private final class Pages {
        @Nullable
        GroupVersion version;

        @Nullable
        Origin origin;

        boolean sawChange;

        List<Document> next(Select page) {
            GroupVersion before = version;
            List<Document> rows = only(page);
            sawChange |= before != null && !before.equals(version);
            return rows;
        }

        /** A read that replaces those before it. */
        List<Document> only(Select select) {
            Answer<List<Document>> answer = source.query(select, select.ancestor() != null);
            version = answer.version();
            origin = answer.origin();
            return answer.value();
        }
    }
}
