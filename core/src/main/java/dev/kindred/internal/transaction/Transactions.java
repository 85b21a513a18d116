package dev.kindred.internal.transaction;

import dev.kindred.Key;
import dev.kindred.engine.Commit;
import dev.kindred.engine.Engine;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.Outcome;
import dev.kindred.engine.Read;
import dev.kindred.internal.diagnostics.CallProfile;
import dev.kindred.internal.tenant.Tenancy;
import dev.kindred.internal.tenant.TenantView;
import dev.kindred.tenant.Tenants;
import dev.kindred.transaction.GroupConflictException;
import dev.kindred.transaction.TransactionSettings;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The transactions of one store: which one a thread is in, how one begins, and how one that conflicts is rerun. */
public final class Transactions {

    /** Work that a transaction runs, perhaps more than once. */
    public interface Work<T extends @Nullable Object, E extends Throwable> {
        T run() throws E;
    }

    final OtherManagers otherManagers;
    private final Supplier<CallProfile> profiles;

    private final ThreadLocal<@Nullable Transaction> current = new ThreadLocal<>();
    private final Engine engine;
    private final Tenancy tenancy;
    private final TransactionSettings settings;
    private final TransactionContext context;
    private final long heap = Runtime.getRuntime().maxMemory();
    private final BlindWrites blindWrites;
    private final Map<String, LockHints> hints = new ConcurrentHashMap<>();
    private final Retry retry;
    private final Executor workers;
    private final Followers followers;
    private final KindredTransactionManager manager;
    private final LogLengths logs = new LogLengths();
    private volatile BiConsumer<Transaction, Key<?>> expiredRemover = (transaction, key) -> {};
    private volatile Function<String, @Nullable KindSchema> recorded = kind -> null;
    private volatile CommitInterceptor interceptor = CommitInterceptor.NONE;
    private volatile boolean closed;

    /**
     * @param fencing one of the wrappers within {@code engine}
     * @param workers threads for commits that several callers share
     * @param method names the application's method that the thread is in
     * @param joinedCommits hears of writes on the application's connection once its transaction has ended
     */
    public Transactions(
            Engine engine,
            FencingEngine fencing,
            Tenancy tenancy,
            TransactionSettings settings,
            Clock clock,
            Executor workers,
            Supplier<String> method,
            Supplier<CallProfile> profiles,
            OtherManagers otherManagers,
            BiConsumer<Commit, Outcome> joinedCommits) {
        this.otherManagers = otherManagers;
        this.profiles = profiles;
        this.workers = workers;
        this.engine = engine;
        this.tenancy = tenancy;
        this.settings = settings;

        this.context = newContext(engine, fencing, clock, method, (commit, store) -> interceptor.send(commit, store));
        this.followers = new Followers(this, current, context, settings, joinedCommits);
        this.blindWrites = new BlindWrites(context, workers);
        this.retry = Retry.of(
                "kindred",
                RetryConfig.custom()
                        .maxAttempts(settings.maxAttempts())
                        .intervalFunction(
                                context.turns().areQueued()
                                        ? attempt -> 0L
                                        : IntervalFunction.ofExponentialRandomBackoff(
                                                Duration.ofMillis(1), 1.6, 0.9, Duration.ofMillis(200)))
                        .build());
        this.manager = new KindredTransactionManager(this);
    }

    /** Says below which kinds of root other entities may lie. Only those groups keep a log of their changes. */
    public void setKindsWithMembers(Predicate<String> kinds) {
        logs.setKindsWithMembers(kinds);
    }

    public void setCommitInterceptor(CommitInterceptor interceptor) {
        this.interceptor = interceptor;
    }

    public Tenancy tenancy() {
        return tenancy;
    }

    /** The tenant of the thread's transaction or, outside one, of the thread. */
    public TenantView tenant() {
        Transaction transaction = tenancy.isEnabled() ? current.get() : null;
        return transaction == null || transaction.isFinished() ? tenancy.current() : transaction.tenant.inTransaction();
    }

    /** The same, but a tenant that the thread has chosen by name wins over its transaction's. */
    public TenantView chosenTenant() {
        return tenancy.isEnabled() && Tenants.current() == null ? tenant() : tenancy.current();
    }

    /** Says where to find a kind with all its fields and the constraints in force. */
    public void setRecordedKinds(Function<String, @Nullable KindSchema> kinds) {
        recorded = kinds;
    }

    /** Says how a transaction removes an expired entity with its descendants, which only the catalog can find. */
    public void setExpiredRemover(BiConsumer<Transaction, Key<?>> remover) {
        expiredRemover = remover;
    }

    public KindredTransactionManager manager() {
        return manager;
    }

    /** What this thread's current call has spent. */
    public CallProfile profile() {
        return profiles.get();
    }

