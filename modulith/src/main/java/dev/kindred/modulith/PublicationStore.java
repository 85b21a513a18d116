package dev.kindred.modulith;

import dev.kindred.Key;
import dev.kindred.engine.Address;
import dev.kindred.engine.Engine;
import dev.kindred.engine.PagedScan;
import dev.kindred.engine.Read;
import dev.kindred.engine.Select;
import dev.kindred.engine.Write;
import dev.kindred.internal.catalog.Catalog;
import dev.kindred.internal.catalog.StoredKind;
import dev.kindred.internal.tenant.Tenancy;
import dev.kindred.internal.transaction.Transaction;
import dev.kindred.internal.transaction.Transactions;
import dev.kindred.template.KindredTemplate;
import dev.kindred.tenant.Tenants;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads and writes publications. Each write is a transaction, which waits in its group's queue like any other. */
final class PublicationStore {

    /** The groups for transactions that write none. There are several so that such transactions seldom meet. */
    private static final int SPARE_GROUPS = 64;

    private static final int FIRST_PAGE = 32;

    /** Leaves room in a commit on every engine, and fits in a group's change log. */
    private static final int MAX_WRITES = 200;

    private final Engine engine;
    private final Transactions transactions;
    private final SharedRows sharedRows = new SharedRows();

    PublicationStore(KindredTemplate template) {
        this.engine = template.engine();
        this.transactions = template.unwrap(Transactions.class);
        template.unwrap(Catalog.class).adopt(StoredKind.attachedToAnyGroup(PublicationRows.KIND));
        transactions.setCommitInterceptor(sharedRows);
    }

    /**
     * Adds a publication to the thread's transaction or, outside one, commits it at once.
     *
     * @param durable hears of it, in its final row, if and when it is committed
     */
    void add(Publication publication, Supplier<Instant> now, Consumer<Publication> durable) {
        transactions.write(transaction -> {
            transaction.writeLast((last, group) -> {
                Publication placed = publication.in(group != null ? group : spareGroup(), now.get());
                last.write(new Write.Insert(PublicationRows.writeNew(placed)));
                last.afterCommit(() -> durable.accept(sharedRows.locate(placed)));
            });
            return publication;
        });
    }

    /** The tenant that the thread publishes as. Refused if it has none. */
    String tenant() {
        return transactions.tenant().id();
    }

    /** Whose publications the thread may see: its tenant's or, given as null, everyone's. */
    @Nullable
    String visibleTenant() {
        return transactions.tenant().idIfAny();
    }

    /**
     * Visits publications, a page at a time. On an engine with eventual indexes, the very latest may be missing.
     *
     * @param only the one tenant whose publications are wanted, or null for all
     */
    void forEach(@Nullable String only, Consumer<Publication> visitor) {
        Tenancy tenancy = transactions.tenancy();
        for (String tenant : only != null ? Set.of(only) : tenancy.tenantsWith(PublicationRows.KIND)) {
            Engine own = tenancy.engine(tenancy.of(tenant));
            Read freshest = Read.strongest(engine.capabilities());
            new PagedScan(
                            Select.all(PublicationRows.KIND, null).page(null, FIRST_PAGE),
                            page -> own.query(page, freshest).value())
                    .forEachRemaining(row -> PublicationRows.read(tenant, row).forEach(visitor));
        }
    }

    /** Replaces a publication or, given null, deletes it. Gives false if another attempt has overtaken {@code seen}. */
    boolean replace(Publication seen, @Nullable Publication next) {
        return transactAs(seen.tenant(), transaction -> {
            boolean stands = remove(transaction, seen, seen::isSameAttempt);
            if (stands && next != null) {
                transaction.write(new Write.Put(PublicationRows.write(List.of(next))));
            }
            return stands;
        });
    }

    /** How many rows {@link #delete} takes. */
    int deleteLimit() {
        return Math.min(MAX_WRITES, engine.capabilities().maxItems() - 1);
    }

    /**
     * Deletes publications of one group from the rows that they were seen in, whoever owns those by now.
     *
     * @param byRow a list for each row. Only a row that has further publications is read
     */
    void delete(List<List<Publication>> byRow) {
        transactAs(byRow.get(0).get(0).tenant(), transaction -> {
            transaction.enter(List.of(byRow.get(0).get(0).row().key()));
            transaction.lookup(byRow.stream()
                    .filter(ofRow -> !isWholeRow(ofRow))
                    .map(ofRow -> ofRow.get(0).row().address())
                    .toList());
            for (List<Publication> ofRow : byRow) {
                if (isWholeRow(ofRow)) {
                    transaction.write(new Write.Delete(ofRow.get(0).row().address()));
                } else {
                    Set<Long> ids = ofRow.stream().map(Publication::id).collect(Collectors.toSet());
                    remove(transaction, ofRow.get(0), stored -> ids.contains(stored.id()));
                }
            }
            return byRow;
        });
    }

    static boolean isWholeRow(List<Publication> ofRow) {
        return ofRow.size() == ofRow.get(0).row().size();
    }

    /** Takes publications out of the row that one was seen in, and says whether there were any. */
    private static boolean remove(Transaction transaction, Publication seen, Predicate<Publication> unwanted) {
        Address row = seen.row().address();
        transaction.enter(List.of(row.key()));
        List<Publication> rest = new ArrayList<>();
        transaction.lookup(row).ifPresent(stored -> rest.addAll(PublicationRows.read(seen.tenant(), stored)));
        boolean found = rest.removeIf(unwanted);
        if (found) {
            transaction.write(rest.isEmpty() ? new Write.Delete(row) : new Write.Put(PublicationRows.write(rest)));
        }
        return found;
    }

    private <T> T transactAs(String tenant, Function<Transaction, T> work) {
        return Tenants.call(tenant, () -> transactions.alone(work));
    }

    private static Key<?> spareGroup() {
        return Key.of(null, "_Outbox", 1L + Math.floorMod(Thread.currentThread().hashCode(), SPARE_GROUPS));
    }
}
