package dev.kindred.modulith;

import static dev.kindred.modulith.Shops.order;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.internal.transaction.Transactions;
import dev.kindred.modulith.Shops.Order;
import dev.kindred.modulith.Shops.OrderPlaced;
import dev.kindred.servers.PostgresCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import javax.sql.DataSource;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** Events of a JDBC transaction, which Kindred either shares or follows with a commit of its own. */
class OtherManagerTest {

    @RegisterExtension
    final Resources resources = new Resources();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onlyWhatCommitsIsStoredAndDelivered(boolean shared, @TempDir Path folder) {
        PostgresCluster cluster = resources.closing(PostgresCluster.start(0));
        DataSource source = new DriverManagerDataSource(
                cluster.primary().url(cluster.createDatabase()), cluster.username(), cluster.password());
        DataSourceTransactionManager manager = new DataSourceTransactionManager(source);
        List<Runnable> queue = new ArrayList<>();
        SpringApplicationBuilder application = Instance.application(
                        shared ? "kindred.engine=postgresql" : "kindred.embedded.path=" + folder)
                .initializers((GenericApplicationContext context) -> {
                    context.registerBean(DataSource.class, () -> source);
                    context.registerBean(DataSourceTransactionManager.class, () -> manager);
                });
        Instance app = resources.start(Instance.with(application, "taskExecutor", (Executor) queue::add));
        app.template.mapper(Order.class);
        TransactionTemplate jdbc = new TransactionTemplate(manager);

        jdbc.executeWithoutResult(status -> {
            app.publish(new OrderPlaced("before the write"));
            assertThat(app.template.unwrap(Transactions.class).current().isJoined())
                    .isEqualTo(shared);
            app.shops.place(order("s", "kept"));
            Object savepoint = status.createSavepoint();
            app.shops.place(order("s", "taken back"));
            status.rollbackToSavepoint(savepoint);
        });
        assertThat(app.stored())
                .hasSize(2)
                .allMatch(stored -> stored.row().key().root().id().equals("s"));
        jdbc.executeWithoutResult(status -> {
            app.shops.place(order("s", "rolled back"));
            status.setRollbackOnly();
        });
        jdbc.executeWithoutResult(status -> app.publish(new OrderPlaced("no write")));

        assertThat(app.stored()).hasSize(3);
        queue.forEach(Runnable::run);
        app.awaitEmptyBacklog();
        assertThat(app.mailed).containsExactly("before the write", "kept", "no write");
    }
}
