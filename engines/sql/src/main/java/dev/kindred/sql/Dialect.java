package dev.kindred.sql;

import dev.kindred.engine.FieldPath;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.Order;
import dev.kindred.engine.ValueType;
import dev.kindred.engine.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the SQL of SQLite and of PostgreSQL differ in reading and writing values. */
interface Dialect {

    /** The parameter that stores a value in a column of its type. */
    Object stored(ValueType type, Object value);

    /** A column's name in a statement. It is always quoted, since a field may be called {@code order}. */
    String quote(String column);

    /** The expression that selects a quoted column, in the form that this dialect's rows decode. */
    String selected(String column, ValueType type);

    /** Whether a decimal's column tells 1E+3 from 1000. */
    boolean keepsNegativeScale();

    /** An expression whose values compare in SQL as {@link Values#compare} has the path's values. */
    default String comparable(FieldPath path) {
        return comparable(quote(Names.column(path.field())), path);
    }

    /** @param source the column of the path's field or, if the path has {@link #elements}, the alias of the innermost */
    String comparable(String source, FieldPath path);

    /**
     * An item of a FROM clause with a row for each element of a list, and with no row where there is no list.
     *
     * @param source a column, or the alias of an outer list's elements
     * @param names the keys that lead from the source to the list
     */
    String elements(String source, boolean isElement, List<String> names, String alias);

    /** Whether the database cannot build this index by itself, so that it needs an {@link EntryTable}. */
    boolean needsEntryTable(IndexSchema index);

    /** The parameter that stands for a value beside {@link #comparable}. */
    Object operand(FieldPath path, Object value);

    /** The marker of an {@link #operand}. */
    String marker(FieldPath path);

    /**
     * The condition that an expression is in a list, which is the one parameter that {@link #operands} makes.
     *
     * @param hashed whether the list is long and no index serves it, so that each row must find itself in it quickly
     */
    String in(String expression, FieldPath path, boolean hashed);

    Object operands(FieldPath path, List<Object> values);

    /** A query whose rows are these values, each once, in the columns _t0, _t1 and so on. It adds its parameters. */
    String tuples(List<FieldPath> paths, List<List<Object>> rows, List<@Nullable Object> parameters);

    /** The table {@code k(_group, _path, _n)} of the keys that {@link #addKeys} binds, numbered from 0. */
    String keys();

    void addKeys(List<RowKey> keys, List<@Nullable Object> parameters);

    /** Joins each row of {@link #keys} to its entity {@code t}, or to nulls, through the primary key. */
    String joinKeys(Table table);

    /** Joins each row of {@link #keys} to its group's version row, if there is one, through the primary key. */
    String joinVersions();

    /** What follows a value in ORDER BY and in an index, so that null is lowest. */
    String direction(boolean descending);

    /** The same for any step of an order. */
    default String direction(Order step) {
        return !step.nullIsHighest()
                ? direction(step.descending())
                : step.descending() ? " DESC NULLS FIRST" : " NULLS LAST";
    }

    /** Whether, after {@code x IS NULL}, ORDER BY must still start with x for the planner to use the index's order. */
    boolean mustSortByNull();

    /** Whether its planner, expecting fewer rows than a limit, sorts them all although an index has their order. */
    boolean sortsWhenItExpectsFewRows();

    /** The marker of a text from whose value the planner must not estimate a number of rows. */
    String unestimatedText();

    /** A table in a FROM clause, to be read through the index of this name. */
    String through(String table, @Nullable String index);

    /** The statement that gives {@link Rows} for a query whose columns are called _c0, _c1 and so on. */
    String result(String query, List<ValueType> columns);

    /** The expression for a path's value, in the form that a column of {@link GroupStatements#columnType} has. */
    default String value(Table table, FieldPath path) {
        return table.comparable(path);
    }

    /** The sum of a {@link #value}, in the form of a decimal's column, or of a double's if it is one. */
    String sum(String value, ValueType type);

    /** The least or the greatest of a path's values, as a {@link #value}. */
    String extreme(Table table, FieldPath path, boolean least);

    /** What follows the table {@code k} in a FROM clause, to join each of its rows to some rows {@code t} of a table.
     *
     * @param rows the FROM clause and all after it of a query for those, which names the columns of {@code k} */
    String joinEach(Table table, String rows);
}
