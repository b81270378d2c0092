package dev.sparrow.model.internal.published;

import static dev.sparrow.model.internal.published.SimulatedRun.modelOf;
import static dev.sparrow.model.internal.published.SimulatedRun.table;
import static dev.sparrow.model.internal.published.Versions.assertServes;
import static dev.sparrow.model.internal.published.Versions.isBase;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.LossKind;
import dev.sparrow.config.internal.Retention;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.Targets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class QualityGateTest {
    private static final TableSpec TABLE = table("id", IdMapping.EXACT, 0).withRetention(new Retention(1, 45));

    /** The logit of a rate of 0.1. */
    private static final float RARE = -2.2f;

    @TempDir
    Path root;

    private SimulatedRun run;
    private Publisher publisher;

    @BeforeEach
    void open() {
        run = new SimulatedRun(root.resolve("model"), modelOf(TABLE), 1);
        run.bias = RARE;
        publisher = new Publisher(folder(), 16, _ -> {});
    }

    @AfterEach
    void close() {
        publisher.close();
        run.close();
    }

    @Test
    void aWorseVersionIsHeldBackUntilTheModelRecovers() {
        Path good = run.checkpoint(400);
        publisher.publish(good, events(0.1));
        Path served = Versions.export(good, 16, root.resolve("served.sparrow"));
        for (float bias : new float[] {0, 1e30f, -1e30f, -0.1f}) {
            run.bias = bias;
            assertHeldBack(offer(0.1), "on 3,000 recent events its loss for \"click\" is");
        }
        try (var before = ExportFile.open(served);
                var now = Exports.open(folder())) {
            assertThat(now.digest()).isEqualTo(before.digest());
        }
        run.bias = RARE;
        Path recovered = run.checkpoint(10);
        assertThat(isBase(publisher.publish(recovered, events(0.1)))).isFalse();
        assertServes(folder(), recovered, 16, run.events(100, 0.1));
        PublishedManifest manifest = PublishedFolder.read(folder()).orElseThrow();
        assertThat(manifest.heldBackVersions()).isEqualTo(4);
        assertThat(manifest.heldBackReason().orElseThrow()).startsWith("Step 50: on 3,000 recent events");
    }

    @Test
    void noiseAndDriftArePublished() {
        var random = new Random(1);
        for (int version = 0; version < 30; version++) {
            run.bias = RARE + random.nextFloat(-0.2f, 0.2f);
            assertThat(publisher.publish(
                            run.checkpoint(100), Versions.learntLongAgo(run.events(1 + random.nextInt(500), 0.1))))
                    .isInstanceOf(Outcome.Published.class);
        }
        run.bias = 0;
        assertHeldBack(offer(0.1), "its loss");
        assertThat(offer(0.5)).isInstanceOf(Outcome.Published.class);
    }

    @Test
    void aRestartWithFewEventsDoesNotLetAWorseVersionThrough() {
        offer(0.1);
        run.bias = 0;
        Path worse = run.checkpoint(10);
        publisher.publish(worse, events(0.1));
        restart();
        assertHeldBack(publisher.publish(worse, List.of()), "too few events");
        assertHeldBack(publisher.publish(run.checkpoint(10), Versions.learntLongAgo(run.events(40, 0.1))), "its loss");
        assertThat(publisher.current().orElseThrow().heldBackVersions()).isEqualTo(3);
        try (var other = new SimulatedRun(root.resolve("other"), run.model, 2)) {
            assertThat(isBase(publisher.publish(other.checkpoint(10), List.of())))
                    .isTrue();
        }
    }

    @Test
    void versionsAreJudgedOnTheScaleOfTheSampledNegatives() {
        run.negativeSampleRate = 0.1;
        run.model = run.model.withOffsets(List.of(Math.log(0.1)));
        run.bias = 0;
        offer(0.5);
        // Its served scores are those of the sample, which only a gate that forgot the offset would prefer.
        run.bias = (float) -Math.log(0.1);
        assertHeldBack(offer(0.5), "its loss");
        run.bias = 0.1f;
        assertThat(offer(0.5)).isInstanceOf(Outcome.Published.class);
    }

    @ParameterizedTest
    @EnumSource(names = {"SQUARED", "HUBER", "POISSON"})
    void eachLabelIsJudgedOnTheRowsThatHaveIt(LossKind loss) {
        var paid = new Label.Numeric("paid", loss, 2, 1.4f, Optional.of("click"), 1, 0);
        run.model = modelOf(new Targets(List.of(new Label.Binary("click", "1", "0"), paid), ""), TABLE);
        run.bias = 0;
        offer(0.5);
        assertThat(offer(0.5)).isInstanceOf(Outcome.Published.class);
        run.model = run.model.withOffsets(List.of(0.0, 1.5));
        assertHeldBack(offer(0.5), "its loss for \"paid\"");
    }

    @Test
    void aVersionOfAnotherSchemaCannotBeComparedAndIsPublished() {
        offer(0.1);
        run.model = modelOf(TABLE, table("more", IdMapping.HASH, 100));
        run.bias = 3;
        assertThat(isBase(offer(0.1))).isTrue();
    }

    @Test
    void whatIsNotFiniteIsHeldBackAlsoBeforeTheFirstVersion() throws IOException {
        publisher.holdBack(5, "the loss is not finite");
        run.range = 1e6f;
        assertHeldBack(offer(0.1), "16 bits cannot keep");
        publisher.close();
        publisher = new Publisher(folder(), 32, _ -> {});
        run.range = 1e30f;
        assertHeldBack(offer(0.1), "a score that is not finite");
        assertThat(PublishedFolder.read(folder())).isEmpty();
        assertThat(FileIo.list(folder())).hasSize(2);

        // By then the large rows have expired.
        run.range = 0.1f;
        IntStream.range(0, 5).forEach(_ -> run.checkpoint(1));
        restart();
        assertThat(isBase(offer(0.1))).isTrue();
        run.range = 1e6f;
        assertHeldBack(offer(0.1), "16 bits cannot keep");
        run.range = 0.1f;
        run.model = run.model.withOffsets(List.of(1e39));
        IntStream.range(0, 5).forEach(_ -> run.checkpoint(1));
        assertHeldBack(offer(0.1), "not finite");
        assertThat(publisher.current().orElseThrow().heldBackVersions()).isEqualTo(5);
    }

    @Test
    void aVersionThatOnlyKnowsTheEventsByHeartIsHeldBack() {
        long served = ((Outcome.Published) offer(0.1)).step();
        EncodedRows rows = run.events(1000, 0.1);
        List<float[]> bad = Collections.nCopies(rows.size(), new float[] {0});
        assertHeldBack(
                publisher.publish(run.checkpoint(10), List.of(new LearntBatch(served + 1, rows, bad))),
                "before they were learnt");

        // The served version has learnt the first batch, which makes it no fair test.
        List<float[]> good = Collections.nCopies(rows.size(), new float[] {RARE});
        assertThat(publisher.publish(
                        run.checkpoint(10),
                        List.of(new LearntBatch(served, rows, bad), new LearntBatch(served + 1, rows, good))))
                .isInstanceOf(Outcome.Published.class);
    }

    private void restart() {
        publisher.close();
        publisher = new Publisher(folder(), 16, _ -> {});
    }

    private Outcome offer(double rate) {
        return publisher.publish(run.checkpoint(50), events(rate));
    }

    private List<LearntBatch> events(double rate) {
        return Versions.learntLongAgo(run.events(1000, rate), run.events(2000, rate));
    }

    private static void assertHeldBack(Outcome outcome, String reason) {
        assertThat(outcome)
                .isInstanceOfSatisfying(
                        Outcome.HeldBack.class,
                        held -> assertThat(held.reason()).contains(reason));
    }

    private Path folder() {
        return root.resolve("published");
    }
}
