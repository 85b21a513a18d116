package dev.kindred.dynamodb;

import static dev.kindred.dynamodb.Players.BY_SCORE;
import static dev.kindred.dynamodb.Players.EVENTUAL;
import static dev.kindred.dynamodb.Players.NAME;
import static dev.kindred.dynamodb.Players.PLAYER;
import static dev.kindred.dynamodb.Players.SCORE;
import static dev.kindred.dynamodb.Players.document;
import static dev.kindred.dynamodb.Players.fill;
import static dev.kindred.dynamodb.Players.ids;
import static dev.kindred.dynamodb.Players.index;
import static dev.kindred.dynamodb.Players.kind;
import static dev.kindred.dynamodb.Players.put;
import static dev.kindred.dynamodb.Players.ranked;
import static dev.kindred.dynamodb.Players.scores;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;

import dev.kindred.InvalidDeclarationException;
import dev.kindred.engine.Answer;
import dev.kindred.engine.Document;
import dev.kindred.engine.Engine;
import dev.kindred.engine.Field;
import dev.kindred.engine.FieldPath;
import dev.kindred.engine.Filter;
import dev.kindred.engine.IndexSchema;
import dev.kindred.engine.KindSchema;
import dev.kindred.engine.SchemaMode;
import dev.kindred.engine.Select;
import dev.kindred.engine.ValueType;
import dev.kindred.internal.catalog.Catalog;
import dev.kindred.servers.DynamoDbEmulator;
import dev.kindred.servers.DynamoDbFaults;
import dev.kindred.servers.DynamoDbFaults.Failure;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.PermissionDeniedDataAccessException;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndexDescription;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.UpdateTableResponse;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@EnabledIf(value = DynamoDbEmulator.IS_EXPECTED, disabledReason = DynamoDbEmulator.NEEDS)
class TablesTest extends OnEmulator {

    private static final KindSchema UNINDEXED = kind(List.of(NAME, SCORE));
    private static final Select RANKING = ranked(PLAYER, BY_SCORE, Filter.ALL);

    private final DynamoDbSettings quick = settings.withIndexLease(Duration.ofMillis(20));

    @Test
    void aRunningOlderVersionKeepsUpAnIndexOnAFieldThatItDoesNotKnow() {
        KindSchema older = kind(List.of(NAME));
        IndexSchema both = index(false, NAME, SCORE);
        KindSchema newer = kind(List.of(NAME, SCORE), both);
        Engine old = open(quick, older);
        put(old, document(older, 1, "m"));
        Engine current = open(quick, newer);
        put(current, document(newer, 2, "z", 7L));

        put(old, document(older, 2, "m"), document(older, 3, "m"), document(older, 4, "a"));

        Answer<List<Document>> named =
                current.query(ranked(newer, both, new Filter.Equal(FieldPath.of(NAME), "m")), EVENTUAL);
        assertThat(ids(named)).containsExactly(1L, 3L, 2L);
        assertThat(scores(named)).containsExactly(0L, 0L, 7L);
    }

    @Test
    void aBackfillThatWasCutShortCarriesOnAndItsIndexIsNotUsedUntilThen() {
        Engine engine = open(quick, UNINDEXED);
        fill(engine, UNINDEXED, 210);
        faults.failAfter(205, "UpdateItem", Failure.DENIED, DynamoDbFaults.ALWAYS);
        assertThatThrownBy(() -> open(quick, PLAYER)).isInstanceOf(PermissionDeniedDataAccessException.class);
        assertThatThrownBy(() -> engine.query(RANKING, EVENTUAL)).hasMessageContaining("is not set up");
        faults.heal();
        faults.usage();

        Engine restarted = open(quick, PLAYER);

        assertThat(faults.usage().readUnits()).as("reads of the second run").isLessThan(100);
        assertThat(ids(restarted.query(RANKING, EVENTUAL)))
                .isEqualTo(LongStream.rangeClosed(1, 210).boxed().toList());
    }

