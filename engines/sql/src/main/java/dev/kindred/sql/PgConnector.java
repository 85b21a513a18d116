package dev.kindred.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Opens the engine's own connections. A session that is the engine's alone gets its settings here, once, so that a call
 * need not repeat them.
 *
 * <p>The host is chosen here too, since the driver takes a read-only primary for a standby.
 */
final class PgConnector {

    /**
     * A commit of many rows takes more memory than glibc lets a process keep free, so the server would give it back to the kernel and
     * fault it in again each time. Once a process has freed a block of this size, glibc lets it keep twice as much.
     */
    private static final String KEEP_MEMORY = "octet_length(repeat(' ', 1000000))";

    private final List<DataSource> hosts;
    private final boolean needsPrimary;
    private final boolean preparesBehindPooler;
    private volatile @Nullable PgProfile profile;

    PgConnector(List<DataSource> hosts, boolean needsPrimary, boolean preparesBehindPooler) {
        this.hosts = hosts;
        this.needsPrimary = needsPrimary;
        this.preparesBehindPooler = preparesBehindPooler;
    }

    /** Of the connection that was opened last. */
    @Nullable
    PgProfile profile() {
        return profile;
    }

    /** Connects to the first host that takes writes, or else to the first read-only primary. */
    Connection open(PgTimeouts timeouts) throws SQLException {
        SQLException failure = null;
        for (boolean needsWrites : new boolean[] {hosts.size() > 1, false}) {
            boolean passedReadOnly = false;
            for (DataSource host : hosts) {
                try {
                    Connection connection = open(host, timeouts, needsWrites);
                    if (connection != null) {
                        return connection;
                    }
                    passedReadOnly = true;
                } catch (SQLException e) {
                    // What a server said, such as a wrong password, tells more than that another is a standby.
                    failure = failure != null && PgErrors.isFromServer(failure) ? failure : e;
                }
            }
            if (!passedReadOnly) {
                break;
            }
        }
        throw Objects.requireNonNull(failure);
    }

    private @Nullable Connection open(DataSource host, PgTimeouts timeouts, boolean needsWrites) throws SQLException {
        Connection connection = host.getConnection();
        boolean usable = false;
        try {
            usable = setUp(new PgSession(connection, false), timeouts, needsWrites);
            return usable ? connection : null;
        } finally {
            if (!usable) {
                connection.close();
            }
        }
    }

    private boolean setUp(PgSession session, PgTimeouts timeouts, boolean needsWrites) throws SQLException {
        PgProfile known = profile;
        // A pooler accepts a client at once, but has a query wait for a free session.
        PgProfile found =
                known != null && known.behindPooler() && hosts.size() == 1 ? known : PgProfile.of(session.jdbc());
        if (needsPrimary && found.standby()) {
            throw new SQLException("It is a standby, and Kindred needs the primary.", "08001");
        }
        if (needsWrites && found.readOnlyServer()) {
            return false;
        }
        if (!found.behindPooler()) {
            session.execute("BEGIN ISOLATION LEVEL READ COMMITTED;SELECT " + timeouts.selectList(false) + ", "
                    + CommitFrame.sessionSettings(false) + ", " + KEEP_MEMORY
                    + ";SET default_transaction_isolation = 'read committed'"
                    + (found.readOnlyDefault() ? ";SET default_transaction_read_only = off" : "") + ";COMMIT");
        } else if (!preparesBehindPooler) {
            session.driver().setPrepareThreshold(0);
        }
        session.jdbc().setNetworkTimeout(Runnable::run, timeouts.socketMillis());
        profile = found;
        return true;
    }

    /** For the pool, which uses nothing of a data source but this method and its login timeout. */
    DataSource asDataSource(PgTimeouts timeouts) {
        return new PGSimpleDataSource() {
            private static final long serialVersionUID = 1L;

            @Override
            public Connection getConnection() throws SQLException {
                return open(timeouts);
            }
        };
    }
}
