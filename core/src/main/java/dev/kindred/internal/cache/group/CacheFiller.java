package dev.kindred.internal.cache.group;

import dev.kindred.Key;
import dev.kindred.engine.Address;
import dev.kindred.engine.Answer;
import dev.kindred.engine.Capabilities;
import dev.kindred.engine.ChangeLog;
import dev.kindred.engine.Commit;
import dev.kindred.engine.Document;
import dev.kindred.engine.Engine;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.Origin;
import dev.kindred.engine.Outcome;
import dev.kindred.engine.Read;
import dev.kindred.engine.Select;
import dev.kindred.engine.Write;
import dev.kindred.internal.cache.store.Counters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** Asks the engine for versions and rows, and teaches the {@link GroupCache} what comes back. */
final class CacheFiller {

    /** The most entities that the start of a turn reads again. */
    private static final int MAX_REFRESH = 500;

    private static final Log LOG = LogFactory.getLog(CacheFiller.class);

    private final Engine engine;
    private final GroupCache cache;
    private final Counters counters;
    private final boolean engineLogs;
    private final boolean keepsWrites;

    /** A group's version as the engine gave it, and the span whose entries are at least as new; null if there is none. */
    record Check(Answer<GroupVersion> answer, @Nullable VersionSpan span) {}

    CacheFiller(Engine engine, GroupCache cache, Counters counters) {
        this.engine = engine;
        this.cache = cache;
        this.counters = counters;
        this.engineLogs = engine.capabilities().has(Capabilities.Feature.CHANGE_LOG);
        this.keepsWrites = !engine.capabilities().has(Capabilities.Feature.SHOWS_LAG);
    }

    /** Whether a check would tell what has changed in the group, and there is enough in the cache for that to pay. */
    boolean asksForChanges(VersionTracker group) {
        return engineLogs && group.hasMembers();
    }

    /** Whether a check may yet find the entry to be of use. */
    boolean mayServe(VersionedEntry<?> entry, long now) {
        VersionSpan newest = entry.group.newest();
        return newest != null
                && now - entry.expires < 0
                && entry.span.leadsTo(newest)
                && entry.lastValid == null
                && !entry.group.isLikelyOutdated(now)
                && (entry.group.isConfirmed() || asksForChanges(entry.group));
    }

    @Nullable
    VersionSpan check(VersionTracker group, Read read) {
        return check(List.of(group.root), Collections.singletonList(group), read)
                .get(0)
                .span();
    }

    /**
     * Asks for the versions of groups, in one round trip. A turn is about to read what other processes have just
     * written, so there the cached entities that have changed are read again, together.
     *
     * @param trackers one for each group, or null where the cache has none
     */
    List<Check> check(List<Key<?>> groups, List<@Nullable VersionTracker> trackers, Read read) {
        Map<Key<?>, GroupVersion> known = new HashMap<>();
        for (VersionTracker tracker : trackers) {
            VersionSpan newest = tracker == null ? null : tracker.newest();
            if (tracker != null && newest != null && asksForChanges(tracker)) {
                known.put(tracker.root, newest.version);
            }
        }
        long sent = cache.now();
        List<Answer<GroupVersion>> answers =
                engine.versions(groups, forEngine(read).knowing(known));
        List<Check> checks = new ArrayList<>(groups.size());
        Set<Key<?>> changed = new LinkedHashSet<>();
        for (int i = 0; i < groups.size(); i++) {
            Answer<GroupVersion> answer = answers.get(i);
            VersionTracker tracker = trackers.get(i);
            checks.add(new Check(
                    answer,
                    tracker == null ? null : learn(tracker, answer, sent, read.turn() == null ? null : changed)));
        }
        if (!changed.isEmpty()) {
            refresh(changed, read);
        }
        return checks;
    }

    /** Reads entities from the engine, and keeps those of the groups that are cached. */
    List<Answer<Optional<Document>>> fetch(List<Address> addresses, Read read) {
        Map<Key<?>, VersionTracker> trackers = new HashMap<>();
        for (Address address : addresses) {
            if (cache.caches(address.key())) {
                trackers.computeIfAbsent(address.key().root(), cache::tracker);
            }
        }
        long sent = cache.now();
        List<Answer<Optional<Document>>> answers =
                engine.lookup(addresses, forEngine(trackers.isEmpty() ? read : read.withVersion()));
        Set<VersionTracker> behind = new LinkedHashSet<>();
        for (int i = 0; i < addresses.size(); i++) {
            VersionTracker tracker = trackers.get(addresses.get(i).key().root());
            if (tracker != null && !place(tracker, answers.get(i), sent)) {
                behind.add(tracker);
            }
        }
        catchUp(behind, read);
        for (int i = 0; i < addresses.size(); i++) {
            VersionTracker tracker = trackers.get(addresses.get(i).key().root());
            if (tracker != null) {
                keep(
                        new CacheableRead.OfEntity(addresses.get(i)),
                        answers.get(i).value(),
                        answers.get(i).requiredVersion(),
                        tracker);
            }
        }
        return answers;
    }

