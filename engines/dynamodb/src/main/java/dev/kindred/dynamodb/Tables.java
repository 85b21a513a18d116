package dev.kindred.dynamodb;

import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.dao.InvalidDataAccessResourceUsageException;
import org.springframework.dao.PermissionDeniedDataAccessException;
import org.springframework.dao.TransientDataAccessResourceException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndex;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndexDescription;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndexUpdate;
import software.amazon.awssdk.services.dynamodb.model.IndexStatus;
import software.amazon.awssdk.services.dynamodb.model.ProvisionedThroughput;
import software.amazon.awssdk.services.dynamodb.model.ProvisionedThroughputDescription;
import software.amazon.awssdk.services.dynamodb.model.ResourceInUseException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.TableStatus;
import software.amazon.awssdk.services.dynamodb.model.UpdateContinuousBackupsRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateTableRequest;

/** Creates tables and global indexes, and waits for them. Other processes may be doing the same. */
final class Tables {

    private static final Log LOG = LogFactory.getLog(Tables.class);
    private static final IntervalFunction POLL = IntervalFunction.ofExponentialBackoff(20, 1.5, 5000);
    private static final int POLLS_TO_A_LOG_LINE = 20;
    private static final int POLLS_TO_DELETE = 120;

    /** A description can be out of date, and not show yet that an index was added or is being deleted. */
    private static final int POLLS_TO_MISS_AN_INDEX = 10;

    /** DynamoDB puts a change to a table off while too many others are under way. */
    private static final Duration TURN_TO_CHANGE = Duration.ofMinutes(5);

    private final RequestSender requests;

    Tables(RequestSender requests) {
        this.requests = requests;
    }

    Optional<TableDescription> describe(String table) {
        return requests.send(List.of(), dynamo -> {
            try {
                return Optional.of(dynamo.describeTable(request -> request.tableName(table))
                        .table());
            } catch (ResourceNotFoundException e) {
                return Optional.empty();
            }
        });
    }

    /** Starts to create a table, unless another process has. */
    void create(CreateTableRequest table) {
        requests.send(List.of(), new Backoff(TURN_TO_CHANGE), dynamo -> {
            try {
                dynamo.createTable(table);
                LOG.info("Creating the DynamoDB table " + table.tableName() + ".");
            } catch (ResourceInUseException exists) {
                // What the other process made is checked like any table that was there before.
            }
            return table;
        });
    }

    /** Turns point-in-time recovery on, if the settings ask for it. DynamoDB takes that only some time after a table's creation. */
    void enableRecovery(String table) {
        if (!requests.settings.newTables().pointInTimeRecovery()) {
            return;
        }
        try {
            requests.send(
                    List.of(),
                    new Backoff(TURN_TO_CHANGE),
                    dynamo -> dynamo.updateContinuousBackups(UpdateContinuousBackupsRequest.builder()
                            .tableName(table)
                            .pointInTimeRecoverySpecification(recovery -> recovery.pointInTimeRecoveryEnabled(true))
                            .build()));
        } catch (PermissionDeniedDataAccessException e) {
            throw new PermissionDeniedDataAccessException(
                    "Point-in-time recovery of " + table
                            + " could not be turned on. Allow UpdateContinuousBackups, or set kindred.dynamodb.point-in-time-recovery=false.",
                    e);
        } catch (InvalidDataAccessApiUsageException e) {
            if (!(e.getCause() instanceof AwsServiceException answer
                    && "UnknownOperationException"
                            .equals(answer.awsErrorDetails().errorCode()))) {
                throw e;
            }
            LOG.warn(table + " has no point-in-time recovery: the server is an emulator that lacks it.");
        }
    }

    /** Deletes a table if it exists, and waits until its name is free. It lifts deletion protection if the settings give that. */
    void delete(String table) {
        boolean asked = false;
        for (int polls = 1; ; polls++) {
            TableDescription found = describe(table).orElse(null);
            if (found == null) {
                return;
            }
            // A description can be out of date, so it is no reason to ask again.
            if (!asked && found.tableStatus() == TableStatus.ACTIVE) {
                if (Boolean.TRUE.equals(found.deletionProtectionEnabled())
                        && requests.settings.newTables().deletionProtection()) {
                    requests.send(
                            List.of(),
                            dynamo -> dynamo.updateTable(
                                    request -> request.tableName(table).deletionProtectionEnabled(false)));
                    await(
                            table,
                            "the end of the deletion protection",
                            now -> isAtRest(now) && !Boolean.TRUE.equals(now.deletionProtectionEnabled()));
                }
                requests.send(
                        List.of(),
                        new Backoff(TURN_TO_CHANGE),
                        dynamo -> dynamo.deleteTable(request -> request.tableName(table)));
                asked = true;
            } else if (polls > POLLS_TO_DELETE) {
                throw new DataAccessResourceFailureException(
                        "The table %s is still %s. Try again later.".formatted(table, found.tableStatusAsString()));
            }
            sleep(Duration.ofMillis(POLL.apply(Math.min(polls, POLLS_TO_A_LOG_LINE))));
        }
    }

    /** The table, once it takes reads and writes. Just after its creation, DynamoDB may still deny that it exists. */
    TableDescription awaitUsable(String table) {
        return await(table, "the creation", Tables::isUsable);
    }

