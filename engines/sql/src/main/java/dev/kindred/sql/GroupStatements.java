package dev.kindred.sql;

import com.github.benmanes.caffeine.cache.Cache;
import dev.kindred.engine.Document;
import dev.kindred.engine.Field;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.Filter;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.Grouping;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.Measure;
import dev.kindred.engine.Order;
import dev.kindred.engine.Select;
import dev.kindred.engine.ValueType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** Turns a {@link Select} that has a {@link Grouping} into one statement. */
final class GroupStatements {

    /** All that a statement's text depends on. */
    private record StatementSpec(
            Table table,
            @Nullable IndexSchema index,
            String condition,
            Grouping grouping,
            List<Order> order,
            int limit,
            boolean versioned) {}

    /** @param types those of the columns, which the schema of the rows may hold in another type */
    private record StatementText(String sql, KindSchema rows, List<ValueType> types) {}

    private final Dialect dialect;
    private final Cache<StatementSpec, StatementText> statements = QueryStatements.newCache(StatementText::sql);

    GroupStatements(Dialect dialect) {
        this.dialect = dialect;
    }

    Fetch<ValueAndVersion<List<Document>>> select(Table table, Select select, Grouping grouping, boolean wantsVersion) {
        RowKey scope = select.ancestor() == null ? null : RowKey.of(select.ancestor());
        List<@Nullable Object> parameters = new ArrayList<>();
        if (wantsVersion && scope != null) {
            parameters.add(scope.group());
        }
        boolean versioned = !parameters.isEmpty();
        String condition =
                new WhereClause(dialect, table, select.index(), scope, parameters).of(Filter.ALL, select.filter());
        StatementText statement = statements.get(
                new StatementSpec(
                        table, select.index(), condition, grouping, select.order(), select.limit(), versioned),
                this::build);
        return new Fetch<>(
                statement.sql(), parameters, rows -> read(rows, statement.rows(), statement.types(), versioned));
    }

    private StatementText build(StatementSpec spec) {
        Table table = spec.table();
        Grouping grouping = spec.grouping();
        List<String> values = new ArrayList<>();
        List<ValueType> types = new ArrayList<>();
        for (FieldPath key : grouping.keys()) {
            values.add(dialect.value(table, key));
            types.add(columnType(key));
        }
        for (Measure measure : grouping.measures()) {
            values.add(measure(table, measure));
            types.add(
                    measure.operation() == Measure.Operation.MIN || measure.operation() == Measure.Operation.MAX
                            ? columnType(measure.path())
                            : measure.type());
        }
        String groups = "SELECT "
                + IntStream.range(0, values.size())
                        .mapToObj(i -> values.get(i) + " AS c" + i)
                        .collect(Collectors.joining(", "))
                + " FROM " + table.through(spec.index(), true) + " WHERE " + spec.condition()
                + listed(" GROUP BY ", grouping.keys().stream().map(table::comparable));
        // The first column is for the version, and the fence keeps each aggregate from being copied into the order.
        String query = "SELECT '' AS _c0"
                + IntStream.range(0, types.size())
                        .mapToObj(i -> ", " + dialect.selected("c" + i, types.get(i)) + " AS _c" + (i + 1))
                        .collect(Collectors.joining())
                + " FROM (" + groups + QueryStatements.OPTIMIZATION_FENCE + ") g"
                + listed(" ORDER BY ", spec.order().stream().map(step -> sortedBy(step, types))) + " LIMIT "
                + spec.limit();
        List<ValueType> columns =
                Stream.concat(Stream.of(ValueType.STRING), types.stream()).toList();
        return new StatementText(
                dialect.result(spec.versioned() ? Versions.before(query, columns.size()) : query, columns),
                grouping.rows(),
                types);
    }

    /** Whether a statement failed because a sum of doubles has overflowed. */
    static boolean isOverflow(DataAccessException failure) {
        return failure.getCause() instanceof SQLException cause
                && ("22003".equals(cause.getSQLState())
                        || String.valueOf(cause.getMessage()).contains(SqliteSums.OVERFLOW));
    }

    /** The type in which a path's value is selected. A nested time is its text. */
    static ValueType columnType(FieldPath path) {
        return PgDialect.comparedAs(path);
    }

    private String measure(Table table, Measure measure) {
        FieldPath path = measure.path();
        return switch (measure.operation()) {
            case COUNT ->
                path.equals(FieldPath.KEY)
                        ? "count(*)"
                        : measure.distinct()
                                ? "count(DISTINCT " + table.comparable(path) + ')'
                                : "count(" + dialect.value(table, path) + ')';
            case SUM -> sum(table, path);
            case MIN, MAX -> dialect.extreme(table, path, measure.operation() == Measure.Operation.MIN);
        };
    }

    /** A missing primitive reads as zero, which adds nothing. So the sum is corrected once, and not each row. */
    private String sum(Table table, FieldPath path) {
        if (!path.primitive() || path.isNested() || path.type() != ValueType.LONG) {
            return dialect.sum(dialect.value(table, path), path.type());
        }

        String stored = dialect.value(table, new FieldPath(path.names(), path.type(), false));
        return "coalesce(" + dialect.sum(stored, path.type()) + ", CASE WHEN count(*) > 0 THEN 0 END)";
    }

    private String sortedBy(Order step, List<ValueType> types) {
        String column = step.path().field();
        FieldPath stored = FieldPath.of(new Field(column, types.get(Integer.parseInt(column.substring(1)))));
        return dialect.comparable(column, step.path().isFolded() ? stored.folded() : stored) + dialect.direction(step);
    }

    private static String listed(String clause, Stream<String> parts) {
        StringJoiner list = new StringJoiner(", ", clause, "").setEmptyValue("");
        parts.forEach(list::add);
        return list.toString();
    }

    private static ValueAndVersion<List<Document>> read(
            Rows rows, KindSchema schema, List<ValueType> types, boolean versioned) throws SQLException {
        GroupVersion version = null;
        List<Document> found = new ArrayList<>();
        while (rows.next()) {
            boolean holdsVersion = versioned && version == null;
            if (holdsVersion) {
                version = Versions.read(rows);
            } else {
                rows.text();
            }
            @Nullable Object[] values = new Object[types.size()];
            for (int i = 0; i < values.length; i++) {
                Object value = rows.value(types.get(i));
                values[i] = value == null ? null : schema.fields().get(i).type().coerce(value);
            }
            if (!holdsVersion) {
                found.add(new Document(schema, Grouping.ROW_KEY, values));
            }
        }
        return new ValueAndVersion<>(found, version);
    }
}
