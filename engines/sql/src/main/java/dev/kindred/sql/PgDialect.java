package dev.kindred.sql;

import dev.kindred.engine.FieldPath;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.ValueType;
import dev.kindred.engine.Values;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Values in PostgreSQL: each in its native type, and texts in the collation "C", which sorts by code point. */
final class PgDialect implements Dialect {

    /** The type to which a parameter is cast. */
    static String sqlType(ValueType type) {
        return switch (type) {
            case BOOLEAN -> "boolean";
            case LONG -> "bigint";
            case DOUBLE -> "double precision";
            case DECIMAL -> "numeric";
            case STRING, KEY -> "text";
            case BYTES -> "bytea";
            case TIMESTAMP -> "timestamp with time zone";
            case DATE -> "date";
            case NESTED -> "json";
        };
    }

    /** An array for {@link #stored} values of a type. */
    static @Nullable Object[] newArray(ValueType type, int length) {
        return switch (type) {
            case BOOLEAN -> new Boolean[length];
            case LONG -> new Long[length];
            case DOUBLE -> new Double[length];
            case BYTES -> new byte[length][];
            case DECIMAL, STRING, TIMESTAMP, DATE, KEY, NESTED -> new String[length];
        };
    }

    @Override
    public Object stored(ValueType type, Object value) {
        return switch (type) {
            case BOOLEAN, LONG, DOUBLE, BYTES -> value;
            case STRING -> StoredText.escape((String) value);
            case DECIMAL, TIMESTAMP, DATE -> value.toString();
            case KEY -> ValueType.toText(value);
            case NESTED -> StoredText.toJson(value);
        };
    }

    @Override
    public String quote(String column) {
        return '"' + column + '"';
    }

    /** A double is selected as its eight bytes, because {@code extra_float_digits} may round its text. */
    @Override
    public String selected(String column, ValueType type) {
        return type == ValueType.DOUBLE ? "float8send(" + column + ')' : column;
    }

    @Override
    public boolean keepsNegativeScale() {
        return false;
    }

    @Override
    public String comparable(String source, FieldPath path) {
        if (path.isFolded()) {
            return PgFolding.of(comparable(source, path.unfolded()));
        }
        if (!path.isNested()) {
            return path.primitive() ? orZero(source, path.type()) : source;
        }
        List<String> names = EntryTable.namesWithinSource(path);
        String json = path.isElement() ? source + ".value" : source;
        String holder = within(json, names.subList(0, Math.max(0, names.size() - 1)));
        String text =
                "(" + holder + (names.isEmpty() ? " #>> '{}'" : " ->> " + literal(names.get(names.size() - 1))) + ')';
        String value = switch (comparedAs(path)) {
            case STRING, KEY, NESTED -> '(' + text + " COLLATE \"C\")";
            case BYTES -> "decode(" + text + ", 'base64')";
            default -> "CAST(" + text + " AS " + sqlType(path.type()) + ')';
        };
        return path.primitive()
                ? "CASE json_typeof(" + holder + ") WHEN 'object' THEN " + orZero(value, path.type()) + " END"
                : value;
    }

    @Override
    public String elements(String source, boolean isElement, List<String> names, String alias) {
        return "json_array_elements(CASE json_typeof(%s) WHEN 'array' THEN %1$s END) %s"
                .formatted(within(isElement ? source + ".value" : source, names), alias);
    }

    /** An inverted index has no order, so the first rows for an element would cost as much as all of them. */
    @Override
    public boolean needsEntryTable(IndexSchema index) {
        return index.hasElements();
    }

    private static String within(String json, List<String> names) {
        return json + names.stream().map(name -> " -> " + literal(name)).collect(Collectors.joining());
    }

    /** A nested time compares as its text: parsing it depends on the session, so no index may do that. */
    static ValueType comparedAs(FieldPath path) {
        boolean isTime = path.type() == ValueType.TIMESTAMP || path.type() == ValueType.DATE;
        return isTime && path.isNested() ? ValueType.STRING : path.type();
    }

    private static String orZero(String value, ValueType type) {
        return "coalesce(" + value + ", " + literal(Values.zero(type).toString()) + ')';
    }

    private static String literal(String text) {
        StringBuilder literal = new StringBuilder("E'");
        StoredText.escape(text)
                .codePoints()
                .forEach(c ->
                        literal.append(Character.isLetterOrDigit(c) ? Character.toString(c) : "\\U%08x".formatted(c)));
        return literal.append('\'').substring(literal.indexOf("\\") < 0 ? 1 : 0);
    }

    /** An instant or a date is bound in its own type. Bound as text, it would be parsed again for each row. */
    @Override
    public Object operand(FieldPath path, Object value) {
        return switch (comparedAs(path)) {
            case TIMESTAMP -> ((Instant) value).atOffset(ZoneOffset.UTC);
            case DATE -> value;
            default -> element(path, value);
        };
    }

