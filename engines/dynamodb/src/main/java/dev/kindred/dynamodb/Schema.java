package dev.kindred.dynamodb;

import dev.kindred.InvalidDeclarationException;
import dev.kindred.engine.Backfill;
import dev.kindred.engine.Engine;
import dev.kindred.engine.Field;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.SchemaMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.InvalidDataAccessResourceUsageException;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndex;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/**
 * Brings the store in line with the declared kinds. The mode rules the tables alone: the engine's own records and the
 * items' index keys are data, so they are kept up in every mode, and tables that are managed elsewhere work too.
 */
final class Schema {

    private static final Log LOG = LogFactory.getLog(Schema.class);

    private final RequestSender requests;
    private final Tables tables;
    private final TableDefinitions definitions;
    private final Layouts layouts;
    private final StoreRecord store;
    private final Indexing indexing;
    private volatile boolean opened;

    Schema(
            RequestSender requests,
            TableDefinitions definitions,
            Layouts layouts,
            StoreRecord store,
            Indexing indexing) {
        this.requests = requests;
        this.tables = new Tables(requests);
        this.definitions = definitions;
        this.layouts = layouts;
        this.store = store;
        this.indexing = indexing;
    }

    void prepare(Engine engine, List<KindSchema> kinds, SchemaMode mode) {
        List<CreateTableRequest> wanted = kinds.stream().map(definitions::of).toList();
        if (!opened && mode != SchemaMode.NONE) {
            usable(definitions.groups(), mode, store::exists);
        }
        try {
            store.open();
        } catch (InvalidDataAccessResourceUsageException e) {
            if (mode == SchemaMode.NONE && e.getCause() instanceof ResourceNotFoundException) {
                return;
            }
            throw e;
        }
        opened = true;
        if (mode == SchemaMode.NONE) {
            kinds.forEach(kind -> indexing.add(engine, kind));
            return;
        }
        for (int i = 0; i < kinds.size(); i++) {
            prepare(engine, kinds.get(i), wanted.get(i), mode);
        }
    }

    /** What {@link #prepare} is going to refuse is left out, so that it stops start-up. */
    Map<IndexSchema, String> unbuiltIndexes(KindSchema kind, SchemaMode mode) {
        definitions.checkLimits(kind);
        TableDescription table =
                tables.describe(requests.settings.table(kind.name())).orElse(null);
        Layout layout = table == null ? null : layouts.load(kind.name());
        if (table == null || layout == null || layout.covered == 0) {
            return Map.of();
        }
        Map<IndexSchema, String> unbuilt = new HashMap<>();
        for (IndexSchema index : kind.indexes()) {
            boolean awaited = IndexKeys.isSharded(index) && mode != SchemaMode.NONE;
            if (index.local() || (mode == SchemaMode.VALIDATE && !isDeployed(table, kind, index))) {
                continue;
            }
            if (!layout.isReady(index)) {
                unbuilt.put(index, Backfill.progress(layouts.bookmark(layout).load()));
            } else if (awaited && !Tables.isBuilt(table, index.name())) {
                unbuilt.put(index, "every entity has its key, and DynamoDB is building the index");
            }
        }
        return unbuilt;
    }

    private boolean isDeployed(TableDescription table, KindSchema kind, IndexSchema index) {
        return index.hasElements()
                ? tables.describe(ElementEntries.table(requests.settings, kind.name(), index.name()))
                        .isPresent()
                : Tables.global(table, index.name()).isPresent();
    }

    void dropIndex(Engine engine, String kind, String name) {
        Layout layout = layouts.load(kind);
        IndexSchema index = layout.indexes.get(name);
        if (index == null || index.local()) {
            throw new IllegalArgumentException(
                    "%s has no global index named %s. It has %s.".formatted(kind, name, layout.globalIndexes()));
        }
        retire(engine, kind, index);
    }

    /** The items lose the index's keys too, which hold its values. An LSI cannot be deleted, and is left empty that way. */
    void retire(Engine engine, String kind, IndexSchema index) {
        String name = index.name();
        if (!index.local() && !index.hasElements() && !tables.dropIndex(requests.settings.table(kind), name)) {
            throw addedAgain(kind, name);
        }
        layouts.change(layouts.load(kind), now -> now.without(name));
        indexing.awaitWriters(kind);
        requireDropped(kind, name);
        if (index.hasElements()) {
            tables.delete(ElementEntries.table(requests.settings, kind, name));
        }
        Backfill.run(engine, new KindSchema(kind, List.of(), List.of()), page -> {
            requireDropped(kind, name);
            requests.inParallel(
                    page,
                    address -> requests.update(
                            ItemKey.of(requests.settings, address.key()),
                            new Expression()
                                    .requireItem(true)
                                    .set(IndexKeys.sortAttribute(name), null)
                                    .set(IndexKeys.shardAttribute(name), null)));
        });
    }

    /** Whoever adds the index again waits two leases before filling it, which restores the keys of the page that was under way. */
    private void requireDropped(String kind, String index) {
        if (layouts.load(kind).indexes.containsKey(index)) {
            throw addedAgain(kind, index);
        }
    }

