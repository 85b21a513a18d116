package dev.kindred.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.kindred.engine.Commit;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.Outcome;
import dev.kindred.engine.Position;
import dev.kindred.engine.Turn;
import dev.kindred.engine.Write;
import dev.kindred.sql.CommitScript.Mode;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionTimedOutException;

/**
 * Sends commits, each list as one transaction in one round trip, and says exactly how they ended.
 *
 * <p>Every attempt first waits only briefly for a lock. When a shared transaction fails, its commits go again one by
 * one, so that the failure stays with its cause. A lone commit that is blocked then waits for the whole lock timeout, but
 * at most half of the pool may do so, and the rest is left for the groups that nobody holds.
 */
final class PgWriter {

    private static final Duration BRIEF_WAIT = Duration.ofMillis(50);

    private final PgServer primary;
    private final ServerClock clock;
    private final boolean needsPosition;
    private final Function<KindSchema, Table> tables;
    private final Fetch.Reader<Position> position;
    private final Duration lockTimeout;
    private final Semaphore lockWaiters;

    /** No lock timeout ends the wait of {@link Mode#AUTOCOMMIT} for a locked table, so one commit at most may use it. */
    private final Semaphore autocommit = new Semaphore(1);

    private final Cache<Object, String> texts =
            Caffeine.newBuilder().maximumSize(1000).executor(Runnable::run).build();

    PgWriter(
            PgServer primary,
            ServerClock clock,
            Function<KindSchema, Table> tables,
            Fetch.Reader<Position> position,
            PostgresSettings settings) {
        this.primary = primary;
        this.clock = clock;
        this.needsPosition = !settings.replicas().isEmpty();
        this.tables = tables;
        this.position = position;
        this.lockTimeout = settings.lockTimeout();
        this.lockWaiters = new Semaphore(Math.max(1, settings.poolSize() / 2), true);
    }

    Turn openTurn(Duration wait, Duration length) {
        return new PgTurn(primary, lockWaiters, lockWait(wait), length, tables);
    }

    Duration lockWait(Duration wanted) {
        return Collections.min(List.of(wanted, lockTimeout));
    }

    List<Outcome> commit(List<Commit> commits) {
        // Every attempt carries the same time, so that a fence also stops a commit that is between two attempts.
        ServerClock.Reading time = clock.read();
        if (commits.size() <= 1) {
            return commits.stream()
                    .map(commit -> commit.turn() instanceof PgTurn turn
                            ? sendInTurn(commit, time, turn)
                            : commit.turn() instanceof PgJoinedTurn joined
                                    ? sendJoined(commit, time, joined)
                                    : sendAlone(commit, time))
                    .toList();
        }
        if (commits.stream().anyMatch(commit -> !commit.absent().isEmpty())) {
            Iterator<Outcome> others = commit(commits.stream()
                            .filter(commit -> commit.absent().isEmpty())
                            .toList())
                    .iterator();
            return commits.stream()
                    .map(commit -> commit.absent().isEmpty() ? others.next() : new Outcome.Deferred())
                    .toList();
        }
        try {
            return sendTogether(commits, time);
        } catch (SQLException | RuntimeException refused) {
            return commits.stream()
                    .map(commit -> sendWithBriefWait(commit, time, Mode.TRANSACTION))
                    .toList();
        }
    }

    /** A taken key is rare, and looking for one costs as much as a third of the insert. */
    private List<Outcome> sendTogether(List<Commit> commits, ServerClock.Reading time) throws SQLException {
        try {
            return new Attempt(commits, time, Mode.TRANSACTION, BRIEF_WAIT).run();
        } catch (SQLException e) {
            if (!PgErrors.isDuplicateKey(e)) {
                throw e;
            }
            return new Attempt(commits, time, Mode.CHECK_KEYS, BRIEF_WAIT).run();
        }
    }

