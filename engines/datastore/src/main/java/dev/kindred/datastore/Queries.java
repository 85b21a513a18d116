package dev.kindred.datastore;

import com.google.datastore.v1.Entity;
import com.google.datastore.v1.EntityResult;
import com.google.datastore.v1.PropertyReference;
import com.google.datastore.v1.Query;
import com.google.datastore.v1.QueryResultBatch;
import com.google.datastore.v1.Value;
import com.google.protobuf.Int32Value;
import com.google.rpc.Code;
import dev.kindred.Key;
import dev.kindred.engine.Answer;
import dev.kindred.engine.AssembledEngine;
import dev.kindred.engine.Capabilities;
import dev.kindred.engine.Cursor;
import dev.kindred.engine.Document;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.Filter;
import dev.kindred.engine.Grouping;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.Measure;
import dev.kindred.engine.Order;
import dev.kindred.engine.Origin;
import dev.kindred.engine.Read;
import dev.kindred.engine.ResultLimit;
import dev.kindred.engine.Select;
import dev.kindred.engine.TenantKinds;
import dev.kindred.engine.ValueType;
import dev.kindred.query.IndexNotReadyException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.InvalidDataAccessResourceUsageException;

/** Runs selects and counts. A strong read of one group is one snapshot, however many requests it takes. */
final class Queries implements AssembledEngine.QueryReads {

    private static final int SUM_PAGE = ResultLimit.UNWEIGHED_ROWS;

    private final Sessions sessions;
    private final Keys keys;
    private final Entities entities;
    private final IndexValues values;
    private final IndexEntries entries;
    private final DatastoreSettings.Mode mode;

    Queries(Sessions sessions, Keys keys, Entities entities, IndexValues values, DatastoreSettings.Mode mode) {
        this.sessions = sessions;
        this.keys = keys;
        this.entities = entities;
        this.values = values;
        this.entries = new IndexEntries(values);
        this.mode = mode;
    }

    @Override
    public Answer<List<Document>> query(Select select, Read read) {
        if (Namespaces.spansTenants(select)) {
            return new Answer<>(
                    new Namespaces(sessions, keys)
                            .query(select, one -> query(one, read).value()),
                    null,
                    read.strong() ? Origin.PRIMARY : Origin.UNBOUNDED);
        }
        Grouping grouping = select.grouping();
        if (grouping != null) {
            return sum(select, grouping, read);
        }
        List<Segment> segments = Segment.of(select);
        // With entity groups, an index lags behind its entities even on one replica.
        boolean staleIndex = mode == DatastoreSettings.Mode.ENTITY_GROUPS && !isStrong(select, read);
        return answer(select, read, segments.size() <= 1, session -> {
            List<Document> rows = new ArrayList<>();
            for (Segment segment : segments) {
                explained(segment, () -> read(session, segment, staleIndex, rows));
            }
            return rows;
        });
    }

    @Override
    public Answer<Long> count(Select select, Read read) {
        Select all = inIndexOrder(select);
        if (!leftToKindred(all).isEmpty()) {
            Answer<List<Document>> rows = query(all, read);
            return new Answer<>((long) rows.value().size(), rows.version(), rows.origin());
        }
        return answer(
                all,
                read,
                true,
                session -> Segment.of(all).stream()
                        .mapToLong(segment -> explained(
                                segment,
                                () -> segment.toQuery(keys, values)
                                        .map(query -> session.count(query.build(), segment.tenant()))
                                        .orElse(0L)))
                        .sum());
    }

