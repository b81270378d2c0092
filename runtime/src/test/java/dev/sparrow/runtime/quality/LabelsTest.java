package dev.sparrow.runtime.quality;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sparrow.config.internal.json.Json;
import dev.sparrow.model.internal.metrics.Figures;
import dev.sparrow.model.internal.metrics.LabelFigures;
import dev.sparrow.model.internal.safetensors.SafetensorsExport;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.runtime.LabelResult;
import dev.sparrow.runtime.Trainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Several labels, and numbers, under default settings. */
class LabelsTest {
    private static final String HEADER = "user,item,clicked,bought,paid,stars";

    @TempDir
    static Path folder;

    private static Path log;
    private static Path fresh;
    private static Models.Trained model;

    /** Clicks follow the user, and purchases and stars the item. A cell is empty where its event had no chance. */
    private static String line(SplittableRandom random) {
        int user = random.nextInt(40);
        int item = random.nextInt(20);
        boolean clicked = random.nextDouble() < (user % 2 == 0 ? 0.6 : 0.15);
        boolean bought = clicked && random.nextDouble() < (item % 2 == 0 ? 0.5 : 0.1);
        return "u" + user + ",i" + item + "," + clicked + "," + (clicked ? (bought ? 1 : 0) : "") + ","
                + (bought ? 1000 + 100 * item + random.nextInt(50) : "") + ","
                + (random.nextBoolean() ? "" : 1 + item % 4 + random.nextInt(2));
    }

    private static Trainer trainer(Path file) {
        return Trainer.on(file)
                .labels("clicked", "bought", "paid", "stars")
                .set("data.labels.bought.given", "clicked")
                .set("data.labels.paid.given", "bought");
    }

    @BeforeAll
    static void train() {
        log = MadeLog.write(folder.resolve("log.csv"), HEADER, 20_000, 1, LabelsTest::line);
        fresh = MadeLog.write(folder.resolve("fresh.csv"), HEADER, 40_000, 2, LabelsTest::line);
        model = Models.train(trainer(log), folder.resolve("model"));
    }

    @Test
    void eachIsLearntNearlyAsWellAsItCanBeAndItsMeanScoreIsItsMean() {
        Map<String, Figures> labels = model.evaluate(fresh).figures().labels();
        // The truth has 0.740, 0.777 and 0.5.
        assertThat(labels.get("clicked").auc().orElseThrow()).isGreaterThan(0.73);
        assertThat(labels.get("bought").auc().orElseThrow()).isGreaterThan(0.76);
        assertThat(labels.get("stars").rmse().orElseThrow()).isLessThan(0.53);
        assertThat(labels.get("paid").examples()).isEqualTo(40_000);
        assertThat(labels.get("stars").examples()).isBetween(19_000L, 21_000L);
        labels.forEach((name, label) -> assertThat(label.meanScore().orElseThrow())
                .as(name)
                .isCloseTo(label.meanLabel().orElseThrow(), withinPercentage(6)));
    }

    @Test
    void aLabelThatIsQuickToLearnDoesNotCrowdOutOneThatIsSlow() {
        Function<SplittableRandom, String> line = random -> {
            int user = random.nextInt(200);
            int item = random.nextInt(80);
            boolean clicked = random.nextDouble() < 1 / (1 + Math.exp(1 - Math.sin(user) - Math.cos(item)));
            return "u" + user + ",i" + item + "," + clicked + ","
                    + Math.round(3 + Math.sin(2 * item) + 0.8 * random.nextGaussian());
        };
        String header = "user,item,clicked,stars";
        Path small = MadeLog.write(folder.resolve("small.csv"), header, 10_000, 3, line);
        Models.Trained both = Models.train(Trainer.on(small).labels("clicked", "stars"), folder.resolve("both"));

        // The truth has about 0.745.
        assertThat(both.on(MadeLog.write(folder.resolve("later.csv"), header, 20_000, 4, line))
                        .figures()
                        .auc()
                        .orElseThrow())
                .isGreaterThan(0.71);
    }

    @Test
    void aModelWithNarrowRowsAndLinearTermsComesBackFromItsTensorsAndGoesOn() {
        Path small = MadeLog.write(folder.resolve("few.csv"), HEADER, 500, 5, LabelsTest::line);
        Supplier<Trainer> large = () -> trainer(small).set("tables.user.rows", "1100000");
        Path first = folder.resolve("narrow");
        large.get().set("train.epochs", "1").train(first);
        Path tensors = folder.resolve("narrow.safetensors");
        try (var saved = SavedModel.open(first)) {
            assertThat(saved.manifest().model().dim()).isEqualTo(8);
            SafetensorsExport.write(saved, new SafetensorsExport.Options(32, false), tensors, _ -> {});
        }

        assertThat(large.get()
                        .initialWeights(tensors)
                        .set("train.epochs", "0")
                        .train(folder.resolve("imported"))
                        .labels()
                        .get("stars")
                        .rmse()
                        .orElseThrow())
                .isCloseTo(
                        large.get()
                                .from(first)
                                .set("tables.default.dim", "auto")
                                .set("train.epochs", "0")
                                .train(folder.resolve("kept"))
                                .labels()
                                .get("stars")
                                .rmse()
                                .orElseThrow(),
                        withinPercentage(0.01));
    }