    /** The holder of a turn does not wait for another group, whose holder may be waiting for this one. */
    private Outcome sendInTurn(Commit commit, ServerClock.Reading time, PgTurn turn) {
        Outcome outcome = new Outcome.Deferred();
        try {
            PgServer.Held connection = turn.connection();
            if (connection != null) {
                Attempt attempt = new Attempt(List.of(commit), time, Mode.TRANSACTION, BRIEF_WAIT, connection);
                if (turn.holdsValues()) {
                    attempt.released = UniqueIndexes.yielding(commit, tables);
                }
                outcome = sendOnce(attempt, blocked -> new Outcome.Deferred());
            }
        } finally {
            turn.close();
        }
        return outcome instanceof Outcome.Deferred ? sendAlone(commit, time) : outcome;
    }

    private Outcome sendJoined(Commit commit, ServerClock.Reading time, PgJoinedTurn turn) {
        try {
            return sendOnce(
                    new Attempt(List.of(commit), time, Mode.WAIT_FOR_GROUPS, turn.lockWait()),
                    e -> new Outcome.Failed(turn.translate(e)));
        } catch (TransactionTimedOutException e) {
            return new Outcome.Failed(e);
        }
    }

    private Outcome sendAlone(Commit commit, ServerClock.Reading time) {
        long deadline = System.nanoTime() + lockTimeout.toNanos();
        Outcome outcome;
        boolean permitted = autocommit.tryAcquire();
        try {
            outcome = sendWithBriefWait(commit, time, permitted ? Mode.AUTOCOMMIT : Mode.TRANSACTION);
        } finally {
            if (permitted) {
                autocommit.release();
            }
        }
        // A deadlock with a hand edit, which locks the row before the group, ends an attempt early.
        while (outcome instanceof Outcome.Deferred) {
            outcome = sendWithFullWait(commit, time, deadline);
        }
        return outcome;
    }

    private Outcome sendWithBriefWait(Commit commit, ServerClock.Reading time, Mode mode) {
        return sendOnce(new Attempt(List.of(commit), time, mode, BRIEF_WAIT), blocked -> new Outcome.Deferred());
    }

