package dev.kindred.modulith;

import dev.kindred.Key;
import dev.kindred.engine.Commit;
import dev.kindred.engine.Document;
import dev.kindred.engine.Outcome;
import dev.kindred.engine.TenantKinds;
import dev.kindred.engine.Write;
import dev.kindred.internal.transaction.CommitInterceptor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Puts the new publications that one commit has for a listener into one row, so that a hot group pays one insert and one delete for each
 * batch of transactions.
 *
 * <p>A shared row only ever shrinks. A publication that is claimed or fails moves to a row of its own, whose id is the publication's. A
 * shared row has its first publication's id plus {@link #SHARED}, so the two never meet.
 */
final class SharedRows implements CommitInterceptor {

    /** Above the id of every publication. */
    static final long SHARED = 1L << 62;

    /** Far below what any engine takes in one row. A row is written again whenever a publication leaves it. */
    private static final int MAX_BYTES = 32 * 1024;

    /** By the ids of the publications that have landed in a shared row, until their transactions have asked. */
    private final Map<Object, Publication.Row> landed = new ConcurrentHashMap<>();

    @Override
    public Outcome send(Commit commit, Function<Commit, Outcome> store) {
        List<Write> writes = new ArrayList<>(commit.writes().size());
        Map<Object, List<Write>> alike = new LinkedHashMap<>();
        for (Write write : commit.writes()) {
            if (write instanceof Write.Insert insert
                    && PublicationRows.isNew(insert.document())
                    && insert.document().size() <= MAX_BYTES / 2) {
                alike.computeIfAbsent(PublicationRows.likeness(insert.document()), unused -> new ArrayList<>())
                        .add(write);
            } else {
                writes.add(write);
            }
        }
        if (writes.size() + alike.size() == commit.writes().size()) {
            return store.apply(commit);
        }

        Map<Object, Publication.Row> rows = new LinkedHashMap<>();
        for (List<Write> inserts : alike.values()) {
            for (int from = 0, to; from < inserts.size(); from = to) {
                to = endOfRow(inserts, from);
                writes.add(share(inserts.subList(from, to), rows));
            }
        }
        Outcome outcome = store.apply(new Commit(
                commit.id(),
                commit.groups(),
                writes,
                commit.premises(),
                commit.recovery(),
                commit.turn(),
                commit.absent()));
        if (outcome instanceof Outcome.Committed) {
            landed.putAll(rows);
        }
        return outcome;
    }

    /** A publication that has just been committed, in the row where it landed. To be asked once. */
    Publication locate(Publication committed) {
        Publication.Row shared = landed.remove(committed.id());
        return shared == null ? committed : committed.in(shared);
    }

    private static int endOfRow(List<Write> inserts, int from) {
        int to = from;
        for (long bytes = 0; to < inserts.size() && bytes <= MAX_BYTES / 2; to++) {
            bytes += documentOf(inserts.get(to)).size();
        }
        return to;
    }

    private static Write share(List<Write> inserts, Map<Object, Publication.Row> rows) {
        Write first = inserts.get(0);
        if (inserts.size() == 1) {
            return first;
        }
        Key<?> key = Key.of(
                first.key().root(), first.key().kind(), SHARED + first.key().id(Long.class));
        Publication.Row row = new Publication.Row(TenantKinds.plain(key), inserts.size());
        inserts.forEach(insert -> rows.put(insert.key().id(), row));
        return new Write.Insert(
                PublicationRows.merge(
                        key, inserts.stream().map(SharedRows::documentOf).toList()),
                first.method());
    }

    private static Document documentOf(Write insert) {
        return ((Write.Insert) insert).document();
    }
}