    @Test
    void theResultAndTheReportHaveEveryLabel() throws IOException {
        record Printed(double auc, Map<String, Figures> labels, LabelFigures validation) {}
        Printed json = Json.read(model.result().toJson(), Printed.class, Path.of("result"));
        assertThat(json.labels()).containsOnlyKeys("clicked", "bought", "paid", "stars");
        assertThat(json.auc())
                .isEqualTo(model.result().labels().get("clicked").auc().orElseThrow());
        assertThat(json.validation().labels().get("stars").rmse().orElseThrow())
                .isBetween(0.45, 0.6)
                .isNotEqualTo(json.labels().get("stars").rmse().orElseThrow());
        assertThat(Files.readString(model.folder().resolve("report.html")))
                .contains("stars: test RMSE", "bought: test AUC", "Calibration of &quot;paid");
    }

    @Test
    void itsSchemaFileTrainsTheSameModel() {
        assertThat(Trainer.on(log)
                        .config(model.folder().resolve("schema.conf"))
                        .train(folder.resolve("again"))
                        .weightsDigest())
                .isEqualTo(model.result().weightsDigest());
    }

    @Test
    void itGoesOnFromItselfButNotAsOtherLabels() {
        Path next = folder.resolve("next");
        assertThat(Trainer.on(fresh)
                        .from(model.folder())
                        .train(next)
                        .labels()
                        .get("stars")
                        .rmse()
                        .orElseThrow())
                .isLessThan(0.53);
        assertThatThrownBy(() ->
                        Trainer.on(fresh).from(model.folder()).label("clicked").train(next))
                .hasMessageContaining("data.label");
        assertThatThrownBy(() -> Trainer.on(fresh)
                        .from(model.folder())
                        .set("data.labels.stars.loss", "huber")
                        .train(next))
                .hasMessageContaining("data.labels.stars");
        assertThatThrownBy(() -> Trainer.on(fresh)
                        .from(model.folder())
                        .set("data.negative-sample-rate", "0.5")
                        .train(next))
                .hasMessageContaining("has to be given it");
    }

    @Test
    void aLogThatKeptFewOfItsNegativesStillGivesWholeScores() {
        Path sampled = MadeLog.write(
                folder.resolve("sampled.csv"),
                HEADER,
                15_000,
                3,
                random -> Stream.generate(() -> line(random))
                        .filter(line -> line.contains("true") || random.nextInt(4) == 0)
                        .findFirst()
                        .orElseThrow());
        Trainer trainer = Trainer.on(sampled)
                .labels("clicked", "bought")
                .set("data.labels.bought.given", "clicked")
                .set("data.negative-sample-rate", "0.25")
                .set("data.features", "{paid.kind = ignore, stars.kind = ignore}");
        Models.train(trainer, folder.resolve("sampled"))
                .evaluate(fresh)
                .figures()
                .labels()
                .forEach((name, label) -> assertThat(label.meanScore().orElseThrow())
                        .as(name)
                        .isCloseTo(label.meanLabel().orElseThrow(), withinPercentage(12)));
    }

    @ParameterizedTest
    @CsvSource({"squared, 1e-6", "huber, 1e9", "poisson, 1"})
    void aNumberIsScoredInItsOwnUnitWhateverThatIs(String loss, double unit) {
        Path numbers = MadeLog.write(folder.resolve(loss + ".csv"), "shop,x,y", 6000, 4, random -> {
            int shop = random.nextInt(10);
            double x = random.nextDouble();
            return "s" + shop + "," + x + "," + unit * (5 + shop + 4 * x + random.nextDouble(-1, 1));
        });
        LabelResult result = Trainer.on(numbers)
                .label("y")
                .set("data.labels.y.loss", loss)
                .train(folder.resolve(loss))
                .labels()
                .get("y");
        // The truth has 0.577, and a constant 3.1.
        assertThat(result.rmse().orElseThrow() / unit).isBetween(0.5, 0.7);
        assertThat(result.auc()).isEmpty();
    }

    @Test
    void rowsThatDifferOnlyInANumberAreNoRepeats() {
        Path rated = MadeLog.write(
                folder.resolve("rated.csv"),
                "user,y",
                400,
                5,
                random -> "u" + random.nextInt(4) + "," + random.nextInt(6));
        assertThat(Trainer.on(rated)
                        .label("y")
                        .set("data.duplicates", "drop")
                        .set("train", "{epochs = 1, holdout = 0}")
                        .train(folder.resolve("rated"))
                        .examples())
                .isEqualTo(4 * 6);
    }
}
