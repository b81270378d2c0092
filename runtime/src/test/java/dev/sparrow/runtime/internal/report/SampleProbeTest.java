package dev.sparrow.runtime.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.data.internal.input.BlockEncoder;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.model.internal.explain.Importance;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.runtime.Trainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SampleProbeTest {
    private static final Duration AMPLE = Duration.ofMinutes(1);

    @TempDir
    static Path folder;

    private static Path log;
    private static Path model;

    /** The label goes by kind. Most users come only once. */
    @BeforeAll
    static void train() throws IOException {
        var random = new SplittableRandom(1);
        log = Files.write(
                folder.resolve("log.csv"),
                Stream.concat(
                                Stream.of("y,user,kind"),
                                IntStream.range(0, 4000)
                                        .mapToObj(row -> (random.nextInt(8) < (row % 2 == 0 ? 1 : 7) ? 1 : 0) + ",u"
                                                + random.nextInt(20_000) + ",k" + row % 2))
                        .toList());
        model = folder.resolve("model");
        Trainer.on(log)
                .label("y")
                .set("model.kind", "dlrm")
                .set("train.epochs", "1")
                .set("train.batch-size", "32")
                .set("train.holdout", "0.25")
                .train(model);
    }

    @Test
    void withTimeEnoughItMeasuresAllHeldOutRowsAndNoOthers() {
        assertThat(measure(new SampleProbe(AMPLE, AMPLE))).isInstanceOfSatisfying(SampleFindings.Found.class, found -> {
            assertThat(found.importance().examples()).isEqualTo(found.rows()).isBetween(900, 1100);
            assertThat(found.importance().columns())
                    .extracting(Importance.OfColumn::name)
                    .containsExactly("kind", "user");
            assertThat(found.unseenIds().get("user")).isBetween(0.75, 0.95);
            assertThat(found.unseenIds().get("kind")).isZero();
        });
    }

    @Test
    void onceItsBudgetIsSpentItStopsAtEnoughRows() {
        assertThat(measure(new SampleProbe(Duration.ZERO, AMPLE)))
                .isInstanceOfSatisfying(
                        SampleFindings.Found.class,
                        found -> assertThat(found.importance().examples()).isBetween(500, 700));
    }

    @Test
    void aSmallModelGetsSomeRowsEvenPastItsLimit() {
        assertThat(measure(new SampleProbe(Duration.ZERO, Duration.ofMillis(20))))
                .isInstanceOfSatisfying(
                        SampleFindings.Found.class,
                        found -> assertThat(found.importance().examples()).isGreaterThanOrEqualTo(200));
    }

    @Test
    void aModelThatCannotBeReadInTimeIsNotRead() {
        assertThat(measure(new SampleProbe(Duration.ZERO, Duration.ofMillis(1))))
                .isInstanceOfSatisfying(
                        SampleFindings.LeftOut.class,
                        leftOut -> assertThat(leftOut.reason()).contains("too large"));
    }

    @Test
    void aLongRunGivesItThreePercentAndATinyOneUnderASecond() {
        assertThat(SampleProbe.after(1000).limit()).isBetween(Duration.ofSeconds(10), Duration.ofSeconds(31));
        assertThat(SampleProbe.after(0.1).limit()).isLessThan(Duration.ofSeconds(1));
    }

    private static SampleFindings measure(SampleProbe probe) {
        Manifest manifest = Manifest.read(new ModelFiles(model).finished());
        try (var dataset = Dataset.open(List.of(log))) {
            Split split = Split.heldOut(manifest.progress().holdout());
            Evaluation evaluation =
                    Evaluation.ofScores(manifest.model().schema().targets());
            for (long row = new BlockEncoder(dataset, manifest.model(), true, split).rows(); row > 0; row--) {
                evaluation.add(new float[1], new float[] {1, 1});
            }
            return probe.measure(model, manifest, new JudgedRows(dataset, split, evaluation), 2);
        }
    }
}
