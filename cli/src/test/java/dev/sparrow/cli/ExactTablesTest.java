package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.runtime.testing.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the log, user k of 300 has 1 + k % 4 rows side by side, and each step takes 25 rows. */
class ExactTablesTest {
    @TempDir
    Path folder;

    private Path log;

    @BeforeEach
    void writeLog() throws IOException {
        log = write(
                "log.csv",
                IntStream.range(0, 300)
                        .flatMap(user -> IntStream.range(0, 1 + user % 4).map(_ -> user)));
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 300", "3, 0, 150", "1, 10, 100", "4, 10, 25", "5, 0, 0"})
    void theModelAndItsExportHoldJustTheIdsThatWereAdmittedAndHaveNotExpired(int minCount, int expireAfter, int rows) {
        String retention = "tables.user={ min-count = %d, expire-after = %d }".formatted(minCount, expireAfter);
        String digest = train("model", retention).digest();
        Path export = folder.resolve("export");
        Sparrow.run("export", folder.resolve("model"), "--bits", 32, "--out", export)
                .succeeded();

        assertThat(List.of(writtenRows("model"), writtenRows("export"))).containsOnly((long) rows);
        assertThat(Sparrow.run("predict", export, log).scores()).containsExactly(scores("model", log), within(1e-6));
        assertThat(train(
                                "tiered",
                                retention,
                                "tables.user.cache-rows=8",
                                "store.l2-size=0",
                                "prefetch.depth=3",
                                "train.checkpoint-every=7")
                        .digest())
                .isEqualTo(digest);
    }

    @Test
    void allIdsWithNoRowScoreAlike() throws IOException {
        train("model", "tables.user.min-count=2").succeeded();
        double[] scores = scores("model", write("rows.csv", IntStream.of(3, 4, 8, 1000, 1001)));
        assertThat(Arrays.copyOfRange(scores, 1, scores.length))
                .containsOnly(scores[1])
                .doesNotContain(scores[0]);
    }

    @Test
    void countsGoOnAcrossFromAndOtherDevices() {
        train("model", "tables.user.min-count=4").succeeded();
        Sparrow.run(
                        "train",
                        log,
                        "--from",
                        folder.resolve("model"),
                        "--out",
                        folder.resolve("child"),
                        Sparrow.ONE_EPOCH,
                        Sparrow.set("devices=2", "tables.user.sharding=row-wise", "train.holdout=0"))
                .succeeded();
        assertThat(List.of(writtenRows("model"), writtenRows("child"))).containsExactly(75L, 225L);
    }

    @Test
    void safetensorsHoldOnlyItsRowsAndBringThemBack() throws IOException {
        train("model", "tables.user.min-count=2").succeeded();
        Path tensors = folder.resolve("weights.safetensors");
        Sparrow.run("export", folder.resolve("model"), "--format", "safetensors", "--optimizer-state", "--out", tensors)
                .succeeded();
        Sparrow.run(
                        "train",
                        log,
                        "--label",
                        "y",
                        "--init",
                        tensors,
                        "--out",
                        folder.resolve("back"),
                        Sparrow.set("tables.user.ids=exact", "train.epochs=0"))
                .succeeded();
        assertThat(Files.size(tensors)).isLessThan(200_000);
        assertThat(writtenRows("back")).isEqualTo(225);
        assertThat(scores("back", log)).containsExactly(scores("model", log), within(1e-6));
    }

    @Test
    void aMinCountWithHashedIdsIsRefused() {
        train("model", "tables.user={ ids = hash, min-count = 2 }").refusedWith("tables.user.ids = exact");
    }

    private Sparrow.Outcome train(String name, String... settings) {
        return Sparrow.run(
                "train",
                log,
                "--label",
                "y",
                "--json",
                "--out",
                folder.resolve(name),
                Sparrow.ONE_EPOCH,
                Sparrow.set(
                        "tables.user.ids=exact",
                        "train={ batch-size = 25, shuffle = false, holdout = 0 }",
                        "data.duplicates=keep"),
                Sparrow.set(settings));
    }

    private long writtenRows(String name) {
        JsonObject table = Sparrow.run("inspect", folder.resolve(name), "--json")
                .json()
                .getObjects("tables")
                .getFirst();
        assertThat(table.getDouble("shared_rows_fraction")).isZero();
        return table.getLong("written_rows");
    }

    private double[] scores(String name, Path rows) {
        return Sparrow.run("predict", folder.resolve(name), rows).scores();
    }

    private Path write(String name, IntStream users) throws IOException {
        var random = new Random(1);
        return Files.write(
                folder.resolve(name),
                Stream.concat(Stream.of("y,user"), users.mapToObj(user -> random.nextInt(2) + ",u" + user))
                        .toList());
    }
}
