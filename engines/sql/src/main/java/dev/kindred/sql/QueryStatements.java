package dev.kindred.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.kindred.Key;
import dev.kindred.engine.Cursor;
import dev.kindred.engine.Document;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.Filter;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.Order;
import dev.kindred.engine.ResultLimit;
import dev.kindred.engine.Select;
import dev.kindred.engine.SortableKey;
import dev.kindred.engine.ValueType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a {@link Select} into one statement, and so one snapshot. Queries that differ only in their values share its text. */
final class QueryStatements {

    /** A limit up to this, or that of a list's first read, is part of the text, so that PostgreSQL keeps one plan for it. */
    private static final int LARGEST_LITERAL_LIMIT = 128;

    /** Neither database reorders or merges a subquery that has a limit. */
    static final String OPTIMIZATION_FENCE = " LIMIT " + Select.NO_LIMIT;

    /** A bare parameter would have SQLite compile the statement again each time it is bound. */
    private static final String BOUND_LIMIT = "(? + 0)";

    private final Dialect dialect;
    private final Cache<StatementSpec, StatementText> statements = newCache(StatementText::sql);

    QueryStatements(Dialect dialect) {
        this.dialect = dialect;
    }

    /** A cache of statements that is bounded by the length of their texts. */
    static <K, V> Cache<K, V> newCache(Function<V, String> text) {
        return Caffeine.newBuilder()
                .maximumWeight(4_000_000)
                .weigher((K key, V statement) -> text.apply(statement).length())
                .executor(Runnable::run)
                .build();
    }

    Fetch<ValueAndVersion<List<Document>>> select(Table table, Select select, boolean wantsVersion) {
        Key<?> ancestor = select.ancestor();
        RowKey scope = ancestor == null ? null : RowKey.of(ancestor);
        List<@Nullable Object> parameters = new ArrayList<>();
        if (wantsVersion && scope != null) {
            parameters.add(scope.group());
        }
        boolean versioned = !parameters.isEmpty();
        StatementText statement = statements.get(spec(table, select, scope, versioned, parameters), this::buildSelect);
        return new Fetch<>(
                statement.sql(),
                parameters,
                rows -> ancestor == null || scope == null
                        ? readGlobal(rows, statement.projection())
                        : readWithin(rows, statement.projection(), ancestor, scope, versioned));
    }

    /** A query for the keys of a select's rows, as the columns _c0 and _c1. */
    String keys(Table table, Select select, List<@Nullable Object> parameters) {
        StatementSpec spec =
                spec(table, select, select.ancestor() == null ? null : RowKey.of(select.ancestor()), false, parameters);
        return query(spec, "_group AS _c0, _path AS _c1");
    }

    /** The FROM clause, and all after it, of a query for a select's rows in one group.
     *
     * @param within the condition that takes the place of the select's ancestor */
    String rowsWithin(Table table, Select select, String within, List<@Nullable Object> parameters) {
        Cursor after = select.after();
        String condition = new WhereClause(dialect, table, select.index(), null, parameters)
                .of(after == null ? Filter.ALL : new Filter.Or(after.seeks(select.order())), select.filter());
        RangeScan scan = new RangeScan("", condition + " AND " + within, order(select, Filter.ALL), true);
        StatementSpec spec =
                new StatementSpec(table, select.index(), List.of(scan), null, select.limit(), false, true, false);
        return from(spec, scan) + (select.limit() == Select.NO_LIMIT ? "" : orderBy(spec, scan)) + " LIMIT "
                + select.limit();
    }

    private StatementSpec spec(
            Table table, Select select, @Nullable RowKey scope, boolean versioned, List<@Nullable Object> parameters) {
        boolean literal = select.limit() <= LARGEST_LITERAL_LIMIT
                || select.limit() == ResultLimit.UNWEIGHED_ROWS
                || select.limit() == Select.NO_LIMIT;
        boolean limitHidden = dialect.sortsWhenItExpectsFewRows()
                && select.limit() != Select.NO_LIMIT
                && (select.after() != null || !literal);
        List<RangeScan> scans = new ArrayList<>();
        for (Filter seek : seeks(select)) {
            TupleJoin join = TupleJoin.of(select, table, dialect, parameters);
            String condition = new WhereClause(dialect, table, select.index(), scope, parameters).of(seek, join.rest());
            scans.add(new RangeScan(join.from(), condition.concat(join.condition()), order(select, seek), true));
            if (!literal) {
                parameters.add((long) select.limit());
            }
        }
        if (!literal && (limitHidden || scans.size() > 1)) {
            parameters.add((long) select.limit());
        }
        return new StatementSpec(
                table,
                select.index(),
                scans,
                select.fields(),
                literal ? select.limit() : 0,
                limitHidden,
                scope != null,
                versioned);
    }

