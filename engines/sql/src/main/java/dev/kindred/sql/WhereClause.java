package dev.kindred.sql;

import dev.kindred.Key;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.Filter;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.Order;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The text and the parameters of one WHERE clause.
 *
 * <p>A filter has two truth values and SQL has three. Unknown already counts as false everywhere but under NOT, so
 * negation is written {@code IS NOT TRUE}.
 */
final class WhereClause {

    private static final int SHORT_LIST = 32;

    /** SQLite refuses expressions over 1,000 deep, and a flat chain is as deep as it is long. */
    private static final int LONGEST_CHAIN = 16;

    private final Dialect dialect;
    private final Table table;
    private final @Nullable IndexSchema index;
    private final @Nullable RowKey ancestor;
    private final List<@Nullable Object> parameters;
    private final StringBuilder sql = new StringBuilder();

    WhereClause(
            Dialect dialect,
            Table table,
            @Nullable IndexSchema index,
            @Nullable RowKey ancestor,
            List<@Nullable Object> parameters) {
        this.dialect = dialect;
        this.table = table;
        this.index = index;
        this.ancestor = ancestor;
        this.parameters = parameters;
    }

    /** The seek comes first: of two bounds on one column, SQLite starts its scan at the first. */
    String of(Filter seek, Filter filter) {
        List<Filter> parts = new ArrayList<>(Filter.conjuncts(seek));
        parts.addAll(Filter.conjuncts(filter));
        if (index != null && index.sparse()) {
            for (Order step : index.order()) {
                if (!givesValue(parts, step.path())) {
                    parts.add(isNotNull(step.path()));
                }
            }
        }
        for (Filter part : Filter.conjuncts(seek)) {
            // SQLite takes IS NOT NULL for a bound too, and prefers it.
            if (part instanceof Filter.Range range && !range.path().isInKey()) {
                parts.removeIf(isNotNull(range.path())::equals);
            }
        }
        join(parts, " AND ", true);
        if (ancestor != null) {
            bind(" AND _group = ?", ancestor.group());
            if (!ancestor.path().isEmpty()) {
                bind(" AND _path >= ?", ancestor.path());
                bind(" AND _path < ?", ancestor.path() + '!');
            }
        }
        return sql.toString();
    }

    /** Whether one of these conditions says which value a path has, and that is not null. */
    static boolean givesValue(List<Filter> conditions, FieldPath path) {
        for (Filter condition : conditions) {
            if (condition instanceof Filter.Equal equal
                    && equal.value() != null
                    && StoredText.isWhole(equal.value())
                    && equal.path().equals(path)) {
                return true;
            }
        }
        return false;
    }

    private static Filter isNotNull(FieldPath path) {
        return new Filter.Not(new Filter.Equal(path, null));
    }

    private void append(Filter filter) {
        if (filter instanceof Filter.And and) {
            join(and.parts(), " AND ", true);
        } else if (filter instanceof Filter.Or or) {
            join(or.parts(), " OR ", false);
        } else if (filter instanceof Filter.Not not) {
            negate(not.part());
        } else if (filter instanceof Filter.Equal equal) {
            equal(equal.path(), equal.value());
        } else if (filter instanceof Filter.Range range) {
            range(range.path(), range.bound(), range.value());
        } else if (filter instanceof Filter.In in) {
            in(in.path(), in.values());
        } else {
            throw new IllegalArgumentException(filter + " is evaluated in memory, and cannot be sent to an engine.");
        }
    }

    private void join(List<Filter> parts, String operator, boolean whenEmpty) {
        if (parts.isEmpty()) {
            constant(whenEmpty);
            return;
        }
        sql.append('(');
        if (parts.size() > LONGEST_CHAIN) {
            join(parts.subList(0, parts.size() / 2), operator, whenEmpty);
            sql.append(operator);
            join(parts.subList(parts.size() / 2, parts.size()), operator, whenEmpty);
        } else {
            for (int i = 0; i < parts.size(); i++) {
                sql.append(i == 0 ? "" : operator);
                append(parts.get(i));
            }
        }
        sql.append(')');
    }

    private void negate(Filter part) {
        if (part instanceof Filter.Equal equal
                && equal.value() == null
                && !equal.path().isInKey()) {
            sql.append(table.comparable(equal.path(), index)).append(" IS NOT NULL");
        } else {
            sql.append('(');
            append(part);
            sql.append(") IS NOT TRUE");
        }
    }

    private void equal(FieldPath path, @Nullable Object value) {
        if (value == null && !path.isInKey()) {
            sql.append(table.comparable(path, index)).append(" IS NULL");
        } else if (value == null || !StoredText.isWhole(value)) {
            constant(false);
        } else if (path.equals(FieldPath.KEY)) {
            RowKey key = RowKey.of((Key<?>) value);
            bind("_group = ?", key.group());
            bind(" AND _path = ?", key.path());
        } else {
            compare(path, " = ", value);
        }
    }

    private void range(FieldPath path, Filter.Bound bound, Object value) {
        String operator = switch (bound) {
            case ABOVE -> " > ";
            case AT_LEAST -> " >= ";
            case BELOW -> " < ";
            case AT_MOST -> " <= ";
        };
        if (path.equals(FieldPath.KEY)) {
            keyRange(operator, RowKey.of((Key<?>) value));
        } else if (value instanceof String text && !StoredText.isWhole(text)) {
            // Half of a surrogate pair cannot be sent. The next storable text bounds the same rows.
            String next = text.substring(0, StoredText.firstBrokenChar(text)) + (char) (Character.MAX_SURROGATE + 1);
            compare(path, bound.isLower() ? " >= " : " < ", next);
        } else {
            compare(path, operator, value);
        }
    }

    private void keyRange(String operator, RowKey key) {
        if (ancestor != null && ancestor.group().equals(key.group())) {
            bind("_path" + operator + '?', key.path());
        } else {
            String group = index == null ? "?" : dialect.unestimatedText();
            bind("(_group, _path)" + operator + '(' + group + ", ", key.group());
            bind("?)", key.path());
        }
    }

    private void in(FieldPath path, List<Object> values) {
        if (path.isInKey()) {
            sql.append("(_group, _path) IN (SELECT k._group, k._path FROM ")
                    .append(dialect.keys())
                    .append(')');
            dialect.addKeys(values.stream().map(key -> RowKey.of((Key<?>) key)).toList(), parameters);
        } else {
            boolean hashed = values.size() > SHORT_LIST
                    && (index == null
                            || index.order().stream()
                                    .noneMatch(step -> step.path().equals(path)));
            bind(
                    dialect.in(table.comparable(path, index), path, hashed),
                    dialect.operands(
                            path, values.stream().filter(StoredText::isWhole).toList()));
        }
    }

    private void compare(FieldPath path, String operator, Object value) {
        sql.append(table.comparable(path, index)).append(operator);
        if (KeyParts.isPart(path)) {
            bind(dialect.marker(KeyParts.AS_TEXT), KeyParts.operand(value));
        } else {
            bind(dialect.marker(path), dialect.operand(path, value));
        }
    }

    private void constant(boolean value) {
        sql.append(value ? "TRUE" : "FALSE");
    }

    private void bind(String text, Object parameter) {
        sql.append(text);
        parameters.add(parameter);
    }
}
