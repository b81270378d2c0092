package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.cli.testing.Tensors;
import dev.sparrow.config.BadInputException;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.Projection;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.model.Recommendation;
import dev.sparrow.model.Recommender;
import dev.sparrow.model.TableReader;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.runtime.testing.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands and the Java API of a model from events, on a shop where some users camp and the others cook. */
class RecommendTest {
    private static final List<String> COLUMNS = List.of("--user", "customer", "--item", "sku");
    private static final List<String> QUICK = Sparrow.set("train.epochs=1", "tables.default.dim=8");

    @TempDir
    static Path shared;

    private static Path model;
    private static Path export;
    private static Sparrow.Outcome trained;
    private static final Map<String, List<String>> HISTORIES = new LinkedHashMap<>();

    @TempDir
    Path folder;

    @BeforeAll
    static void train() throws IOException {
        var random = new Random(1);
        List<String> events = new ArrayList<>(List.of("customer,sku,at"));
        for (int user = 0; user < 300; user++) {
            String kind = user % 2 == 0 ? "camp" : "cook";
            List<String> items = random.ints(0, 30)
                    .distinct()
                    .limit(user == 7 ? 1 : 8)
                    .mapToObj(item -> kind + "-" + item)
                    .toList();
            HISTORIES.put("%04d".formatted(user), items);
            for (int at = 0; at < items.size(); at++) {
                events.add("%04d,%s,2024-03-%02d".formatted(user, items.get(at), at + 1));
            }
        }
        List<String> catalogue = new ArrayList<>(List.of("sku,title,aisle,weight"));
        for (String kind : List.of("camp", "cook")) {
            Stream.concat(IntStream.range(0, 30).boxed(), Stream.of("new"))
                    .forEach(item -> catalogue.add(
                            "%s-%s,T%s%s,%s,%d".formatted(kind, item, kind, item, kind, random.nextInt(900))));
        }
        model = shared.resolve("model");
        export = shared.resolve("model.sparrow");
        trained = Sparrow.run(
                        "train",
                        Files.write(shared.resolve("events.csv"), events),
                        COLUMNS,
                        "--time",
                        "at",
                        "--items",
                        Files.write(shared.resolve("items.csv"), catalogue),
                        "--out",
                        model,
                        "--json")
                .succeeded();
        Sparrow.run("export", model, "--out", export).succeeded();
    }

    @Test
    void everyUserGetsUnseenItemsOfTheRightKindUnderTheIdThatTheLogWrote() {
        Sparrow.Outcome all = Sparrow.run("recommend", model);
        Map<String, List<String>> lists = listsOf(all);

        assertThat(all.out()).startsWith("user,rank,item,score\n0000,1,camp-");
        assertThat(lists.keySet()).containsExactlyElementsOf(HISTORIES.keySet());
        lists.forEach((user, items) -> assertThat(items)
                .hasSize(10)
                .doesNotContainAnyElementsOf(HISTORIES.get(user))
                .allMatch(item -> item.startsWith(HISTORIES.get(user).getFirst().substring(0, 4))));
        assertThat(Sparrow.run("recommend", export).out()).isEqualTo(all.out());
        assertThat(listsOf(Sparrow.run("recommend", model, "--keep-seen", "--top", 100))
                        .get("0000"))
                .hasSize(62)
                .containsAll(HISTORIES.get("0000"));
    }

    @Test
    void theRunAndItsReportShowTheMetricsBesidePopularity() throws IOException {
        JsonObject result = trained.json();

        assertThat(result.getInt("users")).isEqualTo(299);
        assertThat(result.getDouble("recall"))
                .isEqualTo(result.getDouble("validation.recall"))
                .isGreaterThan(result.getDouble("popular_recall"));
        assertThat(trained.err())
                .contains(
                        "nearly every item has a value of its own",
                        "60 of the 60 items that the events have, and 2 more");
        assertThat(Files.readString(model.resolve("report.html")))
                .contains(
                        "%.4f".formatted(result.getDouble("ndcg")),
                        "most popular: %.4f".formatted(result.getDouble("popular_recall")),
                        "Sampled softmax loss");
        assertThat(Sparrow.run(
                                "plan",
                                shared.resolve("events.csv"),
                                COLUMNS,
                                "--items",
                                shared.resolve("items.csv"),
                                "--json")
                        .json()
                        .getObjects("tables"))
                .map(table -> table.getString("name"))
                .isEqualTo(result.getObjects("plan.tables").stream()
                        .map(table -> table.getString("name"))
                        .toList());
        assertThat(Sparrow.run("inspect", export).succeeded().out())
                .contains("two towers", "aisle")
                .doesNotContain("candidate");
    }

