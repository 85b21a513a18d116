package dev.kindred.internal.query;

import dev.kindred.Key;
import dev.kindred.engine.Cursor;
import dev.kindred.engine.Document;
import dev.kindred.engine.Grouping;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.Order;
import dev.kindred.engine.ResultLimit;
import dev.kindred.engine.Select;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan against a source. What the engine cannot filter or sort is done here, reading on until the page is full.
 * When that takes several reads of a group, they are held to one version of it, so the result is one snapshot.
 */
public final class QueryRunner implements Runner {

    private static final int SKIP_PAGE = 10_000;

    /** Up to this offset, the engine sorts the rows again for each page that is skipped. */
    private static final int MAX_SHALLOW_OFFSET = 2 * SKIP_PAGE;

    private final Plan plan;
    private final Source source;
    private final @Nullable Source fresh;

    /** @param fresh where to read each found entity again, dropping it if it no longer matches; null not to */
    public QueryRunner(Plan plan, Source source, @Nullable Source fresh) {
        this.plan = plan;
        this.source = source;
        this.fresh = fresh;
    }

    Plan plan() {
        return plan;
    }

    Source source() {
        return source;
    }

    /** Whether it reads each entity that it finds again. */
    boolean refreshes() {
        return fresh != null;
    }

    @Override
    public List<Document> list(@Nullable Cursor after, long offset, int limit, @Nullable Set<String> fields) {
        return page(after, offset, limit, fields, limit > ResultLimit.UNWEIGHED_ROWS);
    }