    @Test
    void anIndexStaysUntilItIsDroppedAndIsRightWhenAddedAgain() {
        fill(open(quick, PLAYER), PLAYER, 2);
        DynamoDbEngine without = open(quick, UNINDEXED);
        assertThat(globalIndexes()).containsExactly("keys", BY_SCORE.name());

        without.dropIndex("Player", BY_SCORE.name());
        assertThat(globalIndexes()).containsExactly("keys");
        put(without, document(UNINDEXED, 1, "p1", 3L));

        assertThat(ids(open(quick, PLAYER).query(RANKING, EVENTUAL))).containsExactly(2L, 1L);
        assertThatThrownBy(() -> without.dropIndex("Player", "score")).hasMessageContaining(BY_SCORE.name());
    }

    @Test
    void anInstanceThatOnlyReadsFollowsAnIndexThatIsAddedAgainWithAWiderSpread() {
        List<Long> ids = LongStream.rangeClosed(1, 12).boxed().toList();
        Select beginners = ranked(PLAYER, BY_SCORE, new Filter.Equal(FieldPath.of(SCORE), 0L));
        Engine reader = open(quick.withSpread(1), PLAYER);
        DynamoDbEngine writer = open(quick, UNINDEXED);
        put(writer, ids.stream().map(id -> Players.player(id, 0)).toArray(Document[]::new));
        assertThat(ids(reader.query(beginners, EVENTUAL))).isEqualTo(ids);

        writer.dropIndex("Player", BY_SCORE.name());
        open(quick, PLAYER);

        assertThat(ids(reader.query(beginners, EVENTUAL))).isEqualTo(ids);
    }

    @Test
    void aDropStopsWhenAnInstanceThatDeclaresTheIndexAddsItAgain() {
        Engine reader = open(quick, PLAYER);
        fill(reader, PLAYER, 2);
        DynamoDbEngine dropping = openPausingAt(quick, ScanResponse.class, () -> open(quick, PLAYER));

        Throwable stopped = catchThrowable(() -> dropping.dropIndex("Player", BY_SCORE.name()));

        assertThat(ids(reader.query(RANKING, EVENTUAL))).containsExactly(1L, 2L);
        assertThat(stopped).isInstanceOf(ConcurrencyFailureException.class).hasMessageContaining("added again");
    }

    @Test
    void aDropStopsWhenTheIndexIsBackBeforeItWasSeenGone() {
        Engine reader = open(quick, PLAYER);
        fill(reader, PLAYER, 2);
        DynamoDbEngine dropping = openPausingAt(quick, UpdateTableResponse.class, () -> {
            await().until(() -> !globalIndexes().contains(BY_SCORE.name()));
            open(quick, PLAYER);
        });

        Throwable stopped = catchThrowable(() -> dropping.dropIndex("Player", BY_SCORE.name()));

        assertThat(stopped).isInstanceOf(ConcurrencyFailureException.class).hasMessageContaining("added again");
        assertThat(ids(reader.query(RANKING, EVENTUAL))).containsExactly(1L, 2L);
    }

    @Test
    void aLocalIndexDeclaredAfterItsTableIsRefusedWithTheReason() {
        open(settings, UNINDEXED);
        assertThatThrownBy(() -> open(settings, kind(List.of(NAME, SCORE), index(true, SCORE))))
                .isInstanceOf(InvalidDeclarationException.class)
                .hasMessageContainingAll("[score]", "Player", "only with its table");
    }

    @Test
    void aKindBeyondTheLimitsOfATableIsRefusedBeforeAnyRequest() {
        List<Field> fields = IntStream.range(0, 121)
                .mapToObj(i -> new Field("f" + i, ValueType.LONG, true))
                .toList();
        for (boolean local : List.of(true, false)) {
            IndexSchema[] indexes = fields.stream()
                    .limit(local ? 6 : 20)
                    .map(field -> index(local, field))
                    .toArray(IndexSchema[]::new);
            assertThatThrownBy(() -> open(settings, kind(fields.subList(0, 20), indexes)))
                    .hasMessageContaining(local ? "6 local indexes" : "20 global indexes");
        }
        assertThatThrownBy(() -> open(settings, kind(fields))).hasMessageContaining("121 properties");
        assertThat(faults.usage().requests()).isEmpty();
    }

    @Test
    void tablesAreBilledOnDemandUnlessCapacityIsProvisioned() {
        open(settings);
        assertThat(describe(settings.groupsTable()).billingModeSummary().billingMode())
                .isEqualTo(BillingMode.PAY_PER_REQUEST);

        open(settings.withProvisioned(7, 3), PLAYER);
        assertThat(describe(table).provisionedThroughput().readCapacityUnits()).isEqualTo(7);
        assertThat(describe(table).globalSecondaryIndexes())
                .extracting(index -> index.provisionedThroughput().writeCapacityUnits())
                .containsExactly(3L, 3L);
    }

