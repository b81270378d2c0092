package dev.sparrow.runtime.quality;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sparrow.model.internal.metrics.BinaryMetrics;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.runtime.Trainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ordinary logs on which a plain network, left to itself, gives a wrong model. */
class DefaultModelTest {
    private final SplittableRandom random = new SplittableRandom(1);
    private final double[] users = effects(500, 0.8);
    private final double[] items = effects(200, 0.8);

    @TempDir
    Path folder;

    @Test
    void onlyAUserAndAnItem() throws IOException {
        IntFunction<String> row = _ -> visit(-1.5, 0);
        BinaryMetrics fresh = Models.train(log("a", "user,item", 20_000, row)).on(log("b", "user,item", 30_000, row));
        assertGood(fresh, 0.715, 0.91, 5);
    }

    @Test
    void onePositiveInAThousand() throws IOException {
        IntFunction<String> row = _ -> visit(-7.75, 0.7);
        Models.Trained model = Models.train(log("a", "user,item,x", 500_000, row));
        assertGood(model.on(log("b", "user,item,x", 600_000, row)), 0.74, 0.95, 10);
        assertThat(model.json().aucInterval().orElseThrow())
                .as("from some fifty positives")
                .satisfies(ends -> assertThat(ends.getLast() - ends.getFirst()).isBetween(0.1, 0.2));
    }

    @Test
    void aUnixTimeOfNoiseCostsNothingWeeksLater() throws IOException {
        Path log = log("a", "user,item,x,ts", 30_000, row -> visit(-1.5, 0.7) + "," + (1_700_000_000 + 20 * row));
        Path later = log("b", "user,item,x,ts", 30_000, row -> visit(-1.5, 0.7) + "," + (1_702_600_000 + row));
        BinaryMetrics without = Models.train(trainer(log).set("data.features.ts.kind", "ignore"), folder.resolve("m"))
                .on(later);
        assertGood(
                Models.train(log).on(later), 0.76, without.normalizedEntropy().orElseThrow() + 0.005, 5);
    }

    @Test
    void usersWithThreeRowsEachAreLearntInOneEpoch() throws IOException {
        double[] tastes = effects(100_000, 2);
        IntFunction<String> row = user -> click(tastes[user] - 1) + "," + (7 * user + 3) + "," + random.nextInt(5);
        Models.Trained model = Models.train(
                trainer(log("a", "user_id,x", 3 * tastes.length, k -> row.apply(k / 3)))
                        .set("train.epochs", "1"),
                folder.resolve("m"));
        assertGood(model.on(log("b", "user_id,x", 50_000, row)), 0.71, 0.9, 5);
        Manifest saved = Manifest.read(model.folder().resolve("sparrow.manifest"));
        assertThat(saved.progress().slices()).isGreaterThan(1);
        assertThat(saved.model().dense().learningRate())
                .isCloseTo(0.003f * (float) Math.sqrt(320 / (300_000 / 256.0)), within(1e-6f));
    }

    @Test
    void aFewCellsThatRepeatByNatureGetTheirRates() throws IOException {
        IntFunction<String> row = k -> click(k % 3 - k % 4 / 2.0) + ",s" + k % 3 + ",p" + k % 4;
        Models.Trained model = Models.train(log("a", "site,slot", 20_000, row));
        BinaryMetrics fresh = model.on(log("b", "site,slot", 30_000, row));
        assertGood(fresh, 0.73, 0.87, 5);
        assertThat(model.result().auc().orElseThrow()).isCloseTo(fresh.auc().orElseThrow(), within(0.02));
    }

    @Test
    void aListWhoseIdsAddUpIsSummed() throws IOException {
        IntFunction<String> row = _ -> {
            int[] tags = random.ints(random.nextInt(1, 12), 0, 30).toArray();
            return click(IntStream.of(tags).mapToDouble(tag -> items[tag]).sum() - 1) + ","
                    + IntStream.of(tags).mapToObj(tag -> "t" + tag).collect(Collectors.joining("|"));
        };
        Path log = log("a", "tags", 3000, row);
        assertThat(Files.readString(Models.train(log).folder().resolve("schema.conf")))
                .contains("pooling = sum");
        Models.train(trainer(log).set("data.features.tags.pooling", "mean"), folder.resolve("m"));
        assertThat(Files.readString(folder.resolve("m/schema.conf"))).contains("pooling = mean");
    }