    Fetch<ValueAndVersion<Long>> count(Table table, Select select, boolean wantsVersion) {
        RowKey scope = select.ancestor() == null ? null : RowKey.of(select.ancestor());
        List<@Nullable Object> parameters = new ArrayList<>();
        if (wantsVersion && scope != null) {
            parameters.add(scope.group());
        }
        boolean versioned = !parameters.isEmpty();
        String condition =
                new WhereClause(dialect, table, select.index(), scope, parameters).of(Filter.ALL, select.filter());
        StatementSpec spec = new StatementSpec(
                table,
                select.index(),
                List.of(new RangeScan("", condition, List.of(), filtersBeyondIndex(select))),
                Set.of(),
                0,
                false,
                false,
                versioned);
        return new Fetch<>(statements.get(spec, this::buildCount).sql(), parameters, rows -> {
            rows.next();
            return new ValueAndVersion<>(rows.number(), versioned ? Versions.read(rows) : null);
        });
    }

    /**
     * The conditions for the rows after the cursor. With an index, each is one range of that index. Without one, each
     * would scan the table, so they are joined into one.
     */
    private static List<Filter> seeks(Select select) {
        Cursor after = select.after();
        if (after == null) {
            return List.of(Filter.ALL);
        }
        List<Filter> seeks = after.seeks(select.order());
        return select.index() == null || seeks.isEmpty() ? List.of(new Filter.Or(seeks)) : seeks;
    }

    /**
     * The ORDER BY of one range, written so that the planner sees that the index has this order. A property that an
     * equality fixes is left out, unless the dialect must sort by it when it is null.
     */
    private List<Order> order(Select select, Filter seek) {
        IndexSchema index = select.index();
        if (index == null) {
            return select.order();
        }
        if (findsOneAtMost(select, index)) {
            return List.of();
        }

        boolean reversed = select.order().get(select.order().size() - 1).descending();
        List<Filter> conditions = Filter.conjuncts(Filter.allOf(List.of(seek, select.filter())));
        List<Order> order = new ArrayList<>(select.order());
        int nulls = 0;
        for (Order step : index.order()) {
            for (Filter condition : conditions) {
                if (condition instanceof Filter.Equal equal && equal.path().equals(step.path())) {
                    order.subList(nulls, order.size())
                            .removeIf(other -> other.path().equals(step.path()));
                    if (equal.value() == null && dialect.mustSortByNull()) {
                        order.add(nulls++, reversed ? step.reversed() : step);
                    }
                    break;
                }
            }
        }
        return order;
    }

    /** Whether it names each value of a unique index. The database would set up a sort even for that one row. */
    private static boolean findsOneAtMost(Select select, IndexSchema index) {
        if (!index.unique() || (index.local() && select.ancestor() == null)) {
            return false;
        }

        for (Order step : index.order()) {
            if (!WhereClause.givesValue(Filter.conjuncts(select.filter()), step.path())) {
                return false;
            }
        }
        return true;
    }

    private static boolean filtersBeyondIndex(Select select) {
        IndexSchema index = select.index();
        return index == null
                || Filter.leaves(select.filter())
                        .anyMatch(leaf -> index.order().stream()
                                .noneMatch(step -> step.path().equals(leaf.path())));
    }

    private StatementText buildSelect(StatementSpec spec) {
        SelectedColumns projection = new SelectedColumns(spec.table(), spec.fields());
        List<String> key = spec.withinGroup() ? List.of("_path") : List.of("_group", "_path");
        String query = query(spec, projection.selectList(key));
        List<ValueType> types = projection.types(key.size());
        return new StatementText(
                dialect.result(spec.versioned() ? Versions.before(query, types.size()) : query, types), projection);
    }

