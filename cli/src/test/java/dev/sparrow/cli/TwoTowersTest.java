package dev.sparrow.cli;

import static dev.sparrow.cli.testing.Parity.TOLERANCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.cli.testing.Parity;
import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.cli.testing.Tensors;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.runtime.RankingResult;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.TrainingResult;
import dev.sparrow.runtime.testing.ShopEvents;
import dev.sparrow.runtime.testing.StoppedRuns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How two towers train. PyTorch's side comes from {@code cli/src/test/python/make_tower_fixtures.py}. */
class TwoTowersTest {
    private static final Path FIXTURES = Sparrow.RESOURCES.resolve("towers");

    @TempDir
    static Path shared;

    private static ShopEvents shop;
    private static TrainingResult plain;

    @TempDir
    Path folder;

    @BeforeAll
    static void train() {
        shop = ShopEvents.in(shared);
        plain = shop.trainer().train(shared.resolve("plain"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sgd", "adam"})
    void twentyStepsMatchPyTorchInEveryLossAndWeight(String name) {
        List<Double> losses = new ArrayList<>();
        Trainer.on(FIXTURES.resolve("events.csv"))
                .config(FIXTURES.resolve(name + ".conf"))
                .initialWeights(FIXTURES.resolve("first.safetensors"))
                .listener(new TrainingListener() {
                    @Override
                    public void progress(long done, long all, double loss) {
                        losses.add(loss);
                    }
                })
                .train(folder.resolve("model"));

        Map<String, float[]> expected = Tensors.read(FIXTURES.resolve(name + ".safetensors"));
        float[] expectedLosses = expected.remove("losses");
        assertThat(losses).hasSize(20);
        IntStream.range(0, 20)
                .forEach(step -> assertThat(losses.get(step)).isCloseTo(expectedLosses[step], within(TOLERANCE)));
        Map<String, float[]> first = Tensors.read(FIXTURES.resolve("first.safetensors"));
        Map<String, float[]> actual = Tensors.of(folder.resolve("model"));
        Parity.assertMatches(actual, expected, first, _ -> 10);
    }

    @Test
    void theModelBeatsPopularityAndEndsWithALastPass() {
        RankingResult ranking = plain.ranking().orElseThrow();

        assertThat(ranking.recall()).isGreaterThan(1.5 * ranking.popularRecall());
        assertThat(ranking.ndcg()).isGreaterThan(1.5 * ranking.popularNdcg());
        Progress progress = Manifest.read(new ModelFiles(shared.resolve("plain")).finished())
                .progress();
        assertThat(plain.steps()).isGreaterThan(progress.best().orElseThrow().step());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "train.threads=1;prefetch.depth=0",
                "tables.default.cache-rows=16;store.l2-size=4k;prefetch.depth=3;train.checkpoint-every=7"
            })
    void tiersThreadsAndCheckpointsChangeNoBit(String settings) {
        TrainingResult other = shop.trainer(settings.split(";", -1)).train(folder);

        assertThat(other.weightsDigest()).isEqualTo(plain.weightsDigest());
        assertThat(other.ranking()).isEqualTo(plain.ranking());
    }

    /** The first stop falls in an epoch, the next on a checkpoint that has not been judged, and the others in the last pass. */
    @Test
    void aRunThatIsStoppedInEachOfItsPartsEndsAsOneThatNeverWas() {
        StoppedRuns.stopAfter(5, shop.trainer(), folder);
        stopOnNote("ranking");
        assertThat(StoppedRuns.latest(folder).progress().best()).isEmpty();
        stopOnNote("last pass");
        assertThat(StoppedRuns.latest(folder).progress().isInLastPass()).isTrue();
        StoppedRuns.stopAfter(2, shop.trainer(), folder);

        for (int again = 0; again < 2; again++) {
            TrainingResult resumed = shop.trainer().resume().train(folder);
            assertThat(resumed.weightsDigest()).isEqualTo(plain.weightsDigest());
            assertThat(resumed.ranking()).isEqualTo(plain.ranking());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"row-wise", "column-wise", "replicated"})
    void everyShardingLearns(String sharding) {
        RankingResult ranking = shop.trainer(
                        "devices=2", "train.epochs=6", "tables.default={ids = hash, sharding = " + sharding + "}")
                .train(folder)
                .ranking()
                .orElseThrow();

        assertThat(ranking.recall()).isGreaterThan(1.5 * ranking.popularRecall());
    }

    @Test
    void withTimesTheOrderOfTheRowsChangesNoBit() throws IOException {
        List<String> lines = Files.readAllLines(shop.events());
        Collections.shuffle(lines.subList(1, lines.size()), new Random(1));
        var shuffled = new ShopEvents(Files.write(folder.resolve("shuffled.csv"), lines), shop.items());

        assertThat(shuffled.trainer().train(folder.resolve("model")).weightsDigest())
                .isEqualTo(plain.weightsDigest());
    }

    @Test
    void aResumeWithOtherEventsOrDamagedOnesIsRefused() throws IOException {
        Path model = folder.resolve("model");
        StoppedRuns.stopAfter(3, shop.trainer(), model);
        Path fewer = Files.write(
                folder.resolve("fewer.csv"), Files.readAllLines(shop.events()).subList(0, 100));
        assertThatThrownBy(() ->
                        new ShopEvents(fewer, shop.items()).trainer().resume().train(model))
                .hasMessageContaining("has 99 rows");

        Path events = model.resolve(StoppedRuns.latest(model)
                .progress()
                .events()
                .orElseThrow()
                .file()
                .file());
        byte[] bytes = Files.readAllBytes(events);
        bytes[bytes.length / 2] ^= 1;
        Files.write(events, bytes);
        Sparrow.run("recommend", model).refusedWith(events, "is damaged");
    }

    private void stopOnNote(String words) {
        var heard = new AtomicBoolean();
        Trainer trainer = shop.trainer().resume().stopWhen(heard::get).listener(new TrainingListener() {
            @Override
            public void note(String line) {
                heard.compareAndSet(false, line.contains(words));
            }

            @Override
            public void reading(String pass, double share) {
                note(pass);
            }
        });
        assertThatThrownBy(() -> trainer.train(folder)).isInstanceOf(CancellationException.class);
    }
}