    /** The transaction that this thread is in, or null. Inside another manager's transaction, one that follows it. */
    public @Nullable Transaction current() {
        Transaction transaction = current.get();
        if (transaction != null) {
            if (transaction.unfollowed && canFollow()) {
                transaction.unfollowed = false;
                TransactionSynchronizationManager.registerSynchronization(new InnerTransaction(transaction));
            }
            return transaction.isFinished() ? null : transaction;
        }
        // A read by the resolver would otherwise tie the other manager's transaction to the default tenant.
        return canFollow() && !tenancy.isResolving() ? followers.follow(null) : null;
    }

    /** The same read, on the connection of the thread's transaction if that is joined. It locks nothing. */
    public Read onJoinedConnection(Read read) {
        Transaction transaction = current();
        return transaction != null && transaction.context.engine() instanceof JoinedEngine joined
                ? read.uncached().in(joined.turn)
                : read;
    }

    /**
     * Runs work in a Spring transaction, rolls back on any exception, and reruns it on a conflict. Work that joins a
     * transaction is not rerun by itself: the outermost is. Work of one name is taken to write the same kinds of group each time. */
    public <T extends @Nullable Object, E extends Throwable> T transact(
            TransactionDefinition definition, Work<T, E> work) throws E {
        return transact(new Attempt(definition, Attempt.Source.APPLICATION), work);
    }

    /** Runs an update's function as {@link #transact} would. It only computes, so it may be given a cached entity of any age. */
    public <T> T compute(String name, Supplier<T> work) {
        Attempt attempt = new Attempt(TransactionDefinition.withDefaults(), Attempt.Source.FUNCTION);
        attempt.setName(name);
        return transact(attempt, work::get);
    }

    private <T extends @Nullable Object, E extends Throwable> T transact(Attempt attempt, Work<T, E> work) throws E {
        Transaction outer = current();
        if (attempt.isReadOnly() && outer != null && outer.mode() == Transaction.Mode.READ_ONLY) {
            // The outer transaction has no snapshot to share.
            attempt.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
            attempt.joined = outer.isJoined() ? outer.context : null;
        }
        int propagation = attempt.getPropagationBehavior();
        if (propagation == TransactionDefinition.PROPAGATION_REQUIRES_NEW
                || (outer == null && propagation == TransactionDefinition.PROPAGATION_REQUIRED)) {
            attempt.hosts = attempt.isReadOnly() ? List.of() : otherManagers.usedBy(attempt.getName());
        }
        return rerunning(
                attempt,
                () -> attempt.hosts.isEmpty()
                        ? manager.run(attempt, work)
                        : new HostedAttempt(this, attempt).run(work));
    }

    /** Follows the transactions that an attempt's hosts have just begun. */
    @Nullable
    Transaction follow(Attempt attempt) {
        attempt.transaction = followers.follow(KindredTransactionManager.timeoutOf(attempt.getTimeout()));
        if (attempt.isRerun() && attempt.transaction != null && !attempt.transaction.isJoined()) {
            takeLocksAndTurn(attempt.transaction.groups, attempt);
        }
        return attempt.transaction;
    }

    /** Runs one write operation: in the thread's transaction if there is one, and otherwise {@linkplain #alone alone}. */
    public <T> T write(Function<Transaction, T> operation) {
        Transaction outer = current();
        return outer != null ? outer.atomically(operation) : alone(operation);
    }

    /** Runs an operation in a transaction of its own, which Spring does not hear of, and reruns it on a conflict. */
    public <T> T alone(Function<Transaction, T> operation) {
        Attempt attempt = new Attempt(TransactionDefinition.withDefaults(), Attempt.Source.SINGLE_WRITE);
        return rerunning(attempt, () -> {
            Transaction transaction = begin(Transaction.Mode.READ_WRITE, null, attempt);
            Transaction previous = bind(transaction);
            try {
                T result = operation.apply(transaction);
                if (transaction.isRollbackOnly()) {
                    throw new UnexpectedRollbackException(
                            "A transaction that joined this write has failed, so nothing was written.");
                }
                transaction.commit();
                return result;
            } finally {
                bind(previous);
                transaction.rollback(true);
            }
        });
    }

    /** Refuses new transactions. Those under way go on, and are rerun if they conflict. */
    public void close() {
        closed = true;
    }

    /** @throws DataAccessResourceFailureException after {@link #close()} */
    public void requireOpen() {
        if (closed) {
            throw new DataAccessResourceFailureException(
                    "Kindred is closed, so nothing was read or written. Stop its callers before it shuts down.");
        }
    }