    private Outcome sendWithFullWait(Commit commit, ServerClock.Reading time, long deadline) {
        try {
            long left = deadline - System.nanoTime();
            if (left <= 0 || !lockWaiters.tryAcquire(left, TimeUnit.NANOSECONDS)) {
                return new Outcome.Failed(PgErrors.blocked(primary.location(), null));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new Outcome.Failed(PgErrors.blocked(primary.location(), e));
        }
        try {
            Duration left = Duration.ofNanos(Math.max(deadline - System.nanoTime(), BRIEF_WAIT.toNanos()));
            return sendOnce(
                    new Attempt(List.of(commit), time, Mode.WAIT_FOR_GROUPS, left),
                    e -> PgErrors.isDeadlock(e) ? new Outcome.Deferred() : new Outcome.Failed(translate(e)));
        } finally {
            lockWaiters.release();
        }
    }

    private Outcome sendOnce(Attempt attempt, Function<SQLException, Outcome> whenBlocked) {
        try {
            return attempt.run().get(0);
        } catch (SQLException e) {
            if (PgErrors.isDuplicateKey(e)) {
                return new Outcome.Duplicate();
            }
            if (PgUniqueChecks.foundValue(attempt.commits.get(0), e)) {
                return UniqueIndexes.taken();
            }
            if (PgErrors.isTakenValue(e) && attempt.released.isEmpty()) {
                Map<Table, List<RowKey>> yielding = UniqueIndexes.yielding(attempt.commits.get(0), tables);
                if (!yielding.isEmpty() && attempt.inTurn != null) {
                    return new Outcome.Deferred();
                }
                if (!yielding.isEmpty()) {
                    attempt.released = yielding;
                    return sendOnce(attempt, whenBlocked);
                }
            }
            if (PgErrors.isArithmetic(e)
                    && attempt.commits.get(0).writes().stream()
                            .anyMatch(write -> write instanceof Write.Patch
                                    || (write instanceof Write.Put put && put.replaced() != null))) {
                return new Outcome.Inapplicable();
            }
            return (PgErrors.isBlocked(e) || PgErrors.lostRace(e))
                    ? whenBlocked.apply(e)
                    : new Outcome.Failed(translate(e));
        } catch (RuntimeException e) {
            return new Outcome.Failed(e);
        }
    }

    private RuntimeException translate(Throwable e) {
        return e instanceof SQLException sql ? PgErrors.translate(sql, primary.location()) : CommitErrors.unchecked(e);
    }

    /** One transaction. */
    private final class Attempt {

        private final List<Commit> commits;
        private final ServerClock.Reading time;
        private final Mode mode;
        private final Duration lockWait;
        private final PgServer.@Nullable Held inTurn;
        private final @Nullable PgJoinedTurn joined;
        private Map<Table, List<RowKey>> released = Map.of();
        private boolean mayHaveLanded;

        Attempt(List<Commit> commits, ServerClock.Reading time, Mode mode, Duration lockWait) {
            this(commits, time, mode, lockWait, null);
        }

        Attempt(
                List<Commit> commits,
                ServerClock.Reading time,
                Mode mode,
                Duration lockWait,
                PgServer.@Nullable Held inTurn) {
            this.inTurn = inTurn;
            this.joined = commits.get(0).turn() instanceof PgJoinedTurn turn ? turn : null;
            this.commits = commits;
            this.time = time;
            this.mode = mode;
            this.lockWait = lockWait;
        }

        /** Throws an exception only if nothing was written, and one of the commits may be the cause. */
        List<Outcome> run() throws SQLException {
            try {
                return joined != null
                        ? joined.write(this::send)
                        : inTurn != null ? inTurn.use(this::send) : primary.use(this::send);
            } catch (SQLException | RuntimeException e) {
                if (!mayHaveLanded && !(e instanceof SQLException sql && PgErrors.concernsEveryCommit(sql))) {
                    throw e;
                }
                return endAll(e);
            } catch (Error e) {
                return endAll(e);
            }
        }

        private List<Outcome> endAll(Throwable failure) {
            RuntimeException cause = translate(failure);
            return Collections.nCopies(
                    commits.size(), mayHaveLanded ? new Outcome.Unknown(cause) : new Outcome.Failed(cause));
        }

        private List<Outcome> send(PgSession session) throws SQLException {
            PgUniqueChecks checks = PgUniqueChecks.of(commits.get(0), released, tables);
            CommitFrame frame = (joined != null
                            ? CommitFrame.joined(primary.timeouts())
                            : new CommitFrame(session.shared(), needsPosition, inTurn != null, false))
                    .with(checks);
            CommitScript script = commits.size() == 1 && SmallCommit.fits(commits.get(0), tables, mode, frame)
                    ? new SmallCommit(commits.get(0), tables, texts, mode, frame)
                    : new BulkCommit(commits, tables, texts, mode, frame);
            List<@Nullable Object> parameters = new ArrayList<>();
            parameters.add(Long.toString(lockWait.toMillis()));
            parameters.addAll(checks.beforeParameters());
            script.addParameters(time, parameters);
            parameters.addAll(checks.afterParameters());
            try (PreparedStatement statement = session.bind(script.sql(), parameters)) {
                mayHaveLanded = joined == null;
                return read(execute(session, script, statement), script, checks.results());
            }
        }

        private PgSession.Results execute(PgSession session, CommitScript script, PreparedStatement statement)
                throws SQLException {
            PgSession.Results results;
            try {
                results = new PgSession.Results(statement);
            } catch (SQLException e) {
                if (PgErrors.isOverloaded(e)) {
                    mayHaveLanded = false;
                } else if (PgErrors.isRefusal(e, session)
                        && (script.isAutocommit() || session.hasFailedTransaction() || PgErrors.isRefusedCommit(e))) {
                    session.requireOwnReplies();
                    mayHaveLanded = false;
                }
                throw e;
            }
            PgErrors.requireReplicated(statement.getWarnings());
            return results;
        }

        private List<Outcome> read(PgSession.Results results, CommitScript script, int checks) throws SQLException {
            for (int skipped = script.isAutocommit() ? 0 : 1 + checks; skipped > 0; skipped--) {
                results.next();
            }
            CommitScript.Reply reply = script.read(results.next());
            if (reply.commitId() != commits.get(0).id()) {
                throw PgErrors.foreignReply();
            }
            clock.observe(reply.serverTime());
            return reply.outcomes()
                    .apply(needsPosition && joined == null ? position.read(results.next()) : Position.UNKNOWN);
        }
    }
}
