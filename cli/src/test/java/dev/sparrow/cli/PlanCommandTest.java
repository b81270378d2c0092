package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.runtime.testing.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanCommandTest {
    private static final String UNEQUAL = "[{memory = 2G}, {memory = 1G}, {memory = 1G}]";

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "4; 10; auto; [3, 3, 3, 1]",
                "4; 5; auto; [2, 2, 1, 0]",
                "4; 100; 10; [30, 30, 20, 20]",
                UNEQUAL + "; 45; 9; [20, 10, 15]",
                UNEQUAL + "; 45; auto; [22, 11, 12]"
            })
    void rowsAreSplitByTheRules(String devices, long rows, String buckets, String expected) {
        JsonObject plan = plan(
                        "devices=" + devices,
                        "tables.t={sharding = row-wise, rows = " + rows + ", buckets = " + buckets + "}")
                .json();
        assertThat(shardsOf(plan, 0).stream()
                        .map(shard -> shard.getLong("rows"))
                        .toList())
                .hasToString(expected);
    }

    @Test
    void tablesArePinnedAndKeptTogether() {
        JsonObject plan = plan(
                        "devices=4",
                        "tables.default.rows=1000",
                        "tables.a={group = g}",
                        "tables.b={group = g, devices = [2]}",
                        "tables.c={devices = [1, 3], sharding = row-wise}")
                .json();
        assertThat(IntStream.range(0, 3)
                        .mapToObj(table -> shardsOf(plan, table).stream()
                                .map(shard -> shard.getInt("device"))
                                .toList()))
                .containsExactly(List.of(2), List.of(2), List.of(1, 3));
    }

    @Test
    void theTextShowsEachDeviceAndTheReasons() {
        String text = Sparrow.run(
                        "plan",
                        Sparrow.set(
                                "devices=2", "device.memory=1G", "tables.user.rows=1000000000", "tables.tiny.rows=4"))
                .succeeded()
                .out();
        assertThat(text)
                .containsPattern("user +row-wise .* ssd, [\\d,]+ cached .* larger than any device; on SSD")
                .containsPattern("(?m)^1 .* 1.0 GiB +[\\d.]+ ms")
                .containsPattern("The predicted step takes [\\d.]+ ms on this machine: input .* exchange ");
    }

    @Test
    void nodesAreDealtOutToHosts() {
        List<String> settings = Sparrow.set("devices=4", "tables.t={rows = 1000, sharding = table-row-wise}");
        JsonObject apart = Sparrow.run("plan", "--json", "--nodes", 4, "--hosts", 2, settings)
                .json();
        JsonObject together =
                Sparrow.run("plan", "--json", "--nodes", 4, settings).json();

        assertThat(apart.getObjects("devices"))
                .extracting(device -> device.getInt("host"))
                .containsExactly(0, 0, 1, 1);
        assertThat(shardsOf(apart, 0)).hasSize(2);
        assertThat(shardsOf(together, 0)).hasSize(4);
        Sparrow.run("plan", "--nodes", 2, "--hosts", 3, settings).refusedWith("2 on 3", "--hosts");
    }

    @ParameterizedTest
    @CsvSource({"0, 2000", "0.8, 500", "1.2, 500"})
    void theRowsOfAStepAndTheHitRateComeFromTheIdsOfTheInput(double skew, int cacheRows, @TempDir Path folder) {
        Path log = folder.resolve("log.csv");
        Sparrow.run("generate", "--rows", 12_800, "--tables", 1, "--ids", 5000, "--skew", skew, "--out", log)
                .succeeded();
        JsonObject run = Sparrow.run(
                        "train",
                        log,
                        "--label",
                        "label",
                        "--json",
                        "--out",
                        folder.resolve("model"),
                        Sparrow.set(
                                "data={ infer = false, duplicates = keep, features { C1.kind = category, I1 { kind = number, transform = log1p } } }",
                                "model.kind=dlrm",
                                "train={ batch-size = 128, epochs = 1, holdout = 0 }",
                                "tables.C1={ storage = ssd, cache-rows = " + cacheRows + " }"))
                .json();

        JsonObject table = run.getObjects("plan.tables").getFirst();
        double rowsPerStep =
                run.getDouble("counters.l1_hits") / run.getDouble("cache_hit_rate") / run.getDouble("steps");
        assertThat(table.getDouble("rows_per_step")).isCloseTo(rowsPerStep, withinPercentage(5));
        assertThat(table.getDouble("cache_hit_rate")).isCloseTo(run.getDouble("cache_hit_rate"), within(0.08));
    }

    @Test
    void aPlanForALargerMachineSaysSo() {
        assertThat(plan("device.memory=900T", "tables.t.rows=1e12").succeeded().err())
                .contains("this machine has");
    }

    @Test
    void withDataItIsThePlanThatRunsAndKnowsTheLengthOfLists(@TempDir Path folder) throws IOException {
        Path log = Files.write(
                folder.resolve("log.csv"),
                IntStream.rangeClosed(0, 600)
                        .mapToObj(row -> row == 0
                                ? "y,user,seen"
                                : row % 2 + ",u" + row + ","
                                        + IntStream.range(0, 200)
                                                .mapToObj(i -> "i" + (row * 200 + i))
                                                .collect(Collectors.joining("|")))
                        .toList());
        List<Object> arguments = List.of(log, "--label", "y", "--set", "devices=3", "--json");
        JsonObject plan = Sparrow.run("plan", arguments).json();
        assertThat(plan.getObjects("tables").getLast().getString("sharding")).isEqualTo("row-wise");
        assertThat(Sparrow.run("train", arguments, "--out", folder.resolve("model"))
                        .json()
                        .getObject("plan"))
                .isEqualTo(plan);
    }

    @Test
    void whatCannotBePlannedNamesTheTableTheNumbersAndTheSetting() {
        plan("tables.t={rows = 105, buckets = 10}")
                .refusedWith("\"t\"", "105 rows", "10 buckets", "tables.t.rows to 100 or 110");
        plan("device.memory=1G", "tables.t={rows = 1e9, storage = memory}")
                .refusedWith("\"t\" needs 67.4 GiB", "free", "tables.t.storage");
        plan("device.memory=1G", "tables.t={rows = 1e9, ids = zch}").refusedWith("\"t\"", "id map", "tables.t.rows");
        plan("device.memory=1G", "tables.t={rows = 1e9, cache-rows = 1e8}").refusedWith("\"t\"", "tables.t.cache-rows");
        plan("device.memory=1k", "tables.t.rows=9").refusedWith("1.0 KiB", "train.batch-size", "device.memory");
        plan("devices=2", "tables.t={rows = 9, devices = [2]}").refusedWith("\"t\"", "device 2", "tables.t.devices");
        plan("devices=2", "tables.t={rows = 9, group = g, sharding = row-wise}").refusedWith("\"t\"", "tables.t.group");
        plan("devices=2", "tables.t={rows = 9, devices = [0], sharding = replicated}")
                .refusedWith("\"t\"", "all 2 devices");
        plan("devices=2", "tables.t={rows = 9, sharding = column-wise, optimizer = rowwise-adagrad}")
                .refusedWith("\"t\"", "rowwise-adagrad", "tables.t.optimizer");
        plan("devices=2", "tables.default={rows = 9, group = g}", "tables.a.devices=[0]", "tables.b.devices=[1]")
                .refusedWith("tables.a.devices is [0]", "tables.b.devices is [1]");
        plan("tables.t.dim=8").refusedWith("tables.t.rows");
        plan().refusedWith("nothing to plan");
    }

    private static List<JsonObject> shardsOf(JsonObject plan, int table) {
        return plan.getObjects("tables").get(table).getObjects("shards");
    }

    private static Sparrow.Outcome plan(String... settings) {
        return Sparrow.run("plan", "--json", Sparrow.set(settings));
    }
}