    /** Waits until no transaction holds or awaits a group and no commit is queued, and says whether that came about. */
    public boolean awaitIdle(Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (!context.queues().isIdle()
                && System.nanoTime() - deadline < 0
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        return context.queues().isIdle();
    }

    Transaction begin(Transaction.Mode mode, @Nullable Duration timeout, @Nullable Attempt attempt) {
        boolean rerun = attempt != null && attempt.isRerun();
        if (!rerun) {
            requireOpen();
        }
        boolean writing = mode == Transaction.Mode.READ_WRITE;
        Attempt rerunnable = settings.maxAttempts() > 1 ? attempt : null;
        EnteredGroups.Policy policy = new EnteredGroups.Policy(
                writing,
                writing && rerunnable != null ? hintsFor(rerunnable) : null,
                writing ? engine.capabilities().maxGroups() : Integer.MAX_VALUE,
                settings.lockTimeout(),
                timeout);
        Read read = rerunnable == null || context.fencing().mayNeedFence() ? Read.SNAPSHOT : rerunnable.read();
        Transaction transaction = new Transaction(
                mode,
                chosenTenant(),
                attempt != null && attempt.joined != null ? attempt.joined : context,
                policy,
                read,
                rerunnable,
                newBudget());
        if (attempt != null) {
            if (rerun) {
                prepareRerun(transaction.groups, attempt);
            } else if (rerunnable != null) {
                transaction.shortcuts.allow(attempt.source == Attempt.Source.SINGLE_WRITE ? blindWrites : null);
            }
            attempt.transaction = transaction;
        }
        return transaction;
    }

    /** Makes a transaction the thread's own, and gives the one that was. */
    @Nullable
    Transaction bind(@Nullable Transaction transaction) {
        Transaction previous = current.get();
        current.set(transaction);
        return previous;
    }

    /** Queues and turns that only one joined transaction uses. */
    TransactionContext contextOn(JoinedEngine joined) {
        return newContext(joined, context.fencing(), context.clock(), context.method(), CommitInterceptor.NONE);
    }

    MemoryBudget newBudget() {
        return new MemoryBudget(heap);
    }

    private TransactionContext newContext(
            Engine engine, FencingEngine fencing, Clock clock, Supplier<String> method, CommitInterceptor around) {
        Claims claims = new Claims(engine);
        GroupTurns turns = new GroupTurns(engine, claims, logs);
        Committer committer =
                new Committer(new CommitRounds.Context(engine, turns, claims, settings.lockTimeout(), logs, around));
        GroupQueues queues =
                new GroupQueues(group -> new GroupQueue(group, committer::commit, workers), settings.maxWaiters());
        return new TransactionContext(
                engine,
                fencing,
                queues,
                turns,
                committer,
                clock,
                method,
                profiles,
                (transaction, key) -> expiredRemover.accept(transaction, key),
                kind -> recorded.apply(kind));
    }

    private static boolean canFollow() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive();
    }

    private @Nullable LockHints hintsFor(Attempt attempt) {
        String name = Objects.requireNonNullElse(attempt.getName(), "");
        LockHints known = attempt.source == Attempt.Source.SINGLE_WRITE ? null : hints.get(name);
        return known != null || attempt.source == Attempt.Source.SINGLE_WRITE
                ? known
                : hints.computeIfAbsent(name, unused -> new LockHints());
    }

    private void prepareRerun(EnteredGroups groups, Attempt attempt) {
        try {
            takeLocksAndTurn(groups, attempt);
        } catch (RuntimeException | Error e) {
            groups.leave();
            throw e;
        }
    }

    /** Even a snapshot locks the groups that it lost, or a hot one would starve it. */
    private void takeLocksAndTurn(EnteredGroups groups, Attempt attempt) {
        groups.lockFirst(attempt.locks);
        Set<Key<?>> contested = attempt.turnGroups();
        if (!contested.isEmpty()) {
            groups.drain();
            if (attempt.conflicts.size() > 1 && attempt.locks.size() == 1 && !attempt.isReadOnly()) {
                contested.forEach(context.turns()::markContended);
            }
            groups.takeTurn(contested, attempt.turnWork());
        }
    }

    private <T extends @Nullable Object, E extends Throwable> T rerunning(Attempt attempt, Work<T, E> once) throws E {
        CallProfile profile = profiles.get();
        profile.enterTimed();
        try {
            return runAttempts(attempt, once);
        } finally {
            profile.leaveTransaction(attempt.getName(), attempt.conflicts.size());
        }
    }

    private <T extends @Nullable Object, E extends Throwable> T runAttempts(Attempt attempt, Work<T, E> once) throws E {
        Retry.Context<Object> backoff = null;
        while (true) {
            boolean startsOver;
            try {
                T result = once.run();
                startsOver = attempt.takeStartOver();
                if (!startsOver && !attempt.conflicted(null)) {
                    return result;
                }
            } catch (Throwable e) {
                startsOver = attempt.takeStartOver();
                if (!startsOver && !attempt.conflicted(e)) {
                    throw e;
                }
            }
            if (startsOver) {
                continue;
            }
            backoff = backoff == null ? retry.context() : backoff;
            try {
                backoff.onRuntimeError(attempt.conflicts.get(attempt.conflicts.size() - 1));
            } catch (GroupConflictException last) {
                throw attempt.exhausted();
            }
        }
    }
}
