package dev.kindred.internal.transaction;

import dev.kindred.Key;
import dev.kindred.engine.Answer;
import dev.kindred.engine.Capabilities;
import dev.kindred.engine.Commit;
import dev.kindred.engine.Engine;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.Outcome;
import dev.kindred.engine.Position;
import dev.kindred.engine.Read;
import dev.kindred.transaction.GroupConflictException;
import dev.kindred.transaction.UnknownOutcomeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.NonTransientDataAccessException;

/** Sends one batch until each of its commits has landed or failed. After a conflict, a round revalidates and sends the survivors. */
final class CommitRounds {

    private static final int ROUNDS = 8;

    /** From this round on, a round starts with a turn at the groups that were seen to move. */
    private static final int ROUND_WITH_TURN = 2;

    /** From this round on, the turn is at all groups. */
    private static final int ROUND_WITH_ALL = 4;

    /** A batch of more groups costs so much to send that it takes its turn after the first conflict. */
    private static final int FEW_GROUPS = 100;

    record Context(
            Engine engine,
            GroupTurns turns,
            Claims claims,
            Duration lockTimeout,
            LogLengths logs,
            CommitInterceptor interceptor) {}

    private final Context context;
    private final Engine engine;
    private final Capabilities capabilities;
    private final List<PendingCommit> all;
    private final long start = System.nanoTime();
    private final Set<Key<?>> contested = new HashSet<>(0);
    private @Nullable GroupTurn turn;
    private boolean ownsTurn;
    private boolean checksWrites;

    CommitRounds(Context context, List<PendingCommit> commits) {
        this.context = context;
        this.engine = context.engine();
        this.capabilities = engine.capabilities();
        this.all = commits;
        for (int i = 0; i < commits.size() && turn == null; i++) {
            turn = commits.get(i).turn;
        }
    }

    void run() {
        List<PendingCommit> open = all;
        try {
            for (int round = 0; round < ROUNDS && !open.isEmpty(); round++) {
                send(open, round);
                open = unended(open);
            }
            open.forEach(commit -> commit.fail(GroupConflictException.changed(
                    contested.isEmpty()
                            ? commit.groups.iterator().next().root
                            : contested.iterator().next())));
        } catch (RuntimeException e) {
            unended(all).forEach(commit -> commit.fail(e));
        } finally {
            if (ownsTurn && turn != null) {
                turn.close();
            }
        }
    }

    private void send(List<PendingCommit> open, int round) {
        CommitBatch batch = new CommitBatch(open, capabilities);
        checksWrites |= batch.needsCheck();
        Set<Key<?>> suspects = round == 0 ? new HashSet<>(0) : moved(batch);
        contested.addAll(suspects);
        if (needsTurn(batch, round)) {
            suspects.addAll(takeTurn(batch, round));
        }
        if (checksWrites) {
            suspects.addAll(batch.writtenGroups());
        }
        if (round > 0 && batch.home != null) {
            suspects.add(batch.home);
        }
        if (round > 0 && !capabilities.has(Capabilities.Feature.SEES_FOREIGN_WRITES)) {
            // A write that bypassed Kindred has moved no version.
            suspects.addAll(batch.reads.keySet());
        }

        boolean landed = false;
        try {
            landed = sendSurvivors(open, batch, chains(batch, suspects), round);
        } finally {
            for (PendingCommit commit : open) {
                commit.settleRefusal(landed);
            }
        }
    }

    /** Says whether they landed. */
    private boolean sendSurvivors(
            List<PendingCommit> open, CommitBatch batch, @Nullable Map<Key<?>, VersionChain> chains, int round) {
        List<PendingCommit> survivors = unended(open);
        if (round > 0 && batch.home != null && isContention(batch, round)) {
            context.turns().markContended(batch.home);
        }
        if (chains == null || survivors.isEmpty()) {
            return false;
        }
        CommitBatch rest =
                survivors.size() == open.size() && !checksWrites ? batch : new CommitBatch(survivors, capabilities);
        Outcome outcome = rest.isReadOnly() ? confirm(rest, chains) : commit(rest, chains);
        conclude(survivors, rest.home == null ? null : chains.get(rest.home), outcome);
        return outcome instanceof Outcome.Committed;
    }

