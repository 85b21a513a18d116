package dev.kindred.internal.batching;

import dev.kindred.Key;
import dev.kindred.engine.Address;
import dev.kindred.engine.Answer;
import dev.kindred.engine.Capabilities;
import dev.kindred.engine.Capabilities.Feature;
import dev.kindred.engine.Commit;
import dev.kindred.engine.Document;
import dev.kindred.engine.Engine;
import dev.kindred.engine.ForwardingEngine;
import dev.kindred.engine.GroupVersion;
import dev.kindred.engine.Outcome;
import dev.kindred.engine.Read;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.TransientDataAccessResourceException;

/** Shares round trips among concurrent lookups, version checks and commits, as far as the engine gains by it. */
public final class BatchingEngine extends ForwardingEngine {

    /** After this long, one call that waits in the store no longer holds up the callers behind it. */
    static final Duration STALL = Duration.ofMillis(50);

    /** A group, and the version from which its caller wants the changes, if it wants them. */
    private record Known(Key<?> group, @Nullable GroupVersion version) {}

    private final boolean sharesReads;
    private final boolean sharesCommits;
    private final SharedReads<Address, Answer<Optional<Document>>> lookups;
    private final SharedReads<Known, Answer<GroupVersion>> versions;
    private final Combiner<Commit, Outcome> commits;

    public BatchingEngine(Engine engine, Executor workers) {
        super(engine);
        Capabilities capabilities = engine.capabilities();
        this.sharesReads = capabilities.has(Feature.SHARED_READS);
        this.sharesCommits = capabilities.has(Feature.SHARED_COMMITS);
        this.lookups = new SharedReads<>(engine::lookup, workers);
        this.versions = new SharedReads<>(this::versionsTogether, workers);
        Slots slots = new Slots(Duration.ofMillis(1));
        this.commits = capabilities.has(Feature.SINGLE_WRITER)
                ? new Combiner<>(this::commitTogether, () -> 1, null, workers)
                : new Combiner<>(batch -> slots.time(() -> commitTogether(batch)), slots, STALL, workers);
    }

    @Override
    public List<Answer<Optional<Document>>> lookup(List<Address> addresses, Read read) {
        return sharesReads && read.turn() == null ? lookups.read(addresses, read) : delegate.lookup(addresses, read);
    }

    @Override
    public List<Answer<GroupVersion>> versions(List<Key<?>> groups, Read read) {
        if (!sharesReads || read.turn() != null) {
            return delegate.versions(groups, read);
        }
        List<Known> known = new ArrayList<>(groups.size());
        groups.forEach(group -> known.add(new Known(group, read.known().get(group))));
        return versions.read(known, read.knowing(Map.of()));
    }

    /** A commit that writes nothing may be a fence, which must not wait behind others. A turn has its own connection. */
    @Override
    public List<Outcome> commit(List<Commit> batch) {
        if (!sharesCommits
                || batch.size() != 1
                || batch.get(0).writes().isEmpty()
                || batch.get(0).turn() != null) {
            return delegate.commit(batch);
        }
        Combiner<Commit, Outcome>.Ticket ticket;
        try {
            ticket = commits.submit(batch.get(0));
        } catch (TransientDataAccessResourceException overloaded) {
            return List.of(new Outcome.Failed(overloaded));
        }
        Outcome outcome = ticket.await();
        return outcome instanceof Outcome.Deferred ? delegate.commit(batch) : List.of(outcome);
    }

    /** Asks once for each group, with the oldest version that any of its callers has. */
    private List<Answer<GroupVersion>> versionsTogether(List<Known> asked, Read read) {
        if (asked.size() == 1) {
            Known only = asked.get(0);
            return delegate.versions(
                    List.of(only.group), only.version == null ? read : read.knowing(Map.of(only.group, only.version)));
        }
        Map<Key<?>, Integer> places = new LinkedHashMap<>();
        Map<Key<?>, GroupVersion> known = new HashMap<>();
        for (Known each : asked) {
            places.putIfAbsent(each.group, places.size());
            if (each.version != null) {
                known.merge(each.group, each.version, (a, b) -> a.counter() <= b.counter() ? a : b);
            }
        }
        List<Answer<GroupVersion>> answers = delegate.versions(List.copyOf(places.keySet()), read.knowing(known));
        return places.size() == asked.size()
                ? answers
                : asked.stream()
                        .map(each -> answers.get(Objects.requireNonNull(places.get(each.group))))
                        .toList();
    }

    /** Defers each commit that is not independent of those before it: one raises a group that the other names. */
    private List<Outcome> commitTogether(List<Commit> batch) {
        Map<Key<?>, Boolean> raised = new HashMap<>();
        List<Commit> independent = new ArrayList<>(batch.size());
        BitSet deferred = new BitSet();
        for (int i = 0; i < batch.size(); i++) {
            for (Commit.Group group : batch.get(i).groups()) {
                Boolean earlier = raised.get(group.root());
                if (earlier != null && (earlier || group.raised())) {
                    deferred.set(i);
                }
            }
            if (!deferred.get(i)) {
                independent.add(batch.get(i));
                if (i + 1 < batch.size()) {
                    batch.get(i).groups().forEach(group -> raised.put(group.root(), group.raised()));
                }
            }
        }
        List<Outcome> outcomes = delegate.commit(independent);
        Iterator<Outcome> sent = outcomes.iterator();
        return deferred.isEmpty()
                ? outcomes
                : IntStream.range(0, batch.size())
                        .mapToObj(i -> deferred.get(i) ? new Outcome.Deferred() : sent.next())
                        .toList();
    }
}
