package dev.kindred.internal.transaction;

import dev.kindred.Key;
import dev.kindred.engine.Address;
import dev.kindred.engine.Write;
import dev.kindred.transaction.GroupConflictException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a first attempt at rerunnable work leaves out to save round trips: the look at a key before an insert and, for a single write, the locks.
 * If a shortcut turns out to be wrong, the attempt conflicts, and the next one takes none.
 */
final class Shortcuts {

    private final EnteredGroups groups;
    private final ReadSet reads;
    private final WriteBuffer writes;
    private final List<Address> assumedFree = new ArrayList<>();
    private boolean skipsExistenceChecks;

    /** Set for one write that is a transaction by itself. */
    private @Nullable BlindWrites blindWrites;

    /** The groups that such a write has put off locking, in the hope of being merged with others. */
    private @Nullable List<Key<?>> unlocked;

    Shortcuts(EnteredGroups groups, ReadSet reads, WriteBuffer writes) {
        this.groups = groups;
        this.reads = reads;
        this.writes = writes;
    }

    void allow(@Nullable BlindWrites ofSingleWrite) {
        skipsExistenceChecks = true;
        blindWrites = ofSingleWrite;
    }

    boolean skipsExistenceChecks() {
        return skipsExistenceChecks;
    }

    boolean isSingleWrite() {
        return blindWrites != null;
    }

    void assumeFree(Address address) {
        assumedFree.add(address);
    }

    /** The keys that are inserted or deleted without a look at whether they may be. */
    Set<Key<?>> assumptions() {
        Set<Key<?>> keys = new HashSet<>(0);
        assumedFree.forEach(address -> keys.add(address.key()));
        if (blindWrites != null) {
            writes.all().stream()
                    .filter(write -> write instanceof Write.Delete delete && delete.guard() != null)
                    .forEach(write -> keys.add(write.key()));
        }
        return keys;
    }

    /** The store checks the key of each insert that it gets. Those that were taken back or deleted again are checked here. */
    void checkUnsentAssumptions() {
        List<Address> unsent = new ArrayList<>(assumedFree);
        unsent.removeIf(address -> writes.get(address.key()) instanceof Write.Insert);
        if (!unsent.isEmpty()) {
            lockWhatWasPutOff();
            reads.lookup(unsent).stream().flatMap(Optional::stream).findAny().ifPresent(taken -> {
                throw GroupConflictException.changed(taken.key().root());
            });
        }
    }

    /** Says whether the groups of a write can do without their locks for now. */
    boolean putOffLocking(List<Key<?>> roots) {
        if (blindWrites != null && unlocked == null && groups.all().isEmpty() && blindWrites.shouldMerge(roots)) {
            unlocked = roots;
            return true;
        }
        return unlocked != null && roots.size() <= 1;
    }

    /** The groups whose locks are put off; null if there are none. */
    @Nullable
    List<Key<?>> unlocked() {
        return unlocked;
    }

    void lockWhatWasPutOff() {
        List<Key<?>> roots = unlocked;
        if (roots != null) {
            unlocked = null;
            roots.forEach(reads::enterToWrite);
            writes.all().forEach(write -> reads.enterToWrite(write.key().root()));
        }
    }

    /** How the writes landed together with others'; empty if they must go by themselves. */
    Optional<PendingCommit.End> commitMerged() {
        return unlocked != null && blindWrites != null ? blindWrites.commit(writes.all()) : Optional.empty();
    }
}
