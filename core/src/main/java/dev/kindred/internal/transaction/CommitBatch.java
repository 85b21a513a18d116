package dev.kindred.internal.transaction;

import dev.kindred.Key;
import dev.kindred.engine.Address;
import dev.kindred.engine.Capabilities;
import dev.kindred.engine.ChangeLog;
import dev.kindred.engine.Commit;
import dev.kindred.engine.Document;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.SortableKey;
import dev.kindred.engine.Turn;
import dev.kindred.engine.Write;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pending commits that go to the store as one: those of one group's queue, or a single one that writes several groups. */
final class CommitBatch {

    /** Each group's commits, in order, with what they read there. The group of the queue comes last. */
    final Map<Key<?>, Map<PendingCommit, GroupReads>> reads = new LinkedHashMap<>();

    final @Nullable Key<?> home;
    private final List<PendingCommit> commits;
    private final Map<Key<?>, Write> writes = new LinkedHashMap<>();
    private boolean needsCheck;

    CommitBatch(List<PendingCommit> commits, Capabilities engine) {
        this.commits = commits;
        GroupReads first = commits.get(0).home;
        this.home = first == null ? null : first.root;
        for (PendingCommit commit : commits) {
            for (GroupReads group : commit.groups) {
                reads.computeIfAbsent(group.root, root -> new LinkedHashMap<>(2))
                        .put(commit, group);
            }
            for (Write write : commit.writes) {
                add(write instanceof Write.Patch ? commit.resolved.getOrDefault(write.key(), write) : write, engine);
            }
        }
        if (home != null && reads.size() > 1) {
            reads.put(home, reads.remove(home));
        }
    }

    /**
     * Whether the store cannot check all that the writes assume, so that a {@link Revalidation} must: one write hides
     * another's condition, or the engine cannot apply a patch.
     */
    boolean needsCheck() {
        return needsCheck;
    }

    boolean isReadOnly() {
        return commits.stream().allMatch(commit -> commit.writes.isEmpty());
    }

    boolean hasReads() {
        return commits.stream().anyMatch(commit -> commit.groups.stream().anyMatch(GroupReads::hasReads));
    }

    Set<Key<?>> writtenGroups() {
        if (home != null) {
            return isReadOnly() ? Set.of() : Set.of(home);
        }
        Set<Key<?>> written = new HashSet<>();
        for (PendingCommit commit : commits) {
            commit.writes.forEach(write -> written.add(write.key().root()));
            commit.groups.stream().filter(group -> group.raised).forEach(group -> written.add(group.root));
        }
        return written;
    }

    Commit toCommit(Map<Key<?>, VersionChain> chains, Capabilities engine, LogLengths logs, @Nullable Turn turn) {
        Set<Key<?>> raised = writtenGroups();
        List<Commit.Group> groups = new ArrayList<>(reads.size());
        for (Key<?> root : reads.keySet()) {
            GroupVersion expected = Objects.requireNonNull(chains.get(root)).head();
            boolean written = raised.contains(root);
            if (expected != null || written) {
                // A root that is inserted by itself nearly always starts its group, so nobody has anything to carry
                // over.
                boolean logged = written && !(writes.size() == 1 && writes.get(root) instanceof Write.Insert);
                groups.add(new Commit.Group(
                        root, expected, written, logged ? logs.next(root, turn != null) : ChangeLog.Length.NONE));
            }
        }
        groups.sort((a, b) -> SortableKey.compare(a.root(), b.root()));
        List<Commit.Premise> premises = engine.has(Capabilities.Feature.SEES_FOREIGN_WRITES)
                ? List.of()
                : premises(engine.maxItems() - groups.size() - writes.size());
        return new Commit(
                Commit.newId(), groups, List.copyOf(writes.values()), premises, false, turn, commits.get(0).absent);
    }

    private void add(Write write, Capabilities engine) {
        Write earlier = writes.get(write.key());
        if (write instanceof Write.Patch || earlier instanceof Write.Patch) {
            Write.Patch combined =
                    write instanceof Write.Patch patch && engine.has(Capabilities.Feature.CONDITIONAL_WRITES)
                            ? EnginePatches.combine(earlier, patch)
                            : null;
            needsCheck |= combined == null;
            writes.put(write.key(), combined != null ? combined : write);
        } else if (earlier == null) {
            writes.put(write.key(), write);
        } else {
            Write merged = Overlay.merge(earlier, write);
            needsCheck |= merged == null
                    || (earlier instanceof Write.Delete delete && delete.guard() != null)
                    || (write instanceof Write.Delete later && later.guard() != null);
            writes.compute(write.key(), (key, old) -> merged);
        }
    }

    /** The stored entities that were read: all that are also written, and as many others as there is room for. */
    private List<Commit.Premise> premises(int room) {
        Map<Key<?>, Commit.Premise> premises = new LinkedHashMap<>();
        Set<Key<?>> superseded = new HashSet<>();
        for (PendingCommit commit : commits) {
            BiConsumer<Address, @Nullable Document> add = (address, document) -> {
                if (!address.kind().isInternal() && !superseded.contains(address.key())) {
                    premises.putIfAbsent(address.key(), new Commit.Premise(address, document));
                }
            };
            for (GroupReads group : commit.groups) {
                group.lookups.forEach((address, found) -> add.accept(address, found.orElse(null)));
                group.queries.forEach((select, rows) -> {
                    if (select.fields() == null) {
                        rows.forEach(row -> add.accept(row.address(), row));
                    }
                });
            }
            commit.resolved.values().forEach(write -> add.accept(write.address(), ((Write.Put) write).replaced()));
            commit.writes.forEach(write -> superseded.add(write.key()));
        }
        Map<Boolean, List<Commit.Premise>> written = premises.values().stream()
                .collect(Collectors.partitioningBy(
                        premise -> writes.containsKey(premise.address().key())));
        return Stream.concat(
                        written.getOrDefault(true, List.of()).stream(),
                        written.getOrDefault(false, List.of()).stream().limit(Math.max(0, room)))
                .toList();
    }
}
