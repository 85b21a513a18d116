package dev.kindred.sql;

import dev.kindred.Key;
import dev.kindred.engine.Commit;
import dev.kindred.engine.Filter;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.Outcome;
import dev.kindred.engine.Select;
import dev.kindred.engine.SortableKey;
import dev.kindred.engine.Write;
import dev.kindred.transaction.GroupConflictException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The statements around unique indexes that both dialects share.
 *
 * <p>A database checks such an index row by row, so it would refuse a commit in which a value passes from one entity to another. That
 * commit first sets {@code _released} in the rows that it replaces, which exempts them, and clears it at its end, which checks them.
 */
final class UniqueIndexes {

    static final String RELEASED = "_released";

    private UniqueIndexes() {}

    /** The keys of the rows that may give up a value in favour of another row of the commit. */
    static Map<Table, List<RowKey>> yielding(Commit commit, Function<KindSchema, Table> tables) {
        Map<Table, List<RowKey>> keys = new LinkedHashMap<>();
        Map<String, Long> writesOfKind = commit.writes().stream()
                .collect(Collectors.groupingBy(write -> write.key().kind(), Collectors.counting()));
        for (Write write : commit.writes()) {
            KindSchema kind = write.address().kind();
            if (!(write instanceof Write.Insert)
                    && !kind.uniques().isEmpty()
                    && writesOfKind.getOrDefault(kind.name(), 0L) > 1) {
                keys.computeIfAbsent(tables.apply(kind), table -> new ArrayList<>())
                        .add(RowKey.of(write.key()));
            }
        }
        return keys;
    }

    /** Its parameters are those of {@link Dialect#addKeys}. */
    static String release(Table table, Dialect dialect, boolean released) {
        return "UPDATE %s SET %s = %s WHERE (_group, _path) IN (SELECT _group, _path FROM %s)"
                .formatted(table.name(), RELEASED, released ? "true" : "NULL", dialect.keys());
    }

    /** A condition that holds if the query finds a row. */
    static String exists(Select select, Table table, Dialect dialect, List<@Nullable Object> parameters) {
        RowKey scope = select.ancestor() == null ? null : RowKey.of(select.ancestor());
        TupleJoin join = TupleJoin.of(select, table, dialect, parameters);
        return "EXISTS (SELECT 1 FROM " + join.from() + table.through(select.index(), false) + " WHERE "
                + new WhereClause(dialect, table, select.index(), scope, parameters).of(Filter.ALL, join.rest())
                + join.condition() + ')';
    }

    static Outcome taken() {
        return new Outcome.Failed(
                new GroupConflictException("Another transaction took a unique value that this one had found free."));
    }

    /** After a failed build: throws if two rows break one of a table's constraints, and names them. */
    static void requireDistinct(Connection connection, Table table) throws SQLException {
        for (IndexSchema unique : table.kind().uniques()) {
            String values = unique.paths().stream().map(table::comparable).collect(Collectors.joining(", "));
            String query =
                    "SELECT min(_group || ' ' || _path), max(_group || ' ' || _path) FROM %s WHERE %s GROUP BY %s HAVING count(*) > 1 LIMIT 1"
                            .formatted(
                                    table.name(), table.isIndexed(unique), (unique.local() ? "_group, " : "") + values);
            try (Statement statement = connection.createStatement();
                    ResultSet pair = statement.executeQuery(query)) {
                if (pair.next()) {
                    throw unique.brokenBy(key(pair.getString(1)), key(pair.getString(2)));
                }
            }
        }
    }

    private static Key<?> key(String text) {
        return SortableKey.decode(text.endsWith(" ") ? text.substring(0, text.length() - 1) : text);
    }
}