    @Test
    void anItemThatNobodyHasHadIsRecommendedByItsColumns() {
        List<String> forCamper =
                listsOf(Sparrow.run("recommend", model, "--top", 23)).get("0000");

        assertThat(forCamper).contains("camp-new").doesNotContain("cook-new");
        assertThat(listsOf(Sparrow.run("recommend", model, "--similar-to", "cook-new"))
                        .get("cook-new"))
                .hasSize(10)
                .allMatch(item -> item.matches("cook-\\d+"));
    }

    @Test
    void aUserWithNoHistoryGetsWhatIsPopularAndIsToldSo() throws IOException {
        Sparrow.Outcome outcome =
                Sparrow.run("recommend", model, write("users.csv", "customer", "\"a, b\"", "0003", "0003"), "--top", 2);
        Map<String, Long> counts = HISTORIES.values().stream()
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(item -> item, Collectors.counting()));
        List<String> lines = outcome.succeeded().out().lines().toList();

        assertThat(lines).hasSize(5);
        assertThat(lines.get(1)).startsWith("\"a, b\",1,").endsWith(",");
        assertThat(counts.get(lines.get(1).split(",", -1)[3])).isEqualTo(Collections.max(counts.values()));
        assertThat(lines.get(3)).matches("0003,1,cook-\\w+,[-.\\dE]+");
        assertThat(outcome.err()).contains("1 of 2 users have no history", "most popular");
    }

    @Test
    void evalAgreesWithTheListsThatRecommendPrints() throws IOException {
        Map<String, List<String>> lists = listsOf(Sparrow.run("recommend", model, "--top", 3));
        Path later = write(
                "later.csv",
                "customer,sku",
                "0000," + lists.get("0000").get(2),
                "0000," + lists.get("0000").get(2),
                "0000,unheard-of",
                "0001," + lists.get("0001").getFirst(),
                "0001," + HISTORIES.get("0001").getFirst(),
                "0002," + HISTORIES.get("0002").getFirst());

        JsonObject result =
                Sparrow.run("eval", model, later, "--top", 3, "--json").json();

        assertThat(result.getInt("users")).isEqualTo(2);
        assertThat(result.getDouble("recall")).isEqualTo(0.75);
        assertThat(result.getDouble("ndcg")).isCloseTo((0.5 / (1 + Math.log(2) / Math.log(3)) + 1) / 2, within(1e-12));
        assertThat(result.getDouble("coverage")).isEqualTo(6 / 62.0);
        assertThat(result.fields()).containsKeys("popular_recall", "popular_ndcg");
    }

    @Test
    void aRecommenderGivesTheItemsAndScoresOfTheCommand() {
        List<String> printed = Sparrow.run("recommend", model)
                .out()
                .lines()
                .filter(line -> line.startsWith("0004,"))
                .map(line -> line.split(",", 3)[2])
                .toList();
        try (var recommender = Recommender.open(export)) {
            List<Recommendation> top = recommender.forUser("0004").top(10);

            assertThat(top)
                    .map(each -> each.item() + "," + (float) each.score().orElseThrow())
                    .isEqualTo(printed);
            assertThat(recommender.forItems(HISTORIES.get("0004")).top(10)).isEqualTo(top);
            assertThat(recommender
                            .forUser("0004")
                            .where(item -> !item.equals(top.getFirst().item()))
                            .top(9))
                    .isEqualTo(top.subList(1, 10));
            assertThat(recommender
                            .forItems(List.of("cook-1"))
                            .keepSeen()
                            .where("cook-1"::equals)
                            .top(5))
                    .map(Recommendation::item)
                    .containsExactly("cook-1");
            assertThat(recommender.forUser(4).top(3)).hasSize(3).allMatch(Recommendation::isPopular);
            assertThat(recommender.similarTo("camp-3").top(5))
                    .noneMatch(
                            each -> each.item().equals("camp-3") || each.item().startsWith("cook"));
            assertThatThrownBy(() -> recommender.similarTo("nothing").top(1)).isInstanceOf(BadInputException.class);
            assertThatThrownBy(() -> recommender.forUser("0004").top(0)).isInstanceOf(BadInputException.class);
        }
    }

    @Test
    void theVectorsInParquetGiveTheScoresAndTheTablesOpen() {
        float[] user = vectorOf("user-vectors", "customer", "0004");
        String[] best = Sparrow.run("recommend", model)
                .out()
                .lines()
                .filter(line -> line.startsWith("0004,1,"))
                .findFirst()
                .orElseThrow()
                .split(",", -1);
        float[] item = vectorOf("item-vectors", "sku", best[2]);

        assertThat(IntStream.range(0, 64).mapToDouble(at -> user[at] * item[at]).sum())
                .isCloseTo(Double.parseDouble(best[3]), within(1e-4));
        try (var tables = TableReader.open(export)) {
            assertThat(tables.tables()).contains("sku", "aisle");
            assertThat(tables.lookup("sku", List.of("camp-1"))).hasSize(64).doesNotContain(0f);
            assertThat(tables.lookup("sku", List.of("camp-new"))).containsOnly(0f);
        }
    }

    @Test
    void repeatedEventsChangeNothingAndAnEventWithNoTimeIsTheEarliest() throws IOException {
        String clean = digestOf("customer,sku,at", "a,x,1", "a,y,2", "a,z,3", "b,y,1", "b,x,2", "c,x,5");

        assertThat(digestOf(
                        "customer,sku,at",
                        "a,z,30",
                        "a,y,2",
                        "a,y,2",
                        "a,y,7",
                        "b,x,2",
                        "b,y,",
                        "c,x,5",
                        "a,x,NA",
                        ",x,3",
                        "c,,1"))
                .isEqualTo(clean);
        assertThat(digestOf(
                        "customer;sku;at",
                        "a;z;13.01.2024",
                        "a;y;02.01.2024",
                        "a;x;31.12.2023",
                        "b;x;01.02.2024",
                        "b;y;30.01.2024",
                        "c;x;01.01.2024"))
                .isEqualTo(clean);
        String late = "179000000000000000";
        assertThat(digestOf(
                        "customer,sku,at",
                        "a,z," + late + 3,
                        "a,y," + late + 2,
                        "a,x," + late + 1,
                        "b,x,-1.5",
                        "b,y,-2",
                        "c,x,0"))
                .isEqualTo(clean);
        assertThat(digestOf("customer,sku,at", "a,y,1", "a,x,2", "a,z,3", "b,y,1", "b,x,2", "c,x,5"))
                .isNotEqualTo(clean);
    }

    @Test
    void filesWithNoHeaderAreReadWhole() throws IOException {
        Path own = folder.resolve("model");
        Path events = write("events.csv", "u1,10", "u1,11", "u2,10", "u2,12");
        Sparrow.Outcome outcome = Sparrow.run(
                "train",
                events,
                "--user",
                0,
                "--item",
                1,
                "--items",
                write("items.csv", "10,7", "11,7", "13,7"),
                "--test",
                events,
                "--out",
                own,
                QUICK);

        assertThat(outcome.succeeded().err()).contains("2 of the 3 items that the events have, and 1 more");
        assertThat(outcome.out()).contains("On the latest event of 2 users");
        assertThat(listsOf(Sparrow.run("recommend", own, write("users.txt", "u1", "u2", "zz")))
                        .keySet())
                .containsExactly("u1", "u2", "zz");
        Sparrow.run("recommend", own, "--similar-to", 13).refusedWith("learnt nothing");
    }

    @Test
    void theLastPassLearnsAlthoughTheRateHasDecayed() throws IOException {
        Path events = write("events.csv", "customer,sku", "a,0", "a,1", "b,0", "b,2");
        List<Object> train = List.of(
                "train",
                events,
                COLUMNS,
                QUICK,
                Sparrow.set("tables.sku={ids = identity, rows = 3}", "model.negatives=0", "train.decay=cosine"));
        Sparrow.run(train, "--out", folder.resolve("first"), Sparrow.set("train.epochs=0"))
                .succeeded();
        Sparrow.run(train, "--out", folder.resolve("trained")).succeeded();

        float[] first = Tensors.of(folder.resolve("first")).get("tables.sku.weight");
        assertThat(Arrays.copyOfRange(Tensors.of(folder.resolve("trained")).get("tables.sku.weight"), 16, 24))
                .isNotEqualTo(Arrays.copyOfRange(first, 16, 24));
    }

    @Test
    void usersWithOneEventEachGiveAModelAndAWarning() throws IOException {
        Sparrow.Outcome outcome = Sparrow.run(
                "train",
                write("lone.csv", "customer,sku", "a,x", "b,x", "c,y"),
                COLUMNS,
                "--out",
                folder.resolve("model"));

        assertThat(outcome.succeeded().err()).contains("no user has two items");
        assertThat(listsOf(Sparrow.run("recommend", folder.resolve("model"))))
                .containsEntry("a", List.of("y"))
                .containsEntry("c", List.of("x"));
    }

    @Test
    void badInputIsNamedAndLeavesNoModel() throws IOException {
        Path events = write("events.csv", "customer,sku,at", "a,x,1", "a,y,soon", "b,y,3");
        List<Object> train = List.of("train", events, COLUMNS, "--out", folder.resolve("model"));

        Sparrow.run(train, "--items", write("twice.csv", "sku,aisle", "x,1", "y,2", "x,3"))
                .refusedWith("twice.csv, line 4", "\"x\" is in the catalogue twice");
        Sparrow.run(train, "--items", write("keyless.csv", "id,aisle", "x,a"))
                .refusedWith("keyless.csv has no column \"sku\"");
        Sparrow.run(train, "--time", "at").refusedWith("line 3", "\"soon\" is neither a date nor a number");
        Sparrow.run(train, "--items", write("other.csv", "sku,aisle", "0x,a", "0y,a"))
                .refusedWith("No item of the events");
        Sparrow.run(train, "--validation", write("strangers.csv", "customer,sku", "z,x", "a,x"))
                .refusedWith("both a history and a new item");
        Sparrow.run("train", events, "--label", "sku", Sparrow.set("model.negatives=8"))
                .refusedWith("only for a run on events");
        Sparrow.run(train, "--time", "sku").refusedWith("a column of their own");
        Sparrow.run(train, "--label", "at").refusedWith("either --label");
        Sparrow.run(train, "--from", model).refusedWith("--from");
        Sparrow.run(train, Sparrow.set("model.kind=dcn")).refusedWith("no use for \"model.kind\"");
        Sparrow.run(train, Sparrow.set("tables.skus.dim=8")).refusedWith("Did you mean \"sku\"");
        Sparrow.run("train", events, "--user", "customer").refusedWith("--item");
        assertThat(folder.resolve("model")).doesNotExist();
    }

    @Test
    void eachKindOfModelRefusesTheOthersCommands() {
        Path events = shared.resolve("events.csv");
        Path clicks = Sparrow.RESOURCES.resolve("format-2/model");

        Sparrow.run("predict", model, events).refusedWith("sparrow recommend");
        Sparrow.run("predict", export, events).refusedWith("sparrow recommend");
        Sparrow.run("compare", model, model).refusedWith("sparrow recommend");
        Sparrow.run("eval", model, events, "--importance").refusedWith("--importance");
        Sparrow.run("eval", model, events).refusedWith("--keep-seen");
        Sparrow.run("recommend", model, "--similar-to", "nothing").refusedWith("no item \"nothing\"");
        Sparrow.run("recommend", clicks).refusedWith("--user and --item");
        Sparrow.run("export", clicks, "--format", "item-vectors", "--out", folder.resolve("items.parquet"))
                .refusedWith("--user and --item");
    }

    @Test
    void aModelAndAnIndexedExportOfThisFormatKeepOpening() throws IOException {
        Path fixture = Sparrow.RESOURCES.resolve("format-2-events");
        List<String> expected = Files.readAllLines(fixture.resolve("top.csv"));

        assertThat(Sparrow.run("recommend", fixture.resolve("model"), "--top", 3)
                        .succeeded()
                        .out()
                        .lines())
                .containsExactlyElementsOf(expected);
        try (var recommender = Recommender.open(fixture.resolve("indexed.sparrow"))) {
            assertThat(recommender.forUser(expected.get(1).split(",", -1)[0]).top(3))
                    .map(Recommendation::item)
                    .isEqualTo(expected.subList(1, 4).stream()
                            .map(line -> line.split(",", -1)[2])
                            .toList());
        }
    }

    private float[] vectorOf(String format, String column, String id) {
        Path file = folder.resolve(format + ".parquet");
        Sparrow.run("export", model, "--format", format, "--out", file).succeeded();
        float[] vector = new float[64];
        try (var dataset = Dataset.open(List.of(file))) {
            var cells = new CellBlock();
            new Projection(dataset, List.of(column, "vector")).read(0, cells, () -> {});
            int row = IntStream.range(0, cells.piece().rows())
                    .filter(at -> cells.column(0).string(at).equals(id))
                    .findFirst()
                    .orElseThrow();
            Cells lists = cells.column(1);
            IntStream.range(0, 64)
                    .forEach(at -> vector[at] = (float) lists.items().number(lists.from(row) + at));
        }
        return vector;
    }

    private String digestOf(String... lines) throws IOException {
        return Sparrow.run(
                        "train",
                        write("events.csv", lines),
                        COLUMNS,
                        "--time",
                        "at",
                        "--out",
                        folder.resolve("model"),
                        "--json",
                        QUICK)
                .digest();
    }

    private Path write(String name, String... lines) throws IOException {
        return Files.write(folder.resolve(name), List.of(lines));
    }

    private static Map<String, List<String>> listsOf(Sparrow.Outcome outcome) {
        return outcome.succeeded()
                .out()
                .lines()
                .skip(1)
                .map(line -> line.split(",", -1))
                .collect(Collectors.groupingBy(
                        cells -> cells[0],
                        LinkedHashMap::new,
                        Collectors.mapping(cells -> cells[2], Collectors.toList())));
    }
}
