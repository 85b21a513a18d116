package dev.kindred.sql;

import dev.kindred.engine.Engine;
import dev.kindred.servers.PostgresCluster;
import org.junit.jupiter.api.AutoClose;

class PostgresLongListTest extends LongListTest {

    @AutoClose
    static final PostgresCluster CLUSTER = PostgresCluster.start(0);

    private final String database = CLUSTER.createDatabase();

    @Override
    Engine open() {
        return PostgresEngine.open(
                PostgresDialectTest.settings(CLUSTER, CLUSTER.primary().url(database)));
    }
}
