package dev.kindred.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.springframework.dao.InvalidDataAccessResourceUsageException;

/**
 * One call's hold on a connection. The connection goes back as it was found, or with its socket closed: one with a reply
 * left unread would answer its next user's request with that reply.
 */
final class PgLease {

    private static final Log LOG = LogFactory.getLog(PgLease.class);

    /** The server's own timeout gets this long to end a statement before the statement is cancelled. */
    private static final int GRACE_MILLIS = 200;

    private enum State {
        RUNNING,
        /** Another thread has cancelled or aborted the call, which must not hit the connection's next user. */
        INTERRUPTED,
        ENDED
    }

    private final AtomicReference<State> state = new AtomicReference<>(State.RUNNING);
    private final PgTimeouts timeouts;
    private final boolean closes;
    private @Nullable Connection connection;
    private volatile @Nullable BaseConnection driver;
    private volatile long startedAt;
    private volatile boolean running;
    private boolean autoCommit;
    private int socketMillis;
    private int prepareThreshold;
    private volatile boolean endFailed;

    /** @param closes whether the end of the lease closes the connection, and so returns it to its pool */
    PgLease(PgTimeouts timeouts, boolean closes) {
        this.timeouts = timeouts;
        this.closes = closes;
    }

    /** {@link #end} must follow, even if this throws. */
    BaseConnection begin(Connection borrowed) throws SQLException {
        connection = borrowed;
        BaseConnection unwrapped = borrowed.unwrap(BaseConnection.class);
        if (unwrapped.getTransactionState() != TransactionState.IDLE) {
            throw new InvalidDataAccessResourceUsageException(
                    "The data source gave Kindred a connection that is in a transaction. Give it the pool itself, and not a transaction-aware proxy.");
        }
        setRunning(true);
        driver = unwrapped;
        autoCommit = borrowed.getAutoCommit();
        socketMillis = borrowed.getNetworkTimeout();
        prepareThreshold = unwrapped.getPrepareThreshold();
        adjust(borrowed, true, timeouts.socketMillis());
        return unwrapped;
    }

    /** Sets only what was found to differ, since a pool resets all that was set. The engine's own connections differ in nothing. */
    private void adjust(Connection held, boolean wantedAutoCommit, int wantedMillis) throws SQLException {
        if (!autoCommit) {
            held.setAutoCommit(wantedAutoCommit);
        }
        if (socketMillis != timeouts.socketMillis()) {
            held.setNetworkTimeout(Runnable::run, wantedMillis);
        }
    }

    /** Says whether a statement is under way. Between two, the lease cannot be overdue. */
    void setRunning(boolean underWay) {
        startedAt = underWay ? System.nanoTime() : startedAt;
        running = underWay;
    }

    /** @param inStep whether every reply is known to have been read to its end */
    void end(boolean inStep) {
        boolean reusable = state.getAndSet(State.ENDED) == State.RUNNING && inStep;
        try {
            release(reusable);
        } catch (Throwable e) {
            endFailed = true;
            throw e;
        }
    }

    /** Whether ending the lease failed, as it may without memory, and has to be done again. */
    boolean endFailed() {
        return endFailed;
    }

    private void release(boolean reusable) {
        Connection held = connection;
        BaseConnection unwrapped = driver;
        if (held == null) {
            return;
        }
        if (unwrapped != null && !(reusable && restore(held, unwrapped))) {
            unwrapped.getQueryExecutor().abort();
        }
        // From here on the connection may be somebody else's.
        driver = null;
        try {
            if (closes) {
                held.close();
            }
        } catch (SQLException e) {
            LOG.trace("A connection was gone before it could be closed.", e);
        }
    }

    private boolean restore(Connection held, BaseConnection unwrapped) {
        try {
            if (unwrapped.getTransactionState() != TransactionState.IDLE) {
                new PgSession(held, false).execute("ROLLBACK");
            }
            adjust(held, autoCommit, socketMillis);
            if (unwrapped.getPrepareThreshold() != prepareThreshold) {
                unwrapped.setPrepareThreshold(prepareThreshold);
            }
            return true;
        } catch (SQLException | RuntimeException e) {
            return false;
        }
    }

    /** The server's timeout does not end a commit's wait for a synchronous standby, but a cancel request does. */
    void cancelIfOverdue() {
        if (running
                && driver != null
                && timeouts.statementMillis() > 0
                && TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedAt)
                        > timeouts.statementMillis() + GRACE_MILLIS) {
            cancel();
        }
    }

    void cancel() {
        BaseConnection unwrapped = driver;
        if (unwrapped != null && state.compareAndSet(State.RUNNING, State.INTERRUPTED)) {
            try {
                unwrapped.getQueryExecutor().sendQueryCancel();
            } catch (SQLException e) {
                LOG.debug("A statement could not be cancelled.", e);
            }
        }
    }

    /** Fails the call by closing its socket. */
    void abort() {
        BaseConnection unwrapped = driver;
        state.compareAndSet(State.RUNNING, State.INTERRUPTED);
        if (unwrapped != null && state.get() == State.INTERRUPTED) {
            unwrapped.getQueryExecutor().abort();
        }
    }
}