    /**
     * The results, fetched as they are consumed, in pages of bounded weight. Each page is a read of its own, unless
     * each would have to sort all the rows: then, after the first few pages, the rest are read at once and sorted here.
     */
    @Override
    public Stream<Document> stream(long offset, int limit, @Nullable Set<String> fields) {
        PagedRows rows = new PagedRows(this, offset, limit, fields);
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false)
                .onClose(rows::close);
    }

    @Override
    public long count(long offset, int limit) {
        if (limit <= SKIP_PAGE) {
            return page(null, offset, limit, Set.of(), false).size();
        }
        long rest = Math.max(0, count() - offset);
        return limit == Select.NO_LIMIT ? rest : Math.min(rest, limit);
    }

    /** The results without their fields, in key order. All are read before this returns, so no later write brings one up again. The caller closes the stream. */
    public Stream<Key<?>> sortedKeys(long offset, int limit) {
        KindSchema keysOnly = new KindSchema(plan.kind.name(), List.of(), List.of());
        try (Stream<Document> rows = stream(offset, limit, Set.of())) {
            ExternalSort sorted = new ExternalSort(
                    keysOnly,
                    new Ordering(List.of(Order.BY_KEY)),
                    rows.map(row -> new Document(keysOnly, row.key(), new Object[0]))
                            .iterator(),
                    PageSizes.BYTES);
            return StreamSupport.stream(
                            Spliterators.spliteratorUnknownSize(sorted.iterator(), Spliterator.ORDERED), false)
                    .onClose(sorted::close)
                    .map(Document::key);
        }
    }

    /** The rows that the results fold into, in any order. The caller closes the stream. */
    Stream<Document> fold(Grouping grouping, long offset, int limit) {
        if (grouping.isCount()) {
            return Stream.of(new Document(grouping.rows(), Grouping.ROW_KEY, new Object[] {count(offset, limit)}));
        }
        Set<String> fields = PlanReader.with(Set.of(), grouping.paths());
        Function<Iterator<Document>, Fold> folding = rows -> new Fold(grouping, rows, PageSizes.BYTES);
        Fold fold;
        if (fresh == null && offset == 0 && limit == Select.NO_LIMIT) {
            fold = SnapshotPasses.run(plan, source, rows -> rows.readEachOnce(fields, folding));
        } else if (limit <= SKIP_PAGE) {
            fold = folding.apply(list(null, offset, limit, fields).iterator());
        } else {
            try (Stream<Document> rows = stream(offset, limit, fields)) {
                fold = folding.apply(rows.iterator());
            }
        }
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(fold.rows(), Spliterator.ORDERED), false)
                .onClose(fold::close);
    }

    private long count() {
        if (fresh != null) {
            return stream(0, Select.NO_LIMIT, Set.of()).count();
        }
        Select exact = plan.exactSelect();
        return exact != null ? source.count(exact) : SnapshotPasses.run(plan, source, PlanReader::count);
    }

    /** @param limited whether a {@link ResultLimit} applies; without one, the caller knows that the rows fit */
    List<Document> page(@Nullable Cursor after, long offset, int limit, @Nullable Set<String> fields, boolean limited) {
        if (limit == 0) {
            return List.of();
        }
        Select direct = plan.direct;
        if (direct != null && offset == 0 && fresh == null && (after == null || plan.keyScannable() == null)) {
            boolean whole = after == null && limit == Select.NO_LIMIT;
            boolean capped = limited && !(whole && plan.limitedByEngine);
            if (whole && fields == null) {
                return capped ? allOf(direct) : query(direct);
            }

            Select select = direct.page(after, limit).only(plan.needed(fields));
            return capped
                    ? new ResultLimit().read(select, new GrowingRead(source, plan.ordering)::upTo)
                    : query(select);
        }
        return SnapshotPasses.run(plan, source, rows -> {
            if (offset <= MAX_SHALLOW_OFFSET || plan.seeksInIndexes()) {
                return read(rows::read, after, offset, limit, fields, limited);
            }
            try (ExternalSort sorted = rows.sorted(after, fresh == null ? fields : Set.of())) {
                return read(reader(sorted), after, offset, limit, fields, limited);
            }
        });
    }

    /** The next results from rows that have been sorted, the last of which was at {@code after}. */
    List<Document> next(ExternalSort sorted, Cursor after, int limit, @Nullable Set<String> fields) {
        return read(reader(sorted), after, limit, fields, false);
    }

    private List<Document> allOf(Select direct) {
        Select first = Objects.requireNonNull(plan.firstOfDirect);
        List<Document> rows = query(first);
        if (rows.size() < first.limit()) {
            return rows;
        }
        GrowingRead longer = new GrowingRead(source, plan.ordering);
        return new ResultLimit().read(direct, select -> select.equals(first) ? rows : longer.upTo(select));
    }

    private List<Document> query(Select select) {
        return source.query(select, false).value();
    }

    private static RowReader reader(ExternalSort sorted) {
        return (after, limit, fields, limited) -> sorted.take(limit, limited);
    }

    private List<Document> read(
            RowReader rows,
            @Nullable Cursor after,
            long offset,
            int limit,
            @Nullable Set<String> fields,
            boolean limited) {
        Cursor from = after;
        long left = offset;
        while (left > 0) {
            int step = (int) Math.min(left, SKIP_PAGE);
            List<Document> skipped = read(rows, from, step, Set.of(), false);
            if (skipped.size() < step) {
                return List.of();
            }
            from = plan.ordering.cursor(skipped.get(step - 1));
            left -= step;
        }
        return read(rows, from, limit, fields, limited);
    }

    private List<Document> read(
            RowReader rows, @Nullable Cursor after, int limit, @Nullable Set<String> fields, boolean limited) {
        if (fresh == null) {
            return rows.read(after, limit, fields, limited);
        }
        List<Document> result = new ArrayList<>();
        ResultLimit size = new ResultLimit();
        int batchSize = limited ? ResultLimit.UNWEIGHED_ROWS : limit;
        Cursor from = after;
        while (result.size() < limit) {
            int wanted = limit - result.size();
            List<Document> listed = rows.read(from, wanted, Set.of(), limited);
            for (int start = 0; start < listed.size(); start += batchSize) {
                List<Document> current =
                        refresh(fresh, listed.subList(start, Math.min(listed.size(), start + batchSize)));
                if (limited) {
                    current.forEach(size::add);
                }
                result.addAll(current);
            }
            if (listed.size() < wanted) {
                break;
            }
            from = plan.ordering.cursor(listed.get(wanted - 1));
        }
        return result;
    }

    /** The entities as they are stored, without those that no longer match. Each keeps its position in the order. */
    private List<Document> refresh(Source store, List<Document> listed) {
        List<Optional<Document>> stored =
                store.lookup(listed.stream().map(Document::address).toList());
        List<Document> current = new ArrayList<>();
        for (int i = 0; i < listed.size(); i++) {
            Document listing = listed.get(i).listing();
            stored.get(i).filter(plan.filter).ifPresent(row -> current.add(row.listedAs(listing)));
        }
        return current;
    }

    /** Gives the first results after a cursor. Each call goes on from the last row that the one before gave. */
    private interface RowReader {
        List<Document> read(@Nullable Cursor after, int limit, @Nullable Set<String> fields, boolean limited);
    }
}
