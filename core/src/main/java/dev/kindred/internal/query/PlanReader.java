package dev.kindred.internal.query;

import dev.kindred.Key;
import dev.kindred.engine.Cursor;
import dev.kindred.engine.Document;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.Order;
import dev.kindred.engine.ResultLimit;
import dev.kindred.engine.Select;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** One pass over a plan's results: its subqueries merged in order, each entity once. */
final class PlanReader {

    private record SortEntry(Document row, Cursor cursor) {}

    private final Plan plan;
    private final Source source;
    private final Function<Select, List<Document>> engine;
    private final boolean unpaged;
    private final Comparator<SortEntry> byCursor;

    /** @param unpaged whether to read each subquery in one go, however large */
    PlanReader(Plan plan, Source source, Function<Select, List<Document>> engine, boolean unpaged) {
        this.plan = plan;
        this.source = source;
        this.engine = engine;
        this.unpaged = unpaged;
        this.byCursor = Comparator.comparing(SortEntry::cursor, plan.ordering);
    }

    /**
     * The first {@code limit} results after a cursor, with at least these fields.
     *
     * @param limited whether a {@link ResultLimit} applies, both to the results and to the rows that wait to be merged
     */
    List<Document> read(@Nullable Cursor after, int limit, @Nullable Set<String> fields, boolean limited) {
        List<Document> scanned = (after == null || limit == Select.NO_LIMIT) ? null : scanKeys(after, limit, fields);
        if (scanned != null) {
            return scanned;
        }
        Set<String> needed = plan.needed(fields);
        ResultLimit waiting = limited ? new ResultLimit() : null;
        Iterator<Document> merge = plan.subqueries.size() == 1
                ? open(plan.subqueries.get(0), after, limit, needed, waiting)
                : new MergeIterator(
                        plan.ordering,
                        plan.subqueries.stream()
                                .map(subquery -> open(subquery, after, limit, needed, waiting))
                                .toList());
        List<Document> rows = new ArrayList<>();
        ResultLimit size = new ResultLimit();
        Set<Key<?>> seen = new HashSet<>();
        while (rows.size() < limit && merge.hasNext()) {
            Document row = merge.next();
            if (seen.add(row.key())) {
                rows.add(row);
                if (limited) {
                    size.add(row);
                }
            }
        }
        return rows;
    }

    /** Like {@link #read}, but null unless a {@link KeyOrderScan} is the cheaper way. */
    @Nullable
    List<Document> scanKeys(Cursor after, int limit, @Nullable Set<String> fields) {
        UnsortedScan unsorted = plan.keyScannable();
        return unsorted == null ? null : KeyOrderScan.page(engine, unsorted, after, limit, fields);
    }

    /** All the results after a cursor, from one reading of each. */
    ExternalSort sorted(@Nullable Cursor after, @Nullable Set<String> fields) {
        Iterator<Document> all = all(plan.needed(fields));
        Iterator<Document> rest = after == null
                ? all
                : only(row -> plan.ordering.compare(plan.ordering.cursor(Ordering.unlisted(row)), after) > 0, all);
        return new ExternalSort(plan.kind, plan.ordering, rest, PageSizes.BYTES);
    }

    /** Hands the results to a reader, in any order and in bounded memory. */
    <R> R readEachOnce(@Nullable Set<String> fields, Function<Iterator<Document>, R> reader) {
        if (plan.disjoint || plan.subqueries.size() == 1) {
            return reader.apply(all(plan.needed(fields)));
        }
        try (ExternalSort once = sorted(null, fields)) {
            return reader.apply(once.iterator());
        }
    }

    /** The number of results, which are read but not kept unless subqueries may overlap. */
    long count() {
        Set<String> needed = plan.needed(Set.of());
        Set<Key<?>> seen = new HashSet<>();
        long count = 0;
        for (Subquery subquery : plan.subqueries) {
            for (Iterator<Document> rows = unordered(subquery, needed); rows.hasNext(); ) {
                Key<?> key = rows.next().key();
                count += (plan.disjoint || seen.add(key)) ? 1 : 0;
            }
        }
        return count;
    }

    /** Some fields, or null for all, and also those that hold these values. */
    static @Nullable Set<String> with(@Nullable Set<String> fields, Stream<FieldPath> paths) {
        if (fields == null) {
            return null;
        }
        Set<String> all = new HashSet<>(fields);
        paths.filter(path -> !path.isInKey()).forEach(path -> all.add(path.field()));
        return all;
    }