    private Object element(FieldPath path, Object value) {
        return comparedAs(path) == path.type() ? stored(path.type(), value) : ValueType.toText(value);
    }

    @Override
    public String marker(FieldPath path) {
        return "?::" + sqlType(comparedAs(path));
    }

    /** {@code = ANY} can walk an index, but as a filter it searches the whole list for each row. */
    @Override
    public String in(String expression, FieldPath path, boolean hashed) {
        String array = marker(path) + "[]";
        if (hashed) {
            return '(' + expression + " IN (SELECT unnest(" + array + "))) IS TRUE";
        }
        return expression
                + switch (comparedAs(path)) {
                    // These come as texts, and a subquery parses them only once.
                    case DECIMAL, TIMESTAMP, DATE -> " = ANY ((SELECT " + array + ")::" + sqlType(path.type()) + "[])";
                    default -> " = ANY (" + array + ')';
                };
    }

    @Override
    public Object operands(FieldPath path, List<Object> values) {
        return values.stream().map(value -> element(path, value)).toArray(size -> newArray(path.type(), size));
    }

    @Override
    public String tuples(List<FieldPath> paths, List<List<Object>> rows, List<@Nullable Object> parameters) {
        StringJoiner arrays = new StringJoiner(", ");
        StringJoiner columns = new StringJoiner(", ");
        for (int i = 0; i < paths.size(); i++) {
            int column = i;
            arrays.add("(SELECT " + marker(paths.get(i)) + "[])");
            columns.add("_t" + i);
            parameters.add(operands(
                    paths.get(i), rows.stream().map(row -> row.get(column)).toList()));
        }
        return "SELECT DISTINCT * FROM unnest(" + arrays + ") u(" + columns + ')';
    }

    /** The subqueries hide the arrays' length from the planner, so that one cached plan serves every length. */
    @Override
    public String keys() {
        return "(SELECT _group, _path, _n - 1 AS _n"
                + " FROM unnest((SELECT ?::text[]), (SELECT ?::text[])) WITH ORDINALITY u(_group, _path, _n)) k";
    }

    @Override
    public void addKeys(List<RowKey> keys, List<@Nullable Object> parameters) {
        parameters.add(keys.stream().map(RowKey::group).toArray(String[]::new));
        parameters.add(keys.stream().map(RowKey::path).toArray(String[]::new));
    }

    /**
     * OFFSET 0 forces one index lookup for each key. Without it, a plan cached while the table was small would keep its
     * hash join.
     *
     * <p>A local index also starts with the group, so the planner may choose it and scan a large group for each key. A
     * table with one is therefore asked for the first row at or after the key, which only the primary key can give.
     */
    @Override
    public String joinKeys(Table table) {
        String isKey = "t._group = k._group AND t._path = k._path";
        String rows = " LEFT JOIN LATERAL (SELECT ctid AS _place, * FROM " + table.name() + " t WHERE ";
        return table.hasLocalIndex()
                ? rows + "(_group, _path) >= (k._group, k._path) ORDER BY _group, _path LIMIT 1) t ON " + isKey
                : rows + isKey + " OFFSET 0) t ON true";
    }

    @Override
    public String joinVersions() {
        return " CROSS JOIN LATERAL (SELECT * FROM " + Names.GROUPS + " g WHERE g._group = k._group LIMIT 1) v";
    }

    @Override
    public String direction(boolean descending) {
        return descending ? " DESC NULLS LAST" : " NULLS FIRST";
    }

    /**
     * PostgreSQL estimates a range of keys from the group alone. So it expects no row after a key of the last group, and would walk that
     * whole group along the primary key, past the query's index.
     */
    @Override
    public String unestimatedText() {
        return "(SELECT ?::text)";
    }

    @Override
    public boolean sortsWhenItExpectsFewRows() {
        return true;
    }

    @Override
    public boolean mustSortByNull() {
        return true;
    }

    /** PostgreSQL takes no hints. The statement repeats the index's expressions, order and condition exactly. */
    @Override
    public String through(String table, @Nullable String index) {
        return table;
    }

    @Override
    public String result(String query, List<ValueType> columns) {
        return query;
    }

    @Override
    public String sum(String value, ValueType type) {
        return "sum(" + value + ')';
    }

    @Override
    public String extreme(Table table, FieldPath path, boolean least) {
        return (path.type() == ValueType.BOOLEAN ? (least ? "bool_and(" : "bool_or(") : least ? "min(" : "max(")
                + value(table, path)
                + ')';
    }

    @Override
    public String joinEach(Table table, String rows) {
        return " CROSS JOIN LATERAL (SELECT * FROM " + rows + ") t";
    }
}
