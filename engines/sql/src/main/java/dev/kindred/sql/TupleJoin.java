package dev.kindred.sql;

import dev.kindred.engine.FieldPath;
import dev.kindred.engine.Filter;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Alternatives that each name one entry of a unique index, as a join with a list of their values. That costs one search of the index for
 * each, where a chain of ORs would be planned anew for every length.
 *
 * @param from what stands before the table in the FROM clause
 * @param condition what follows the other conditions
 * @param rest the filter without the alternatives
 */
record TupleJoin(String from, String condition, Filter rest) {

    /** Adds the parameters of {@link #from}. Both texts are empty for a query that has no such alternatives. */
    static TupleJoin of(Select select, Table table, Dialect dialect, List<@Nullable Object> parameters) {
        IndexSchema index = select.index();
        if (index != null && index.unique()) {
            for (Filter part : Filter.conjuncts(select.filter())) {
                List<FieldPath> paths = part instanceof Filter.Or ? fixedByEach(part.parts()) : List.of();
                if (!paths.isEmpty()) {
                    List<Filter> rest = new ArrayList<>(Filter.conjuncts(select.filter()));
                    rest.remove(part);
                    return new TupleJoin(
                            '(' + dialect.tuples(paths, values(part.parts()), parameters) + ") u CROSS JOIN ",
                            IntStream.range(0, paths.size())
                                    .mapToObj(i -> " AND " + table.comparable(paths.get(i), index) + " = _t" + i)
                                    .collect(Collectors.joining()),
                            Filter.allOf(rest));
                }
            }
        }
        return new TupleJoin("", "", select.filter());
    }

    /** The paths to which every branch gives a value; none if the branches differ in those, or have any other condition. */
    private static List<FieldPath> fixedByEach(List<Filter> branches) {
        List<List<FieldPath>> distinct =
                branches.stream().map(TupleJoin::fixedBy).distinct().toList();
        return distinct.size() == 1 ? distinct.get(0) : List.of();
    }

    private static List<FieldPath> fixedBy(Filter branch) {
        List<FieldPath> paths = new ArrayList<>();
        for (Filter part : Filter.conjuncts(branch)) {
            if (!(part instanceof Filter.Equal equal
                    && equal.value() != null
                    && (!equal.path().isInKey() || equal.path().equals(FieldPath.ROOT)))) {
                return List.of();
            }
            paths.add(equal.path());
        }
        return paths;
    }

    private static List<List<Object>> values(List<Filter> branches) {
        return branches.stream()
                .map(branch -> Filter.conjuncts(branch).stream()
                        .map(equal -> Objects.requireNonNull(((Filter.Equal) equal).value()))
                        .toList())
                .filter(StoredText::isWhole)
                .toList();
    }
}