    /** A lone update of a lone entity that conflicts once has most likely just met an old cache entry. */
    private boolean isContention(CommitBatch batch, int round) {
        Key<?> home = Objects.requireNonNull(batch.home);
        return !checksWrites
                && contested.contains(home)
                && batch.hasReads()
                && !batch.isReadOnly()
                && (all.size() > 1 || round >= ROUND_WITH_TURN || context.logs().hasMembers(home));
    }

    private boolean needsTurn(CommitBatch batch, int round) {
        if (turn != null && turn.isOpen()) {
            return false;
        }
        return round == 0
                ? batch.home != null
                        && context.turns().isContended(batch.home)
                        && !batch.isReadOnly()
                        && (checksWrites || batch.hasReads())
                : round >= ROUND_WITH_TURN || batch.reads.size() > FEW_GROUPS;
    }

    /** Gives the groups of the turn. The revalidation of one of them is the turn's first read, and so waits for them. */
    private Set<Key<?>> takeTurn(CommitBatch batch, int round) {
        Set<Key<?>> groups = new HashSet<>(round >= ROUND_WITH_ALL ? batch.reads.keySet() : contested);
        groups.retainAll(batch.reads.keySet());
        if (batch.home != null) {
            groups.add(batch.home);
        }
        if (groups.isEmpty()) {
            return groups;
        }
        if (turn != null) {
            turn.close();
        }
        turn = context.turns().take(groups, Duration.ofNanos(System.nanoTime() - start), context.lockTimeout());
        ownsTurn = true;
        if (groups.size() == 1) {
            return groups;
        }
        turn.begin();
        return moved(batch);
    }

    /** The groups whose reads may no longer stand. Of several, one round trip for their versions spares a revalidation of each. */
    private Set<Key<?>> moved(CommitBatch batch) {
        Set<Key<?>> moved = new HashSet<>(batch.reads.keySet());
        if (moved.size() > 1) {
            versions(batch.reads.keySet()).forEach((root, version) -> {
                Set<VersionChain> chains = new HashSet<>();
                Objects.requireNonNull(batch.reads.get(root)).values().forEach(reads -> chains.addAll(reads.chains));
                if (!version.isClaim() && chains.stream().allMatch(chain -> version.equals(chain.head()))) {
                    moved.remove(root);
                }
            });
        }
        return moved;
    }

    /** The chain that each group's reads rest on, revalidating them where there is not just one; null if a group moved meanwhile. */
    private @Nullable Map<Key<?>, VersionChain> chains(CommitBatch batch, Set<Key<?>> suspects) {
        Map<Key<?>, VersionChain> result = new HashMap<>();
        for (Map.Entry<Key<?>, Map<PendingCommit, GroupReads>> entry : batch.reads.entrySet()) {
            Map<PendingCommit, GroupReads> commits = entry.getValue();
            boolean sound =
                    !commits.keySet().removeIf(commit -> commit.end() != null) && !suspects.contains(entry.getKey());
            if (commits.isEmpty()) {
                continue;
            }
            Set<VersionChain> chains = new HashSet<>(2);
            for (GroupReads reads : commits.values()) {
                sound &= reads.addChains(chains, commits.keySet());
            }
            GroupReads any = commits.values().iterator().next();
            VersionChain chain = chains.isEmpty() ? null : chains.iterator().next();
            if (!sound || !agree(chains, entry.getKey().equals(batch.home))) {
                chain = new Revalidation(engine, any, inTurn(Read.CHECKED)).run(commits, checksWrites);
                if (chain == null) {
                    return null;
                }
            }
            result.put(entry.getKey(), chain != null ? chain : any.begin(null));
        }
        return result;
    }

    /** Outside the queue's own group, each transaction has a chain of its own, and it is enough that they are at one version. */
    private static boolean agree(Set<VersionChain> chains, boolean atHome) {
        GroupVersion head = chains.isEmpty() ? null : chains.iterator().next().head();
        return chains.isEmpty()
                || (head != null
                        && (chains.size() == 1
                                || (!atHome && chains.stream().allMatch(chain -> head.equals(chain.head())))));
    }

