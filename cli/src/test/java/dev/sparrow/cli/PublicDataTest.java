package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.runtime.testing.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs with no settings on the data sets in the folder that {@code SPARROW_TEST_DATA} names. */
class PublicDataTest {
    @TempDir
    Path model;

    @ParameterizedTest
    @CsvSource({"movielens, liked, 0.8114", "adult, class, 0.9281", "coupon, Y, 0.8452"})
    void theDefaultsBeatCatBoostAndFewerBitsCostLittle(
            String set, String label, double catBoost, @TempDir Path exports) {
        Path data = data(set);
        JsonObject result = Sparrow.run(
                        "train",
                        data.resolve("train.csv"),
                        "--label",
                        label,
                        "--test",
                        data.resolve("test.csv"),
                        "--out",
                        model,
                        "--json")
                .json();
        assertThat(result.getDouble("auc")).isGreaterThan(catBoost);
        Map.of(8, 0.001, 4, 0.005).forEach((bits, loss) -> {
            Sparrow.run("export", model, "--bits", bits, "--out", exports.resolve("export"))
                    .succeeded();
            assertThat(Sparrow.run("eval", exports.resolve("export"), data.resolve("test.csv"), "--json")
                            .json()
                            .getDouble("auc"))
                    .isGreaterThanOrEqualTo(result.getDouble("auc") - loss);
        });
    }

    /** The bars are those of EASE, with the k-th latest item weighted 0.8^k. */
    @Test
    void onMovieLensTwoTowersBeatEase() {
        Path data = data("movielens");
        JsonObject result = Sparrow.run(
                        "train",
                        data.resolve("events-train.csv"),
                        "--user",
                        "userId",
                        "--item",
                        "movieId",
                        "--time",
                        "timestamp",
                        "--test",
                        data.resolve("events-test.csv"),
                        "--out",
                        model,
                        "--json")
                .json();

        assertThat(result.getDouble("recall")).isGreaterThan(0.120);
        assertThat(result.getDouble("ndcg")).isGreaterThan(0.066);
        assertThat(result.getDouble("popular_recall")).isCloseTo(0.039, within(0.001));
    }

    @Test
    void onMovieLensCollisionFreeIdsCostNothing() {
        Path data = data("movielens");
        List<Object> train = List.of(
                "train",
                data.resolve("train.csv"),
                "--label",
                "liked",
                "--test",
                data.resolve("test.csv"),
                "--out",
                model,
                "--json",
                Sparrow.set("model.kind=dlrm", "tables.default.rows=20000"));
        assertThat(Sparrow.run(train, Sparrow.set("tables.default.ids=zch"))
                        .json()
                        .getDouble("auc"))
                .isGreaterThanOrEqualTo(Sparrow.run(train).json().getDouble("auc"));
    }

    @Test
    void aRealClickLogTrains() {
        JsonObject result = Sparrow.run(
                        "train", data("open-bandit").resolve("men.csv"), "--label", "click", "--out", model, "--json")
                .json();
        assertThat(result.getDouble("log_loss")).isLessThan(0.1);
    }

    private static Path data(String set) {
        String root = System.getenv("SPARROW_TEST_DATA");
        assumeTrue(root != null, "SPARROW_TEST_DATA is not set");
        return Path.of(root, set);
    }
}