    /** Takes note that a transaction's lookup of a member missed, and now and then loads a page of its neighbours. */
    void readAhead(Address missed, Read read) {
        VersionTracker tracker = engineLogs && read.versioned() && missed.key().parent() != null
                ? cache.trackerIfAny(missed.key().root())
                : null;
        if (tracker == null) {
            return;
        }
        ReadAhead progress = tracker.readAhead(missed.kind(), cache.maxEntryWeight());
        Select page;
        synchronized (tracker) {
            page = progress.noteMiss(missed.kind(), tracker.root);
        }
        if (page != null) {
            Answer<List<Document>> rows = ask(new CacheableRead.OfRows(page, tracker.root), tracker, read);
            long weight = 0;
            for (Document row : rows.value()) {
                CacheableRead.OfEntity entity = new CacheableRead.OfEntity(row.address());
                weight += entity.weigh(Optional.of(row));
                keep(entity, Optional.of(row), rows.requiredVersion(), tracker);
            }
            synchronized (tracker) {
                progress.loaded(page, rows.value(), weight);
            }
        }
    }

    /** Reads from the engine, and tells the group's tracker the version. */
    <T> Answer<T> ask(CacheableRead<T> request, VersionTracker tracker, Read read) {
        long sent = cache.now();
        Answer<T> answer = request.ask(engine, forEngine(read.withVersion()));
        if (!place(tracker, answer, sent)) {
            catchUp(Set.of(tracker), read);
        }
        return answer;
    }

    <T> @Nullable VersionedEntry<T> keep(
            CacheableRead<T> request, T value, GroupVersion version, VersionTracker tracker) {
        return cache.put(
                request.name(),
                request.toCached(value),
                version,
                tracker,
                request.weigh(value),
                cache.now() + VersionedEntry.LIFETIME);
    }

    /** Carries a group's entries over a commit of this process, and keeps what it wrote if that is likely to be read. */
    void follow(
            VersionTracker tracker, Commit.Group group, List<Write> writes, Outcome.Committed committed, long sent) {
        GroupVersion version = group.raised() ? committed.versions().get(group.root()) : group.expected();
        if (version == null) {
            if (group.raised()) {
                tracker.markUnconfirmed(0, cache.now());
            }
            return;
        }
        cache.learn(
                tracker,
                version,
                // The commit's position confirms nothing: it may lie past another instance's later commit to the group.
                new VersionSpan.Confirmation(sent, null),
                known -> known.equals(group.expected())
                                || Objects.equals(
                                        known.commit(), committed.replaced().get(group.root()))
                        ? writes.stream().<Key<?>>map(Write::key).toList()
                        : null,
                !asksForChanges(tracker));
        for (Write write : writes) {
            Address address = write.address();
            if (keepsWrites
                    && !(write instanceof Write.Patch)
                    && (tracker.queriedKinds().contains(address.kind().name())
                            || address.kind().equals(cache.schemaOf(address.key())))) {
                keep(new CacheableRead.OfEntity(address), Optional.ofNullable(write.document()), version, tracker);
            }
        }
    }

    /** Below the cache, a provisional read is a transaction's own. */
    static Read forEngine(Read read) {
        return read.strong() && !read.maxStaleness().isZero() ? read.uncached() : read;
    }

    private @Nullable VersionSpan learn(
            VersionTracker tracker, Answer<GroupVersion> answer, long sent, @Nullable Set<Key<?>> changed) {
        counters.checks().increment();
        tracker.noteFound(answer.value());
        ChangeLog log = answer.changes();
        return cache.learn(
                tracker,
                answer.value(),
                confirmation(answer.origin(), sent),
                known -> {
                    List<Key<?>> keys = log == null ? null : log.between(tracker.root, known, answer.value());
                    if (keys != null && changed != null) {
                        changed.addAll(keys);
                    }
                    return keys;
                },
                true);
    }

    /** Says false if the answer is of a version that only the engine's log can place. */
    private boolean place(VersionTracker tracker, Answer<?> answer, long sent) {
        tracker.noteFound(answer.requiredVersion());
        boolean lastResort = !asksForChanges(tracker);
        return cache.learn(
                                tracker,
                                answer.requiredVersion(),
                                confirmation(answer.origin(), sent),
                                known -> null,
                                lastResort)
                        != null
                || lastResort
                || !tracker.mayReach(answer.requiredVersion());
    }

    /** The read that asked has its answer, so it does not fail with this. */
    private void catchUp(Set<VersionTracker> trackers, Read read) {
        try {
            if (!trackers.isEmpty()) {
                check(trackers.stream().<Key<?>>map(tracker -> tracker.root).toList(), new ArrayList<>(trackers), read);
            }
        } catch (DataAccessException e) {
            LOG.debug("The cache could not learn what has changed, and will ask again.", e);
        }
    }

    private void refresh(Set<Key<?>> changed, Read read) {
        List<Address> cached = new ArrayList<>();
        for (Key<?> key : changed) {
            KindSchema schema = cache.schemaOf(key);
            if (schema != null && cached.size() < MAX_REFRESH) {
                cached.add(new Address(schema, key));
            }
        }
        if (!cached.isEmpty()) {
            fetch(cached, read);
        }
    }

    private static VersionSpan.Confirmation confirmation(Origin origin, long sent) {
        Duration lag = origin.lag();
        return new VersionSpan.Confirmation(
                sent - (lag == null ? VersionTracker.NEVER : lag.toNanos()), origin.position());
    }
}