    @Test
    void aNewerFormatIsRefused() {
        open(settings);
        edit(new ItemKey(settings.groupsTable(), "$store", "store"), "format", fromN("3"));
        assertThatThrownBy(() -> open(settings)).hasMessageContainingAll("format 3", "Upgrade");
    }

    @Test
    void tablesMadeFromTheCloudFormationTemplatePassValidationAndWork() throws Exception {
        KindSchema kind = kind(List.of(NAME, SCORE), BY_SCORE, index(true, NAME));
        try (Engine engine = Emulated.open(settings)) {
            assertThatThrownBy(() -> engine.prepare(List.of(kind), SchemaMode.VALIDATE))
                    .hasMessageContaining("lacks the table");

            JsonNode resources = JsonMapper.shared()
                    .readTree(CloudFormation.template(settings, List.of(kind)))
                    .get("Resources");
            assertThat(resources.propertyNames())
                    .hasSize(2 + Catalog.internalKinds(true).size())
                    .allMatch(id -> id.matches("[A-Za-z0-9]+"));
            for (JsonNode resource : resources) {
                assertThat(resource.get("Type").asString()).isEqualTo("AWS::DynamoDB::Table");
                HttpRequest create = HttpRequest.newBuilder(Emulated.EMULATOR.endpoint())
                        .header("X-Amz-Target", "DynamoDB_20120810.CreateTable")
                        .POST(HttpRequest.BodyPublishers.ofString(
                                resource.get("Properties").toString()))
                        .build();
                assertThat(HttpClient.newHttpClient()
                                .send(create, HttpResponse.BodyHandlers.ofString())
                                .statusCode())
                        .isEqualTo(200);
            }

            engine.prepare(Catalog.internalKinds(true), SchemaMode.VALIDATE);
            engine.prepare(List.of(kind), SchemaMode.VALIDATE);
            fill(engine, kind, 2);
            assertThat(ids(engine.query(ranked(kind, BY_SCORE, Filter.ALL), EVENTUAL)))
                    .containsExactly(1L, 2L);
        }
    }

    @Test
    void aLeaderboardIsSpreadOverAllShardsWhoseNumberStaysWithTheTable() {
        fill(open(settings, PLAYER), PLAYER, 60);
        String attribute = IndexKeys.shardAttribute(BY_SCORE.name());
        Map<String, Long> shards = client.scan(scan -> scan.tableName(table)).items().stream()
                .collect(Collectors.groupingBy(item -> item.get(attribute).n(), Collectors.counting()));
        assertThat(shards.values()).hasSize(3).allMatch(items -> items >= 10);

        assertThat(ids(open(settings.withShards(1), PLAYER).query(RANKING.page(null, 4), EVENTUAL)))
                .containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void aValueThatAllEntitiesShareIsSpreadAndItsSpreadStaysWithTheIndex() {
        List<Long> ids = LongStream.rangeClosed(1, 80).boxed().toList();
        put(
                open(settings.withShards(8), PLAYER),
                ids.stream().map(id -> Players.player(id, 0)).toArray(Document[]::new));
        String attribute = IndexKeys.shardAttribute(BY_SCORE.name());
        Map<String, Long> shards = client.scan(scan -> scan.tableName(table)).items().stream()
                .collect(Collectors.groupingBy(item -> item.get(attribute).n(), Collectors.counting()));
        assertThat(shards.values()).hasSize(4).allMatch(items -> items >= 10);

        Select beginners = ranked(PLAYER, BY_SCORE, new Filter.Equal(FieldPath.of(SCORE), 0L));
        assertThat(ids(open(settings.withSpread(1), PLAYER).query(beginners, EVENTUAL)))
                .isEqualTo(ids);
    }

    private TableDescription describe(String name) {
        return client.describeTable(request -> request.tableName(name)).table();
    }

    private List<String> globalIndexes() {
        return describe(table).globalSecondaryIndexes().stream()
                .map(GlobalSecondaryIndexDescription::indexName)
                .toList();
    }
}