    private static ConcurrencyFailureException addedAgain(String kind, String index) {
        return new ConcurrencyFailureException(
                "The index %s of %s was added again by an instance that declares it, so it stays. Drop it once no running version does."
                        .formatted(index, kind));
    }

    void dropFields(Engine engine, String kind, List<Field> fields) {
        List<String> names = fields.stream().map(Field::name).toList();
        layouts.load(kind).indexes.values().stream()
                .filter(index -> index.paths().stream().anyMatch(path -> names.contains(path.field())))
                .forEach(index -> retire(engine, kind, index));
        layouts.change(layouts.load(kind), now -> now.withoutFields(names));
    }

    void dropKind(String kind) {
        Layout layout = layouts.load(kind);
        layout.elementIndexes
                .keySet()
                .forEach(index -> tables.delete(ElementEntries.table(requests.settings, kind, index)));
        tables.delete(requests.settings.table(kind));
        layouts.change(layout, now -> new Layout.Definition(now.shards(), List.of(), List.of()));
    }

    private void prepare(Engine engine, KindSchema kind, CreateTableRequest wanted, SchemaMode mode) {
        TableDescription table = usable(wanted, mode, () -> layouts.load(kind.name()).revision > 0);
        for (IndexSchema index : kind.indexes()) {
            if (index.local()
                    && table.localSecondaryIndexes().stream()
                            .noneMatch(found -> found.indexName().equals(index.name()))) {
                throw new InvalidDeclarationException(
                        "The local index %s of %s cannot be added: DynamoDB makes a local index only with its table, and %s exists."
                                .formatted(index.order(), kind, table.tableName()),
                        "Remove it, since an ancestor query needs no index, or copy the data to tables of another prefix.");
            }
        }
        List<GlobalSecondaryIndex> missing = wanted.globalSecondaryIndexes().stream()
                .filter(index -> Tables.global(table, index.indexName()).isEmpty())
                .toList();
        if (!missing.isEmpty() && mode == SchemaMode.VALIDATE) {
            throw lacking("the index " + missing.get(0).indexName() + " of " + table.tableName());
        }
        definitions
                .entryTables(kind)
                .forEach(entries -> usable(
                        entries,
                        mode,
                        () -> layouts.load(kind.name()).elementIndexes.keySet().stream()
                                .anyMatch(index -> ElementEntries.table(requests.settings, kind.name(), index)
                                        .equals(entries.tableName()))));
        // The items get their keys first, so that an index is whole when DynamoDB reports it built.
        Layout layout = indexing.add(engine, kind);
        missing.forEach(index -> tables.addIndex(table.tableName(), index));
        for (GlobalSecondaryIndex index : wanted.globalSecondaryIndexes()) {
            if (!Tables.isBuilt(table, index.indexName())) {
                tables.awaitIndex(table.tableName(), index.indexName());
            }
        }
        layout.globalIndexes().stream()
                .filter(name -> !kind.indexes().contains(layout.indexes.get(name)))
                // One that is unfinished may be declared after all, and be waiting for its build.
                .filter(name -> layout.isReady(layout.indexes.get(name))
                        && (layout.elementIndexes.containsKey(name) || Tables.isBuilt(table, name)))
                .forEach(name -> LOG.info(
                        "%s does not declare the index %s, which is still kept up. Once no version needs it, call DynamoDbEngine.dropIndex(\"%1$s\", \"%2$s\")."
                                .formatted(kind, name)));
    }

    /**
     * Each table is awaited before the next is made, since DynamoDB may create only one with indexes at a time.
     *
     * @param recorded whether the store's records know the table. Until then, the process that created it may have ended before it was set up.
     */
    private TableDescription usable(CreateTableRequest wanted, SchemaMode mode, BooleanSupplier recorded) {
        Optional<TableDescription> found = tables.describe(wanted.tableName());
        if (found.isEmpty()) {
            if (mode == SchemaMode.VALIDATE) {
                throw lacking("the table " + wanted.tableName());
            }
            tables.create(wanted);
        }
        TableDescription table = found.filter(Tables::isUsable).orElseGet(() -> tables.awaitUsable(wanted.tableName()));
        if (!table.keySchema().equals(wanted.keySchema())) {
            throw new InvalidDataAccessResourceUsageException("The table " + wanted.tableName()
                    + " exists, but its keys are not Kindred's. Choose another kindred.dynamodb.table-prefix.");
        }
        if (mode == SchemaMode.UPDATE && (found.isEmpty() || !recorded.getAsBoolean())) {
            tables.enableRecovery(wanted.tableName());
        }
        return table;
    }

    private static InvalidDataAccessResourceUsageException lacking(String what) {
        return new InvalidDataAccessResourceUsageException(
                "DynamoDB lacks " + what
                        + ". Deploy the template of kindred.dynamodb.cloudformation-file, or start once with kindred.schema=update.");
    }
}