    @Test
    void columnsThatOnlyMatterTogetherAreFound() throws IOException {
        IntFunction<String> row = _ -> {
            int site = random.nextInt(6);
            int slot = random.nextInt(6);
            return click((site + slot) % 2 == 0 ? 0 : -3) + ",s" + site + ",p" + slot;
        };
        Models.Trained model = Models.train(log("a", "site,slot", 10_000, row));

        assertGood(model.on(log("b", "site,slot", 30_000, row)), 0.77, 0.78, 5);
        Trainer withThreeRows = trainer(folder.resolve("a.csv")).validation(log("c", "site,slot", 3, row));
        assertThat(Models.train(withThreeRows, folder.resolve("m")).result().weightsDigest())
                .as("too few to judge it by")
                .isEqualTo(model.result().weightsDigest());
    }

    @Test
    void theSmallDifferenceOfTwoPricesIsFound() throws IOException {
        IntFunction<String> row = _ -> {
            double rival = random.nextGaussian(100, 20);
            double dearer = random.nextGaussian();
            return click(-1 - 1.5 * dearer) + "," + (rival + dearer) + "," + rival;
        };
        // The truth has 0.815 and 0.762.
        assertGood(
                Models.train(log("a", "price,rival", 5000, row)).on(log("b", "price,rival", 30_000, row)),
                0.8,
                0.79,
                5);
    }

    @Test
    void aFewNumbersAreFoundAmongHundredsOfNoise() throws IOException {
        IntFunction<String> row = _ -> {
            int[] values = random.ints(300, 0, 2).toArray();
            return click(2 * (values[7] + values[140] - values[299]) - 1) + ","
                    + IntStream.of(values).mapToObj(Integer::toString).collect(Collectors.joining(","));
        };
        String header = IntStream.range(0, 300).mapToObj(column -> "x" + column).collect(Collectors.joining(","));
        // The truth has 0.828 and 0.699. So few rows give their rate only to a few percent.
        assertGood(Models.train(log("a", header, 1500, row)).on(log("b", header, 5000, row)), 0.81, 0.74, 10);
    }

    @Test
    void aLogTooSmallToSpareRowsStillLearns() throws IOException {
        IntFunction<String> row = k -> click(k % 2 == 0 ? 1.5 : -1.5) + ",s" + k % 2 + "," + random.nextInt(1000);
        assertGood(Models.train(log("a", "site,x", 80, row)).on(log("b", "site,x", 5000, row)), 0.78, 0.8, 25);
    }

    @Test
    void theRunSaysWhetherItBeatsAConstantAndOnWhichRows() throws IOException {
        Path noise = log("a", "user,x", 5000, _ -> click(-1) + ",u" + random.nextInt(500) + "," + random.nextDouble());
        Models.Trained useless = Models.train(noise);
        assertThat(useless.result().quality()).contains("held-out rows", "95% interval", "no better than a constant");
        assertThat(useless.json().beatsConstant().orElseThrow()).isFalse();
        assertThat(useless.json().normalizedEntropy().orElseThrow()).isCloseTo(1, within(0.01));

        IntFunction<String> row = _ -> visit(-1.5, 0.7);
        Path log = log("b", "user,item,x", 2000, row);
        assertThat(Models.train(trainer(log).test(log("c", "user,item,x", 1500, row)), folder.resolve("m"))
                        .result()
                        .quality())
                .contains("On 1,500 rows of the test files", "beats the constant");
        assertThat(Models.train(trainer(log).set("train.holdout", "0"), folder.resolve("m"))
                        .result()
                        .quality())
                .contains("has not been measured");
    }

    @Test
    void goingOnFromAnEnsembleKeepsWhatItKnewAndFollowsAChange() throws IOException {
        IntFunction<String> row = _ -> visit(-1.5, 0.7);
        Models.Trained parent = Models.train(log("a", "user,item,x", 20_000, row));
        Models.Trained child =
                Models.train(trainer(log("b", "user,item,x", 10_000, row)).from(parent.folder()), folder.resolve("m"));
        Path fresh = log("c", "user,item,x", 30_000, row);
        assertThat(parent.ensemble()).isPresent();
        assertThat(child.on(fresh).logLoss().orElseThrow())
                .isLessThan(parent.on(fresh).logLoss().orElseThrow());

        Arrays.setAll(items, item -> -items[item]);
        Models.Trained turned =
                Models.train(trainer(log("d", "user,item,x", 10_000, row)).from(child.folder()), folder.resolve("n"));
        assertGood(turned.on(log("e", "user,item,x", 30_000, row)), 0.75, 0.87, 5);
    }