    /** Has Datastore count and add up the entries of an index, as {@link Capabilities.Feature#INDEX_SUMS} says. */
    private Answer<List<Document>> sum(Select select, Grouping grouping, Read read) {
        FieldPath path =
                grouping.paths().filter(each -> !each.isInKey()).findFirst().orElseThrow();
        Select all = inIndexOrder(select);
        Filter hasValue = Filter.allOf(List.of(all.filter(), new Filter.Not(new Filter.Equal(path, null))));
        Select present = !path.isNullable()
                ? all
                : new Select(
                        all.kind(),
                        all.ancestor(),
                        all.index(),
                        hasValue,
                        all.order(),
                        null,
                        Select.NO_LIMIT,
                        Set.of());
        // A sparse index is chosen only for a query that rules nulls out.
        boolean mayHaveNulls =
                path.isNullable() && !Objects.requireNonNull(all.index()).sparse();
        return answer(all, read, !mayHaveNulls, session -> {
            Session.Totals totals = totals(session, present, Segment.reference(path));
            long entities = mayHaveNulls ? totals(session, all, null).count() : totals.count();
            Object sum = totals.count() == 0
                    ? null
                    : totals.sum().hasIntegerValue()
                            ? new Measure(Measure.Operation.SUM, path, false)
                                    .of(path.type().coerce(totals.sum().getIntegerValue()))
                            : path.type() == ValueType.DOUBLE
                                            && Double.isFinite(totals.sum().getDoubleValue())
                                    ? Double.valueOf(totals.sum().getDoubleValue())
                                    : addUp(session, present, path);
            return List.of(new Document(
                    grouping.rows(),
                    Grouping.ROW_KEY,
                    grouping.measures().stream()
                            .map(measure -> measure.operation() == Measure.Operation.SUM
                                    ? sum
                                    : Long.valueOf(measure.path().isInKey() ? entities : totals.count()))
                            .toArray()));
        });
    }

    private Session.Totals totals(Session session, Select range, @Nullable PropertyReference summed) {
        return Segment.of(range).stream()
                .findFirst()
                .flatMap(segment -> explained(
                        segment,
                        () -> segment.toQuery(keys, values)
                                .map(query -> session.aggregate(query.build(), segment.tenant(), summed))))
                .orElse(new Session.Totals(0, Value.getDefaultInstance()));
    }

    /** Reads the values, where Datastore's own sum has overflowed and so is not exact. */
    private @Nullable Object addUp(Session session, Select range, FieldPath path) {
        Measure measure = new Measure(Measure.Operation.SUM, path, false);
        Object sum = null;
        for (Cursor after = null; ; ) {
            List<Document> rows = new ArrayList<>();
            for (Segment segment : Segment.of(range.page(after, SUM_PAGE).only(Set.of(path.field())))) {
                read(session, segment, false, rows);
            }
            for (Document row : rows) {
                sum = measure.combine(sum, measure.of(path.read(row)));
            }
            if (rows.size() < SUM_PAGE) {
                return sum;
            }
            after = Cursor.of(rows.get(SUM_PAGE - 1), range.order());
        }
    }

    private <R> Answer<R> answer(Select select, Read read, boolean oneQuery, Function<Session, R> work) {
        Key<?> ancestor = select.ancestor();
        if (!isStrong(select, read)) {
            return new Answer<>(sessions.nonTransactional(false, work), null, Origin.UNBOUNDED);
        }
        if (ancestor == null) {
            return new Answer<>(sessions.nonTransactional(true, work), null, Origin.PRIMARY);
        }
        return sessions.snapshot(
                oneQuery && !read.versioned(),
                session -> new Answer<>(
                        work.apply(session),
                        read.versioned()
                                ? GroupVersions.read(ancestor, session.get(List.of(GroupVersions.keyOf(ancestor))))
                                : null,
                        Origin.PRIMARY));
    }

    private static boolean isStrong(Select select, Read read) {
        return read.strong() || (read.versioned() && select.ancestor() != null);
    }

