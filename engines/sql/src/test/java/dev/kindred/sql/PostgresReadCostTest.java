package dev.kindred.sql;

import dev.kindred.engine.Engine;
import dev.kindred.servers.PostgresCluster;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;

/** Counts the rows that the plan's scans visit, whether they keep them or not. */
class PostgresReadCostTest extends ReadCostTest {

    private static final Pattern SCAN =
            Pattern.compile("Scan.* \\(actual rows=([\\d.]+) loops=(\\d+)|Removed by .*: (\\d+)");

    @AutoClose
    static final PostgresCluster CLUSTER = PostgresCluster.start(0);

    static {
        // The tests say when there are statistics.
        CLUSTER.primary().set("autovacuum", "off");
    }

    private final String database = CLUSTER.createDatabase();

    @AutoClose
    private final Engine engine = PostgresEngine.open(
            PostgresDialectTest.settings(CLUSTER, CLUSTER.primary().url(database)));

    @Override
    Engine engine() {
        return engine;
    }

    @Override
    Dialect dialect() {
        return new PgDialect();
    }

    @Override
    void gatherStatistics() throws SQLException {
        try (Connection connection = CLUSTER.connect(database)) {
            new PgSession(connection, false).execute("ANALYZE");
        }
    }

    @Override
    long cost(Fetch<?> fetch) throws SQLException {
        try (Connection connection = CLUSTER.connect(database);
                PreparedStatement explain = new PgSession(connection, false)
                        .bind("EXPLAIN (ANALYZE, TIMING OFF, COSTS OFF) " + fetch.sql(), fetch.parameters());
                ResultSet plan = explain.executeQuery()) {
            double visited = 0;
            while (plan.next()) {

                Matcher scan = SCAN.matcher(plan.getString(1));
                // The rows of a bitmap are counted in the heap scan that visits them.
                if (!plan.getString(1).contains("Bitmap Index Scan") && scan.find()) {
                    visited += scan.group(3) != null
                            ? Long.parseLong(scan.group(3))
                            : Double.parseDouble(scan.group(1)) * Long.parseLong(scan.group(2));
                }
            }
            return (long) visited;
        }
    }
}