    @Test
    void pairsOfIdsThatComeBackAreLearnt() throws IOException {
        double[] pairs = effects(60 * 50, 1.5);
        IntFunction<String> row = _ -> {
            int pair = random.nextInt(pairs.length);
            return click(pairs[pair]) + "," + (7001 + 13 * (pair / 50)) + "," + (90 + 7 * (pair % 50));
        };
        assertGood(Models.train(log("a", "a,b", 20_000, row)).on(log("b", "a,b", 20_000, row)), 0.73, 0.88, 5);
    }

    @Test
    void anIdThatWasNeverSeenScoresAsATypicalNewOne() throws IOException {
        IntFunction<String> stranger = _ -> click(-2.5) + ",n" + random.nextLong() + ",i" + random.nextInt(20);
        Models.Trained model = Models.train(log("a", "user,item", 20_000, row -> {
            int user = random.nextInt(users.length);
            return row % 4 == 0 ? stranger.apply(row) : click(users[user]) + ",u" + user + ",i" + random.nextInt(20);
        }));
        BinaryMetrics strangers = model.on(log("b", "user,item", 30_000, stranger));
        assertThat(strangers.meanScore().orElseThrow())
                .isCloseTo(strangers.meanLabel().orElseThrow(), withinPercentage(20));
        assertThat(strangers.normalizedEntropy().orElseThrow()).isLessThan(1.02);
    }

    @Test
    void aStopWhileTheEnsembleIsFittedChangesNoBit() throws IOException {
        Path log = log("a", "user,item,x", 3000, _ -> visit(-1.5, 0.7));
        Models.Trained whole = Models.train(log);
        var trained = new AtomicBoolean();
        Trainer stopping = trainer(log).stopWhen(trained::get).listener(Models.onNote(note -> {
            if (note.contains("no longer improves")) {
                trained.set(true);
            }
        }));
        assertThatThrownBy(() -> stopping.train(folder.resolve("m"))).isInstanceOf(CancellationException.class);
        assertThat(whole.ensemble()).isPresent();
        assertThat(trainer(log).resume().train(folder.resolve("m")).weightsDigest())
                .isEqualTo(whole.result().weightsDigest());
    }

    private static void assertGood(BinaryMetrics fresh, double leastAuc, double mostEntropy, int meanWithinPercent) {
        assertThat(fresh.auc().orElseThrow()).isGreaterThan(leastAuc);
        assertThat(fresh.normalizedEntropy().orElseThrow()).isLessThan(mostEntropy);
        assertThat(fresh.meanScore().orElseThrow())
                .isCloseTo(fresh.meanLabel().orElseThrow(), withinPercentage(meanWithinPercent));
    }

    /** The label, a user, an item and, unless it has no slope, a number. */
    private String visit(double bias, double slope) {
        int user = random.nextInt(users.length);
        int item = random.nextInt(items.length);
        double x = Math.rint(1000 * random.nextGaussian()) / 1000;
        return click(bias + users[user] + items[item] + slope * x) + ",u" + user + ",i" + item
                + (slope == 0 ? "" : "," + x);
    }

    private int click(double logit) {
        return random.nextDouble() < KnownLog.sigmoid(logit) ? 1 : 0;
    }

    private double[] effects(int count, double deviation) {
        return IntStream.range(0, count)
                .mapToDouble(_ -> random.nextGaussian(0, deviation))
                .toArray();
    }

    private static Trainer trainer(Path log) {
        return Trainer.on(log).label(KnownLog.LABEL);
    }

    private Path log(String name, String header, int rows, IntFunction<String> line) throws IOException {
        return Files.write(
                folder.resolve(name + ".csv"),
                IntStream.range(-1, rows)
                        .mapToObj(row -> row < 0 ? KnownLog.LABEL + "," + header : line.apply(row))
                        .toList());
    }
}
