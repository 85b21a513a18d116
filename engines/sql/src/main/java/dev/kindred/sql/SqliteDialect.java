package dev.kindred.sql;

import dev.kindred.engine.CaseFolding;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.NestedJson;
import dev.kindred.engine.ValueType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Values in SQLite. Times are microseconds and dates are days since 1970. A decimal is its text. A double lies in a
 * column that converts nothing, which keeps -0.0; NaN is the text {@code NaN}, which sorts above every number.
 */
final class SqliteDialect implements Dialect {

    /** The Base64 digits that ASCII sorts before the letters and Base64 after them. */
    private static final String LATE_DIGITS = "0123456789+/";

    @Override
    public Object stored(ValueType type, Object value) {
        return switch (type) {
            case BOOLEAN -> (Boolean) value ? 1L : 0L;
            case LONG, BYTES -> value;
            case DOUBLE -> ((Double) value).isNaN() ? "NaN" : value;
            case STRING -> StoredText.escape((String) value);
            case TIMESTAMP -> micros((Instant) value);
            case DATE -> ((LocalDate) value).toEpochDay();
            case DECIMAL, KEY -> ValueType.toText(value);
            case NESTED -> StoredText.toJson(value);
        };
    }

    private static long micros(Instant instant) {
        return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
    }

    /** SQLite takes a name in double quotes for a text if there is no such column. In backticks it is an error. */
    @Override
    public String quote(String column) {
        return '`' + column + '`';
    }

    @Override
    public String selected(String column, ValueType type) {
        return column;
    }

    @Override
    public boolean keepsNegativeScale() {
        return true;
    }

    @Override
    public String comparable(String source, FieldPath path) {
        if (path.isFolded()) {
            return folded(comparable(source, path.unfolded()));
        }
        List<String> names = EntryTable.namesWithinSource(path);
        String json = path.isElement() ? json(source) : source;
        String value = !path.isNested()
                ? source
                : nested(
                        names.isEmpty() ? source + ".value" : "json_extract(" + json + ", " + jsonPath(names) + ')',
                        path);
        if (path.type() == ValueType.DECIMAL) {
            return DecimalOrder.sql(value);
        }
        if (!path.primitive()) {
            return value;
        }
        String orZero = "coalesce(" + value + (path.type() == ValueType.STRING ? ", char(1, 1))" : ", 0)");
        return path.isNested()
                ? "CASE json_type(%s, %s) WHEN 'object' THEN %s END"
                        .formatted(json, jsonPath(names.subList(0, names.size() - 1)), orZero)
                : orZero;
    }

    @Override
    public String elements(String source, boolean isElement, List<String> names, String alias) {
        return "json_each(iif(json_type(%s, %s) = 'array', %1$s, NULL), %2$s) %s"
                .formatted(isElement ? json(source) : source, jsonPath(names), alias);
    }

    /** SQLite allows no subquery in an index, and folding needs one. */
    @Override
    public boolean needsEntryTable(IndexSchema index) {
        return index.isComputed();
    }

    /** An element that holds further values, as JSON; null for any other. */
    private static String json(String element) {
        return "iif(%s.atom IS NULL, %1$s.value, NULL)".formatted(element);
    }

    /** {@link CaseFolding#fold} in SQLite's own functions. Beyond ASCII it takes one step for each distinct character. */
    private static String folded(String text) {
        String capitals = CaseFolding.capitals();
        return """
      CASE WHEN length(%1$s) = length(CAST(%1$s AS BLOB)) THEN lower(%1$s) ELSE (
          WITH RECURSIVE f(folded, rest) AS (SELECT %1$s, %1$s UNION ALL SELECT
              replace(folded, %2$s, substr('%4$s' || %2$s, instr('%3$s' || %2$s, %2$s), 1)), replace(rest, %2$s, '')
          FROM f WHERE length(rest) > 0)
          SELECT folded FROM f WHERE length(rest) = 0) END""".formatted(text, "substr(rest, 1, 1)", capitals, CaseFolding.fold(capitals));
    }

    private static String nested(String value, FieldPath path) {
        return switch (path.type()) {
            case BOOLEAN, NESTED -> value;
            case LONG -> "CAST(" + value + " AS INTEGER)";
            case DOUBLE ->
                "CASE %s WHEN 'NaN' THEN 'NaN' WHEN 'Infinity' THEN 9e999 WHEN '-Infinity' THEN -9e999 ELSE CAST(%1$s AS REAL) END"
                        .formatted(value);
            case BYTES -> {
                String text = "rtrim(" + value + ", '=')";
                for (int i = 0; i < LATE_DIGITS.length(); i++) {
                    text = "replace(" + text + ", '" + LATE_DIGITS.charAt(i) + "', '{" + (char) ('a' + i) + "')";
                }
                yield text;
            }
            case DECIMAL, STRING, TIMESTAMP, DATE, KEY -> value;
        };
    }