    /** Reads of one chain are one snapshot, if the store has vouched for it. Those of several groups are one if none has moved since. */
    private Outcome confirm(CommitBatch batch, Map<Key<?>, VersionChain> chains) {
        boolean vouched = batch.reads.size() <= 1
                && batch.reads.values().stream()
                        .flatMap(commits -> commits.values().stream())
                        .allMatch(reads -> reads.confirmed);
        boolean stands = vouched
                || versions(batch.reads.keySet()).entrySet().stream().allMatch(now -> {
                    GroupVersion head =
                            Objects.requireNonNull(chains.get(now.getKey())).head();
                    return head == null || head.equals(now.getValue());
                });
        if (stands) {
            batch.reads.values().forEach(commits -> commits.values().forEach(reads -> reads.confirmed = true));
        }
        return stands ? new Outcome.Committed(Map.of(), Position.UNKNOWN) : new Outcome.Conflict();
    }

    private Outcome commit(CommitBatch batch, Map<Key<?>, VersionChain> chains) {
        GroupTurn held = turn;
        Commit commit = batch.toCommit(chains, capabilities, context.logs(), held == null ? null : held.forCommit());
        Map<Key<?>, VersionChain> raised = new HashMap<>();
        for (Commit.Group group : commit.groups()) {
            GroupVersion expected = group.expected();
            if (expected != null
                    && expected.isClaim()
                    && (held == null || !held.owns(expected))
                    && context.claims().awaitRelease(group.root(), expected)) {
                return new Outcome.Conflict();
            }
            if (group.raised()) {
                raised.put(group.root(), Objects.requireNonNull(chains.get(group.root())));
            }
        }
        raised.values().forEach(chain -> chain.expect(commit.id()));
        Outcome outcome = null;
        try {
            outcome = context.interceptor()
                    .send(commit, sent -> engine.commit(List.of(sent)).get(0));
        } catch (RuntimeException e) {
            outcome = new Outcome.Unknown(e);
        } finally {
            if (outcome == null || outcome instanceof Outcome.Unknown) {
                raised.values().forEach(chain -> chain.advance(null));
            }
        }
        if (outcome instanceof Outcome.Committed committed) {
            raised.forEach((root, chain) -> chain.advance(committed.versions().get(root)));
            if (held != null) {
                held.landed(committed);
            }
        }
        return outcome;
    }

    private void conclude(List<PendingCommit> commits, @Nullable VersionChain home, Outcome outcome) {
        checksWrites |= outcome instanceof Outcome.Duplicate || outcome instanceof Outcome.Inapplicable;
        if (outcome instanceof Outcome.Committed committed) {
            commits.forEach(commit -> commit.succeed(home, commit.writes.isEmpty() ? null : committed.position()));
        } else if (outcome instanceof Outcome.Unknown unknown) {
            writers(commits).forEach(commit -> commit.fail(new UnknownOutcomeException(unknown.cause())));
        } else if (outcome instanceof Outcome.Failed failed) {
            boolean refusedData = failed.cause() instanceof NonTransientDataAccessException
                    && !(failed.cause() instanceof DataAccessResourceFailureException);
            if (refusedData && commits.size() > 1) {
                // The store may have refused just one of them.
                for (PendingCommit commit : commits) {
                    commit.resolved.clear();
                    commit.groups.stream().filter(GroupReads::hasReads).forEach(GroupReads::requireRevalidation);
                    new CommitRounds(context, List.of(commit)).run();
                }
            } else {
                writers(commits).forEach(commit -> commit.fail(failed.cause()));
            }
        }
    }

    private Map<Key<?>, GroupVersion> versions(Set<Key<?>> groups) {
        Iterator<Answer<GroupVersion>> answers =
                engine.versions(List.copyOf(groups), inTurn(Read.CHECKED)).iterator();
        Map<Key<?>, GroupVersion> versions = new HashMap<>();
        groups.forEach(group -> versions.put(group, answers.next().value()));
        return versions;
    }

    private Read inTurn(Read read) {
        return turn == null ? read : turn.inside(read);
    }

    /** Those that share a commit's fate. One that only read is revalidated in the next round. */
    private static Stream<PendingCommit> writers(List<PendingCommit> commits) {
        return commits.stream().filter(commit -> !commit.writes.isEmpty());
    }

    private static List<PendingCommit> unended(List<PendingCommit> commits) {
        List<PendingCommit> open = new ArrayList<>(commits);
        open.removeIf(commit -> commit.end() != null);
        return open;
    }
}