    private String query(StatementSpec spec, String selectList) {
        String limit = spec.limit() == 0 ? BOUND_LIMIT : String.valueOf(spec.limit());
        String inner = " LIMIT " + (spec.limitHidden() ? "(SELECT " + limit + ')' : limit);
        List<String> ranges = spec.scans().stream()
                .map(scan -> "SELECT " + selectList + " FROM " + from(spec, scan) + orderBy(spec, scan)
                        + (scan.order().isEmpty() && spec.limit() == Select.NO_LIMIT ? "" : inner))
                .toList();
        // Both databases run the branches of a UNION ALL in turn, and stop at the limit.
        return (ranges.size() == 1 && !spec.limitHidden())
                ? ranges.get(0)
                : ranges.stream()
                        .map(range -> "SELECT * FROM (" + range + ") r")
                        .collect(Collectors.joining(" UNION ALL ", "", " LIMIT " + limit));
    }

    private StatementText buildCount(StatementSpec spec) {
        String version = spec.versioned() ? ", " + Versions.of("?") + " AS _c1" : "";
        return new StatementText(
                dialect.result(
                        "SELECT count(*) AS _c0" + version + " FROM "
                                + from(spec, spec.scans().get(0)),
                        spec.versioned() ? List.of(ValueType.LONG, ValueType.STRING) : List.of(ValueType.LONG)),
                new SelectedColumns(spec.table(), spec.fields()));
    }

    private String from(StatementSpec spec, RangeScan scan) {
        String rows =
                scan.joined() + spec.table().through(spec.index(), scan.withFields()) + " WHERE " + scan.condition();
        // To save a sort, a planner might scan a whole global index for one group's rows. The subquery prevents that.
        boolean mayScanGlobalIndex = spec.withinGroup()
                && spec.index() == null
                && scan.order().size() > 1
                && !spec.table().kind().indexes().isEmpty();
        return mayScanGlobalIndex ? "(SELECT * FROM " + rows + OPTIMIZATION_FENCE + ") t" : rows;
    }

    private String orderBy(StatementSpec spec, RangeScan scan) {
        StringJoiner steps = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
        for (Order step : scan.order()) {
            if (step.path().equals(FieldPath.KEY)) {
                String direction = step.descending() ? " DESC" : "";
                steps.add((spec.withinGroup() ? "" : "_group" + direction + ", ") + "_path" + direction);
            } else {
                steps.add(spec.table().comparable(step.path(), spec.index()) + dialect.direction(step));
            }
        }
        return steps.toString();
    }

    private static ValueAndVersion<List<Document>> readWithin(
            Rows rows, SelectedColumns projection, Key<?> ancestor, RowKey scope, boolean versioned)
            throws SQLException {
        GroupVersion version = null;
        if (versioned && rows.next()) {
            version = Versions.read(rows);
            projection.skip(rows);
        }
        List<Document> documents = new ArrayList<>();
        while (rows.next()) {
            documents.add(projection.read(scope.descendant(ancestor, rows.requiredText(), projection.kind()), rows));
        }
        return new ValueAndVersion<>(documents, version);
    }

    private static ValueAndVersion<List<Document>> readGlobal(Rows rows, SelectedColumns projection)
            throws SQLException {
        List<Document> documents = new ArrayList<>();
        String lastGroup = null;
        Key<?> root = null;
        while (rows.next()) {
            String group = rows.requiredText();
            if (root == null || !group.equals(lastGroup)) {
                root = SortableKey.decode(null, group, 0, projection.kind());
                lastGroup = group;
            }
            String path = rows.requiredText();
            documents.add(projection.read(
                    path.isEmpty() ? root : SortableKey.decode(root, path, 0, projection.kind()), rows));
        }
        return new ValueAndVersion<>(documents, null);
    }

    /**
     * All that a statement's text depends on.
     *
     * @param limit 0 when it is a parameter
     * @param limitHidden whether each range has its limit in a subquery, so that the planner cannot see it and plans to
     *     give the first rows quickly. The limit is repeated around the ranges, since PostgreSQL takes an unknown limit
     *     for a tenth of the table.
     */
    private record StatementSpec(
            Table table,
            @Nullable IndexSchema index,
            List<RangeScan> scans,
            @Nullable Set<String> fields,
            int limit,
            boolean limitHidden,
            boolean withinGroup,
            boolean versioned) {}

    /**
     * One range of rows. A count's has no order.
     *
     * @param joined what stands before the table, as a {@link TupleJoin} has it
     * @param withFields whether it needs more than its index holds
     */
    private record RangeScan(String joined, String condition, List<Order> order, boolean withFields) {}

    private record StatementText(String sql, SelectedColumns projection) {}
}
