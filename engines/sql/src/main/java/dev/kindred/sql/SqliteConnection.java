package dev.kindred.sql;

import dev.kindred.engine.StatementLog;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** A connection to the file, with the statements that it last compiled. One thread uses it at a time. */
final class SqliteConnection implements AutoCloseable {

    static final Duration LOCK_TIMEOUT = Duration.ofSeconds(10);

    private static final int STATEMENTS = 256;
    private static final StatementLog LOG = new StatementLog("embedded");

    interface TransactionBody<T> {
        T run() throws SQLException;
    }

    private final Connection jdbc;
    private final Map<String, PreparedStatement> statements = new LinkedHashMap<>(64, 0.75f, true);

    /** Stays set if even the rollback fails, as it may without memory. The next transaction then makes up for it. */
    private boolean mayBeInTransaction;

    SqliteConnection(Path file) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        config.setBusyTimeout((int) LOCK_TIMEOUT.toMillis());
        config.setGetGeneratedKeys(false);
        config.setCacheSize(-8 * 1024);
        // A commit empties the other connections' page caches; mapped pages come back without a system call.
        config.setPragma(SQLiteConfig.Pragma.MMAP_SIZE, String.valueOf(1 << 30));
        this.jdbc = config.createConnection("jdbc:sqlite:" + file.toUri());
        // Transactions are begun here. In its own auto-commit mode the driver tries to begin one after each statement.
        ((SQLiteConnection) jdbc).getConnectionConfig().setAutoCommit(false);
        SqliteSums.register(jdbc);
    }

    Connection jdbc() {
        return jdbc;
    }

    <T> T fetch(Fetch<T> fetch) throws SQLException {
        byte[] packed = run(fetch.sql(), fetch.parameters(), statement -> {
            try (ResultSet result = statement.executeQuery()) {
                return result.next() ? Objects.requireNonNullElse(result.getBytes(1), new byte[0]) : new byte[0];
            }
        });
        return fetch.reader().read(new PackedRows(packed));
    }

    /** The lines of SQLite's plan for a query, each indented below its parent. */
    List<String> explain(Fetch<?> fetch) throws SQLException {
        return run("EXPLAIN QUERY PLAN " + fetch.sql(), fetch.parameters(), statement -> {
            Map<Integer, String> indents = new HashMap<>();
            List<String> lines = new ArrayList<>();
            try (ResultSet step = statement.executeQuery()) {
                while (step.next()) {
                    String indent = indents.getOrDefault(step.getInt("parent"), "");
                    indents.put(step.getInt("id"), indent + "  ");
                    lines.add(indent + step.getString("detail"));
                }
            }
            return lines;
        });
    }

    /** The one number that a statement gives. */
    long number(String sql, Object... parameters) throws SQLException {
        return run(sql, Arrays.asList(parameters), statement -> {
            try (ResultSet result = statement.executeQuery()) {
                return result.next() ? result.getLong(1) : 0;
            }
        });
    }

    /** Returns the number of rows changed. */
    int update(String sql, List<@Nullable Object> parameters) throws SQLException {
        return run(sql, parameters, PreparedStatement::executeUpdate);
    }

    void execute(String sql) throws SQLException {
        update(sql, Collections.emptyList());
    }

    /** Runs a statement that is not worth keeping. */
    void script(String sql) throws SQLException {
        try (Statement statement = jdbc.createStatement()) {
            LOG.timed(sql, () -> statement.execute(sql));
        }
    }

    <T> T inTransaction(String begin, TransactionBody<T> work) throws SQLException {
        if (mayBeInTransaction) {
            rollBack();
        }
        mayBeInTransaction = true;
        try {
            execute(begin);
            T result = work.run();
            execute("COMMIT");
            mayBeInTransaction = false;
            return result;
        } catch (Throwable failure) {
            try {
                rollBack();
            } catch (SQLException e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
    }

    private void rollBack() throws SQLException {
        try {
            execute("ROLLBACK");
        } catch (SQLException e) {
            // SQLITE_ERROR says that there is no transaction: some failures end it themselves.
            if (SqliteErrors.code(e) != SQLiteErrorCode.SQLITE_ERROR) {
                throw e;
            }
        }
        mayBeInTransaction = false;
    }

    private interface Execution<T> {
        T of(PreparedStatement statement) throws SQLException;
    }

    private <T> T run(String sql, List<@Nullable Object> parameters, Execution<T> execution) throws SQLException {
        PreparedStatement statement = prepared(sql);
        try {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            T result = LOG.timed(sql, () -> execution.of(statement));
            statement.clearParameters();
            return result;
        } catch (Throwable e) {
            // The driver may have finalized the statement, or left it running and holding its snapshot.
            try (statement) {
                statements.remove(sql);
                throw e;
            }
        }
    }

    private PreparedStatement prepared(String sql) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            if (statements.size() == STATEMENTS) {
                var eldest = statements.values().iterator();
                PreparedStatement evicted = eldest.next();
                eldest.remove();
                evicted.close();
            }
            statement = jdbc.prepareStatement(sql);
            statements.put(sql, statement);
        }
        return statement;
    }

    /** Fails the statement that is under way, if there is one. Any thread may call this while the connection is open. */
    void interrupt() throws SQLException {
        ((SQLiteConnection) jdbc).getDatabase().interrupt();
    }

    @Override
    public void close() throws SQLException {
        jdbc.close();
    }
}