    /** Adds a segment's rows, batch by batch, until there are enough. */
    private List<Document> read(Session session, Segment segment, boolean staleIndex, List<Document> rows) {
        Select select = segment.select();
        Query.Builder query = segment.toQuery(keys, values).orElse(null);
        if (query == null) {
            return rows;
        }
        List<Filter> unchecked = leftToKindred(select);
        boolean keysOnly = Set.of().equals(select.fields()) && unchecked.isEmpty();
        boolean covered = keysOnly || isCovered(segment);
        boolean projects = covered || (staleIndex && !segment.sorted().isEmpty());
        if (projects) {
            (keysOnly || segment.sorted().isEmpty() ? List.of(FieldPath.KEY) : segment.sorted())
                    .forEach(path -> query.addProjectionBuilder().setProperty(Segment.reference(path)));
        }
        // A client that changes a value may leave behind the property that stands for it in an index.
        Predicate<Document> wanted =
                keysOnly ? Filter.ALL : Filter.allOf(unchecked).and(select.filter());
        for (boolean more = true; more && rows.size() < select.limit(); ) {
            if (select.limit() != Select.NO_LIMIT) {
                query.setLimit(Int32Value.of(select.limit() - rows.size()));
            }
            QueryResultBatch batch = session.query(query.build(), segment.tenant());
            List<Entity> results = batch.getEntityResultsList().stream()
                    .map(EntityResult::getEntity)
                    .toList();
            List<Key<?>> found = results.stream().<Key<?>>map(entities::keyOf).toList();
            Map<Key<?>, Entity> whole = projects && !covered ? session.get(found) : Map.of();
            for (int i = 0; i < results.size(); i++) {
                Key<?> key = found.get(i);
                Entity entity = projects ? whole.get(key) : results.get(i);
                Document row = entity == null ? null : entities.read(select.kind(), key, entity);
                if (covered) {
                    row = entries.row(segment, key, results.get(i));
                }
                if ((covered || staleIndex) && row != null) {
                    row = entries.atProjection(row, segment, results.get(i));
                }
                if (row != null && wanted.test(row.listing())) {
                    rows.add(covered || staleIndex ? row : entries.atEntity(row, select, results.get(i)));
                }
            }
            more = batch.getMoreResults() == QueryResultBatch.MoreResultsType.NOT_FINISHED
                    || (query.hasLimit() && results.size() == query.getLimit().getValue());
            query.setStartCursor(batch.getEndCursor());
        }
        return rows;
    }

    /** Whether the index has every wanted field exactly. It drops a decimal's scale and the sign of a zero. */
    private static boolean isCovered(Segment segment) {
        Set<String> wanted = segment.select().fields();
        return wanted != null
                && Stream.concat(segment.equal().keySet().stream(), segment.sorted().stream())
                        .filter(path -> !path.isNested()
                                && !path.isComputed()
                                && path.type() != ValueType.DECIMAL
                                && path.type() != ValueType.DOUBLE)
                        .map(FieldPath::field)
                        .toList()
                        .containsAll(wanted);
    }

    /** The filter that leaves nulls out of a sparse index. Datastore lists a null if another index needs it. */
    private static List<Filter> leftToKindred(Select select) {
        IndexSchema index = select.index();
        if (index == null || !index.sparse()) {
            return List.of();
        }
        List<Filter> conditions = Filter.conjuncts(select.filter());
        return index.order().stream()
                .filter(step -> step.path().isNullable())
                .map(step -> new Filter.Equal(step.path(), null))
                .filter(isNull -> conditions.contains(isNull)
                        || conditions.stream()
                                .noneMatch(condition -> condition instanceof Filter.Leaf leaf
                                        && leaf.path().equals(isNull.path())))
                .<Filter>map(Filter.Not::new)
                .toList();
    }

    /** All of a select's rows, in the order of the one native index that is sure to be deployed. */
    private static Select inIndexOrder(Select select) {
        IndexSchema index = select.index();
        List<Order> order = new ArrayList<>(index == null ? List.of() : index.order());
        order.add(Order.BY_KEY);
        return new Select(
                select.kind(), select.ancestor(), index, select.filter(), order, null, Select.NO_LIMIT, Set.of());
    }

    private static <R> R explained(Segment segment, Supplier<R> work) {
        try {
            return work.get();
        } catch (InvalidDataAccessResourceUsageException e) {
            String message = String.valueOf(e.getMessage());
            if (ErrorTranslator.code(e) != Code.FAILED_PRECONDITION || !message.contains("index")) {
                throw e;
            }
            if (message.contains("not ready")) {
                throw new IndexNotReadyException(
                        "A query on %s needs an index that Datastore is still building. Try again later: gcloud datastore indexes list shows its state."
                                .formatted(TenantKinds.plain(
                                        segment.select().kind().name())),
                        e);
            }
            throw IndexFile.missing(segment, e);
        }
    }
}