    /** The rows of each subquery in turn, which the engine need not sort. */
    private Iterator<Document> all(@Nullable Set<String> needed) {
        return new ConcatIterator<>(plan.subqueries.iterator(), subquery -> {
            if (!(subquery instanceof Subquery.Scan scan)) {
                return unordered(subquery, needed);
            }
            return scan.unsorted() == null
                    ? reader(scan, null, unpaged ? Select.NO_LIMIT : PageSizes.FIRST_SIZE, needed, null)
                    : readUnsorted(scan.unsorted(), needed);
        });
    }

    private Iterator<Document> open(
            Subquery subquery,
            @Nullable Cursor after,
            int limit,
            @Nullable Set<String> fields,
            @Nullable ResultLimit size) {
        if (!(subquery instanceof Subquery.Scan scan) || scan.engineOrder() == Subquery.EngineOrder.UNORDERED) {
            return first(limit, after, unordered(subquery, fields), size);
        }
        int side = after == null ? 1 : plan.ordering.compare(scan.fixed(), after);
        if (side < 0) {
            return Collections.emptyIterator();
        }
        Cursor from = (after == null || side > 0)
                ? null
                : new Cursor(after.values()
                        .subList(scan.fixed().values().size(), after.values().size()));
        // With many subqueries, most contribute few rows.
        int share =
                limit == Select.NO_LIMIT ? limit : Math.min(limit, Math.max(16, limit / plan.subqueries.size() * 2));
        UnsortedScan unsorted = scan.unsorted();
        Function<Cursor, Iterator<Document>> rest =
                unsorted == null ? null : cursor -> first(limit, cursor, readUnsorted(unsorted, fields), size);
        if (size == null || !scan.isExact()) {
            return reader(scan, from, scan.isExact() ? share : Math.max(share, 64), fields, rest);
        }
        Function<Select, List<Document>> weighing = select -> {
            List<Document> rows = size.read(select, engine);
            rows.forEach(size::add);
            return rows;
        };
        return new ScanReader(weighing, scan.select().page(from, share).only(fields), scan, rest);
    }

    private Iterator<Document> unordered(Subquery subquery, @Nullable Set<String> fields) {
        if (subquery instanceof Subquery.Scan scan) {
            UnsortedScan unsorted = scan.unsorted();
            List<Order> order = scan.select().order();
            return reader(
                    scan,
                    null,
                    unpaged ? Select.NO_LIMIT : 500,
                    fields,
                    unsorted == null
                            ? null
                            : cursor -> only(
                                    row -> Cursor.of(row, order).compareTo(cursor, order) > 0,
                                    readUnsorted(unsorted, fields)));
        }
        Set<Document> found = new LinkedHashSet<>();
        if (subquery instanceof Subquery.UniqueLookup owners) {
            found.addAll(owners.read(source));
        } else {
            source.lookup(((Subquery.KeyLookup) subquery).addresses()).forEach(row -> row.ifPresent(found::add));
        }
        found.removeIf(plan.filter.negate());

        return found.iterator();
    }

    private Iterator<Document> readUnsorted(UnsortedScan unsorted, @Nullable Set<String> fields) {
        return new ConcatIterator<>(
                unsorted.scans().iterator(),
                scan -> reader(scan, null, PageSizes.FIRST_SIZE, with(fields, scan.pathsReadInMemory()), null));
    }

    private Iterator<Document> reader(
            Subquery.Scan scan,
            @Nullable Cursor from,
            int limit,
            @Nullable Set<String> fields,
            @Nullable Function<Cursor, Iterator<Document>> rest) {
        // What Kindred filters is read in pages, so that memory follows the results and not the rows passed over.
        int page = (scan.isExact() || unpaged) ? limit : Math.min(limit, 500);
        return new ScanReader(engine, scan.select().page(from, page).only(fields), scan, rest);
    }

    /** The first rows after a cursor, from rows in any order, keeping no more than that many. */
    private Iterator<Document> first(
            int limit, @Nullable Cursor after, Iterator<Document> rows, @Nullable ResultLimit size) {
        PriorityQueue<SortEntry> best = new PriorityQueue<>(byCursor.reversed());
        rows.forEachRemaining(listed -> {
            Document row = Ordering.unlisted(listed);
            Cursor cursor = plan.ordering.cursor(row);
            if (after == null || plan.ordering.compare(cursor, after) > 0) {
                best.add(new SortEntry(row, cursor));
                SortEntry dropped = best.size() > limit ? best.remove() : null;
                if (size != null) {
                    if (dropped != null) {
                        size.remove(dropped.row());
                    }
                    size.add(row);
                }
            }
        });
        Deque<Document> sorted = new ArrayDeque<>(best.size());
        while (!best.isEmpty()) {
            sorted.addFirst(best.remove().row());
        }
        return sorted.iterator();
    }

    private static Iterator<Document> only(Predicate<Document> test, Iterator<Document> rows) {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false)
                .filter(test)
                .iterator();
    }
}