    static boolean isUsable(TableDescription table) {
        return table.tableStatus() == TableStatus.ACTIVE || table.tableStatus() == TableStatus.UPDATING;
    }

    /** @throws TransientDataAccessResourceException if somebody deletes the index instead */
    void awaitIndex(String table, String index) {
        AtomicInteger misses = new AtomicInteger();
        TableDescription last = await(
                table,
                "the index " + index,
                found -> isBuilt(found, index)
                        || (global(found, index).isEmpty() && misses.incrementAndGet() >= POLLS_TO_MISS_AN_INDEX));
        if (!isBuilt(last, index)) {
            throw new TransientDataAccessResourceException(
                    "The index %s of %s was deleted before it was built. Try again.".formatted(index, table));
        }
    }

    static boolean isBuilt(TableDescription table, String index) {
        return global(table, index)
                .filter(found ->
                        found.indexStatus() == IndexStatus.ACTIVE || found.indexStatus() == IndexStatus.UPDATING)
                .isPresent();
    }

    /** Starts to build a global index. It is billed as its table is, whatever the settings have become since. */
    void addIndex(String table, GlobalSecondaryIndex index) {
        alter(table, found -> global(found, index.indexName()).isPresent(), found -> {
            ProvisionedThroughputDescription capacity = found.provisionedThroughput();
            boolean onDemand = found.billingModeSummary() != null
                    && found.billingModeSummary().billingMode() == BillingMode.PAY_PER_REQUEST;
            ProvisionedThroughput throughput = onDemand
                    ? null
                    : Objects.requireNonNullElseGet(
                            index.provisionedThroughput(),
                            () -> ProvisionedThroughput.builder()
                                    .readCapacityUnits(capacity.readCapacityUnits())
                                    .writeCapacityUnits(capacity.writeCapacityUnits())
                                    .build());
            return UpdateTableRequest.builder()
                    .attributeDefinitions(TableDefinitions.attributes(index.keySchema()))
                    .globalSecondaryIndexUpdates(GlobalSecondaryIndexUpdate.builder()
                            .create(create -> create.indexName(index.indexName())
                                    .keySchema(index.keySchema())
                                    .projection(index.projection())
                                    .provisionedThroughput(throughput))
                            .build());
        });
    }

    /** Says whether it went. If not, somebody has added it again between two polls. */
    boolean dropIndex(String table, String index) {
        alter(
                table,
                found -> global(found, index).isEmpty(),
                found -> UpdateTableRequest.builder()
                        .globalSecondaryIndexUpdates(GlobalSecondaryIndexUpdate.builder()
                                .delete(delete -> delete.indexName(index))
                                .build()));
        AtomicInteger stays = new AtomicInteger();
        TableDescription last = await(
                table,
                "the removal of " + index,
                found -> global(found, index)
                        .map(seen -> seen.indexStatus() != IndexStatus.DELETING
                                && stays.incrementAndGet() >= POLLS_TO_MISS_AN_INDEX)
                        .orElse(true));
        return global(last, index).isEmpty();
    }

    static Optional<GlobalSecondaryIndexDescription> global(TableDescription table, String index) {
        return table.globalSecondaryIndexes().stream()
                .filter(found -> found.indexName().equals(index))
                .findAny();
    }

    /** DynamoDB makes one change to a table's indexes at a time. */
    private void alter(
            String table,
            Predicate<TableDescription> done,
            Function<TableDescription, UpdateTableRequest.Builder> change) {
        while (true) {
            TableDescription found = await(table, "an earlier change", done.or(Tables::isAtRest));
            if (done.test(found)) {
                return;
            }
            UpdateTableRequest request = change.apply(found).tableName(table).build();
            try {
                requests.send(List.of(), dynamo -> dynamo.updateTable(request));
                return;
            } catch (DataAccessException e) {
                // The refusal stands unless another process has begun a change in the meantime.
                if (describe(table).filter(done.or(now -> !isAtRest(now))).isEmpty()) {
                    throw e;
                }
            }
        }
    }

    private static boolean isAtRest(TableDescription table) {
        return table.tableStatus() == TableStatus.ACTIVE
                && table.globalSecondaryIndexes().stream().allMatch(index -> index.indexStatus() == IndexStatus.ACTIVE);
    }

    /** An index of a large table takes hours, so only a table that is not there ends the wait. */
    private TableDescription await(String table, String what, Predicate<TableDescription> condition) {
        for (int polls = 1; ; polls++) {
            Optional<TableDescription> found = describe(table);
            if (found.filter(condition).isPresent()) {
                return found.get();
            }
            if (polls % POLLS_TO_A_LOG_LINE == 0) {
                if (found.isEmpty()) {
                    throw new InvalidDataAccessResourceUsageException("The table " + table + " does not exist.");
                }
                LOG.info("Waiting for " + what + " of " + table + ", which is "
                        + found.get().tableStatusAsString() + ".");
            }
            sleep(Duration.ofMillis(POLL.apply(Math.min(polls, POLLS_TO_A_LOG_LINE))));
        }
    }

    private static void sleep(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new DataAccessResourceFailureException("Interrupted while waiting for DynamoDB's tables.", e);
        }
    }
}