    private static String jsonPath(List<String> names) {
        StringBuilder text = new StringBuilder("'$");
        for (String name : names) {
            text.append(".\"");
            StoredText.escape(name)
                    .chars()
                    .forEach(c -> text.append(Character.isLetterOrDigit(c) ? (char) c : "\\u%04x".formatted(c)));
            text.append('"');
        }
        return text.append('\'').toString();
    }

    @Override
    public Object operand(FieldPath path, Object value) {
        if (value instanceof BigDecimal decimal) {
            return DecimalOrder.of(decimal);
        }
        if (path.isNested() && value instanceof byte[]) {
            String text = ValueType.toText(value).replace("=", "");
            for (int i = 0; i < LATE_DIGITS.length(); i++) {
                text = text.replace(LATE_DIGITS.substring(i, i + 1), "{" + (char) ('a' + i));
            }
            return text;
        }
        boolean asText = path.isNested() && (value instanceof Instant || value instanceof LocalDate);
        return asText ? ValueType.toText(value) : stored(path.type(), value);
    }

    @Override
    public String marker(FieldPath path) {
        return "?";
    }

    @Override
    public String in(String expression, FieldPath path, boolean hashed) {
        return expression + " IN (SELECT " + fromJson("value", path) + " FROM json_each(?))";
    }

    @Override
    public Object operands(FieldPath path, List<Object> values) {
        return NestedJson.write(
                values.stream().map(value -> inJson(path, value)).toList());
    }

    @Override
    public String tuples(List<FieldPath> paths, List<List<Object>> rows, List<@Nullable Object> parameters) {
        parameters.add(NestedJson.write(rows.stream()
                .map(row -> IntStream.range(0, paths.size())
                        .mapToObj(i -> inJson(paths.get(i), row.get(i)))
                        .toList())
                .toList()));
        return IntStream.range(0, paths.size())
                .mapToObj(i -> fromJson("value ->> " + i, paths.get(i)) + " AS _t" + i)
                .collect(Collectors.joining(", ", "SELECT DISTINCT ", " FROM json_each(?)"));
    }

    /** An {@link #operand} in a form that JSON can carry. */
    private Object inJson(FieldPath path, Object value) {
        Object operand = operand(path, value);
        return operand instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : operand;
    }

    /** The operand again, from an expression for what {@link #inJson} gave. */
    private static String fromJson(String element, FieldPath path) {
        if (path.type() == ValueType.BYTES && !path.isNested()) {
            return "unhex(" + element + ')';
        }
        return path.type() == ValueType.DOUBLE
                ? "CASE %s WHEN 'Infinity' THEN 9e999 WHEN '-Infinity' THEN -9e999 ELSE %1$s END".formatted(element)
                : element;
    }

    @Override
    public String keys() {
        return "(SELECT value ->> 0 AS _group, value ->> 1 AS _path, key AS _n FROM json_each(?)) k";
    }

    @Override
    public void addKeys(List<RowKey> keys, List<@Nullable Object> parameters) {
        parameters.add(NestedJson.write(
                keys.stream().map(key -> List.of(key.group(), key.path())).toList()));
    }

    @Override
    public String joinKeys(Table table) {
        return " LEFT JOIN " + table.name() + " t ON t._group = k._group AND t._path = k._path";
    }

    @Override
    public String joinVersions() {
        return " CROSS JOIN " + Names.GROUPS + " v ON v._group = k._group";
    }

    @Override
    public String direction(boolean descending) {
        return descending ? " DESC" : "";
    }

    @Override
    public String unestimatedText() {
        return "?";
    }

    @Override
    public boolean sortsWhenItExpectsFewRows() {
        return false;
    }

    @Override
    public boolean mustSortByNull() {
        return false;
    }

    @Override
    public String through(String table, @Nullable String index) {
        return index == null ? table : table + " INDEXED BY " + index;
    }

    @Override
    public String result(String query, List<ValueType> columns) {
        return PackedRows.pack(query, columns);
    }

    @Override
    public String value(Table table, FieldPath path) {
        return table.comparable(
                path.type() == ValueType.DECIMAL ? new FieldPath(path.names(), ValueType.STRING, false) : path);
    }

    @Override
    public String sum(String value, ValueType type) {
        return SqliteSums.of(value, type);
    }

    /** A decimal is its text, which rides behind the text that sorts as it does. */
    @Override
    public String extreme(Table table, FieldPath path, boolean least) {
        String function = least ? "min(" : "max(";
        return path.type() != ValueType.DECIMAL
                ? function + value(table, path) + ')'
                : "substr(%s, instr(%1$s, ' ') + 1)"
                        .formatted(function + table.comparable(path) + " || ' ' || " + value(table, path) + ')');
    }

    /** SQLite has no lateral join, but it runs a subquery of IN again for each outer row. */
    @Override
    public String joinEach(Table table, String rows) {
        return " CROSS JOIN " + table.name() + " t ON t._group = k._above AND t._path IN (SELECT _path FROM " + rows
                + ')';
    }
}
