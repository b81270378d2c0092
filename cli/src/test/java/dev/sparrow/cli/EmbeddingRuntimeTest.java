package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.javadsl.Behaviors;
import com.typesafe.config.ConfigFactory;
import dev.sparrow.actors.testing.Leftovers;
import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.config.BadInputException;
import dev.sparrow.model.Scorer;
import dev.sparrow.model.TableReader;
import dev.sparrow.runtime.EmbeddingRuntime;
import dev.sparrow.runtime.SparseBatch;
import dev.sparrow.runtime.testing.Shop;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddingRuntimeTest {
    private static final int STEPS = 25;
    private static final String ON_SSD = "tables.default={ storage = ssd, cache-rows = 8 }";

    @TempDir
    Path folder;

    @AfterEach
    void nothingIsLeft() throws IOException {
        Leftovers.assertNothingLeftBehind();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "5"})
    void sumsMeansSequencesAndWeightsFollowPlainArithmetic(String devices) {
        try (EmbeddingRuntime runtime = EmbeddingRuntime.builder()
                .table("t", 3, 1)
                .sum("sum", "t")
                .mean("mean", "t")
                .sequence("order", "t", 3)
                .batchSize(4)
                .set(
                        "tables.t",
                        "{ ids = identity, optimizer = sgd, learning-rate = 0.5, init-range = 0, sharding = row-wise }")
                .set("devices", devices)
                .open()) {
            SparseBatch batch = SparseBatch.builder(2)
                    .ids("sum", new long[] {0, 0, 1}, new int[] {3, 0})
                    .weights("sum", new float[] {1, 2, 4})
                    .ids("mean", new long[] {1, 2, 2}, new int[] {2, 1})
                    .ids("order", new long[] {2, 0, 1}, new int[] {2, 1})
                    .build();
            assertThat(runtime.forward(batch)).hasSize(10).containsOnly(0);

            runtime.backward(new float[] {-1, -2, -4, -8, 99, 99, -16, -32, 99, 99});

            // The rows are now half of 1 + 2 + 8, of 4 + 1 + 32, and of 1 + 4 + 16.
            assertThat(runtime.forward(batch))
                    .containsExactly(3 * 5.5f + 4 * 18.5f, 14.5f, 10.5f, 5.5f, 0, 0, 10.5f, 18.5f, 0, 0);
            assertThat(List.of(runtime.width(), runtime.offset("order"), (int) runtime.step()))
                    .containsExactly(5, 2, 1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"table-wise", "row-wise", "column-wise", "replicated"})
    void noPrefetchAndNoTierChangesABit(String sharding) {
        String plan = "tables.default.sharding=" + sharding;
        List<float[]> plain = new ArrayList<>();
        try (EmbeddingRuntime runtime = Shop.builder("devices=3", plan).open()) {
            for (int step = 0; step < STEPS; step++) {
                plain.add(runtime.forward(Shop.batch(step)));
                runtime.backward(plain.getLast());
            }
        }

        try (EmbeddingRuntime runtime =
                        Shop.builder("devices=3", plan, ON_SSD).folder(folder).open();
                Arena arena = Arena.ofConfined()) {
            MemorySegment vectors = arena.allocate(ValueLayout.JAVA_FLOAT, plain.getFirst().length);
            var timings = new SplittableRandom(1);
            SparseBatch batch = Shop.batch(0);
            for (int step = 0; step < STEPS; step++) {
                SparseBatch next = Shop.batch(step + 1);
                int timing = timings.nextInt(4);
                List<Runnable> calls =
                        new ArrayList<>(List.of(forward(runtime, batch, vectors), () -> runtime.backward(vectors)));
                calls.add(Math.min(timing, 2), timing == 3 ? () -> {} : () -> runtime.prefetch(next));
                calls.forEach(Runnable::run);
                assertThat(vectors.toArray(ValueLayout.JAVA_FLOAT)).isEqualTo(plain.get(step));
                batch = next;
            }
        }
        assertThat(plain.getLast()).isNotEqualTo(plain.getFirst());
    }

    @Test
    void aCallOutOfOrderOrABadBatchIsRefusedAtOnceAndChangesNothing() {
        try (EmbeddingRuntime runtime = Shop.builder().open();
                EmbeddingRuntime undisturbed = Shop.builder().open()) {
            SparseBatch first = Shop.batch(0);
            SparseBatch second = Shop.batch(1);
            outOfOrder(() -> runtime.backward(new float[0]), "no forward");
            outOfOrder(runtime::release, "no forward");
            bad(() -> runtime.forward(Shop.examples(0, 0, 13).build()), "room for 12");
            bad(
                    () -> runtime.forward(
                            Shop.examples(0, 0, 1).ids("baskt", new long[1]).build()),
                    "Did you mean \"basket\"?");
            bad(() -> runtime.forward(SparseBatch.builder(1).build()), "\"basket\" is missing");
            bad(() -> runtime.prefetch(withBasket(new long[] {60}, 1)), "Id 60 is outside");
            bad(() -> runtime.prefetch(withBasket(new long[2], 1)), "2 ids, but its lengths add up to 1");
            bad(() -> runtime.prefetch(withBasket(new long[0], -1)), "length of -1");
            bad(() -> runtime.prefetch(withBasket(new long[0], 0, 0)), "2 lengths for 1 example");
            bad(() -> runtime.prefetch(withBasket(new long[9999], 9999)), "train.max-ids-per-batch");
            bad(
                    () -> runtime.prefetch(Shop.examples(0, 0, 1)
                            .weights("basket", new float[77])
                            .build()),
                    "77 weights");
            bad(() -> runtime.forward(first, MemorySegment.ofArray(new float[3])), "has 3 floats");
            bad(runtime::checkpoint, "Give its builder a folder");

            float[] vectors = runtime.forward(first);
            runtime.prefetch(second);
            outOfOrder(() -> runtime.prefetch(Shop.batch(2)), "prefetched already");
            outOfOrder(() -> runtime.forward(second), "has not ended");
            outOfOrder(runtime::checkpoint, "between two steps");
            bad(() -> runtime.backward(new float[9999]), "9,999 floats, but the vectors had");
            float[] broken = vectors.clone();
            broken[runtime.width() + 2] = Float.NaN;
            bad(() -> runtime.backward(broken), "example 1 is not finite at float 2");
            runtime.backward(vectors);
            outOfOrder(() -> runtime.forward(Shop.batch(1)), "the batch that was prefetched");

            assertThat(runtime.forward(second))
                    .isEqualTo(Shop.train(undisturbed, 0, 2, Shop::batch).getLast());
            runtime.release();
            assertThat(runtime.forward(Shop.examples(0, 0, 0).forScoring().build()))
                    .isEmpty();
            outOfOrder(() -> runtime.backward(new float[0]), "only for scoring");
        }
    }

    @Test
    void whatCannotBeBuiltIsNamed() {
        bad(() -> EmbeddingRuntime.builder().open(), "no table");
        bad(() -> Shop.builder().sum("x", "itme").open(), "Did you mean \"item\"?");
        bad(() -> Shop.builder("tables.usr.storage=ssd").open(), "Did you mean \"user\"?");
        bad(() -> Shop.builder().sum("basket", "item").open(), "declared twice");
        bad(() -> Shop.builder().table("idle", 5, 5).open(), "No feature uses");
        bad(() -> Shop.builder("train.decay=linear").open(), "train.decay-steps");
        bad(() -> Shop.builder().actorSystem("akka"), "not an Akka ActorSystem");
        bad(() -> Shop.builder().cluster(List.of("127.0.0.1:1"), 2).open(), "needs a folder");
    }

    /** The collision-free table is too small, so its clock decides whom it evicts. A released step moves that clock too. */
    @Test
    void aRestoreGivesBackTheTablesAndTheCallersBytesAlsoInAnotherRuntime(@TempDir Path other) {
        String zch = "tables.user={ ids = zch, rows = 20 }";
        List<float[]> expected;
        try (EmbeddingRuntime runtime =
                Shop.builder(zch, "train.warmup-steps=20").folder(folder).open()) {
            assertThat(runtime.restore()).isEmpty();
            Shop.train(runtime, 0, 4, Shop::batch);
            runtime.checkpoint();
            Shop.train(runtime, 4, 9, Shop::batch);
            IntStream.range(100, 104).forEach(step -> {
                runtime.forward(Shop.batch(step));
                runtime.release();
            });
            assertThat(runtime.checkpoint(new byte[] {1, 2, 3})).isEqualTo(9);
            expected = Shop.train(runtime, 9, STEPS, Shop::batch);

            assertThat(runtime.restore().orElseThrow().callerState()).containsExactly(1, 2, 3);
            assertThat(Shop.train(runtime, 9, STEPS, Shop::batch)).containsExactlyElementsOf(expected);
        }
        try (EmbeddingRuntime runtime = Shop.builder(zch, "train.warmup-steps=20", ON_SSD)
                .folder(folder)
                .open()) {
            bad(runtime::checkpoint, "Call restore() first");
            bad(() -> runtime.restore(5), "steps [9, 4]");
            assertThat(runtime.restore(4).callerState()).isEmpty();
            assertThat(runtime.restore().orElseThrow().step()).isEqualTo(9);
            assertThat(Shop.train(runtime, 9, STEPS, Shop::batch)).containsExactlyElementsOf(expected);
        }
        try (EmbeddingRuntime runtime = Shop.builder().folder(folder).open()) {
            bad(runtime::restore, "20 rows of dim 8, zch ids");
        }
        assertThat(Sparrow.run("inspect", folder, "--json").json().getLong("step"))
                .isEqualTo(9);
        try (EmbeddingRuntime runtime = Shop.builder(zch).folder(folder).open()) {
            runtime.restore(4);
            Shop.train(runtime, 50, 57, Shop::batch);
            runtime.checkpoint();
            bad(() -> runtime.restore(9), "steps [11, 4]");
        }
        Path log = Sparrow.generate(other, 10);
        Sparrow.run("eval", folder, log).refusedWith("from an EmbeddingRuntime");
        Sparrow.run("train", log, "--out", folder, "--resume").refusedWith("from an EmbeddingRuntime");
    }

    @Test
    void anExportGivesAReaderTheRuntimesVectorsAlsoForIdsNeverSeen(@TempDir Path exports) {
        long[] users = LongStream.range(0, Shop.EXAMPLES)
                .map(id -> id % 2 == 0 ? id : Long.MIN_VALUE + id)
                .toArray();
        int[] none = new int[users.length];
        float[] expected;
        try (EmbeddingRuntime runtime =
                Shop.builder("tables.user.rows=100000").folder(folder).open()) {
            Shop.train(runtime, 0, 9, Shop::batch);
            runtime.checkpoint(new byte[] {1});
            expected = runtime.forward(SparseBatch.builder(users.length)
                    .ids("friends", users)
                    .ids("basket", new long[0], none)
                    .ids("history", new long[0], none)
                    .build());
        }
        Path export = exports.resolve("tables.sparrow");
        Sparrow.run("export", folder, "--out", export).succeeded();
        Sparrow.run("export", folder, "--out", exports.resolve("tables.safetensors"))
                .succeeded();

        try (var reader = TableReader.open(export)) {
            assertThat(reader.tables()).containsExactly("item", "user");
            float[] vectors = reader.lookup("user", users);
            int dim = reader.dim("user");
            for (int example = 0, at = Shop.DIM;
                    example < users.length;
                    example++, at += expected.length / users.length) {
                assertThat(Arrays.copyOfRange(vectors, example * dim, (example + 1) * dim))
                        .isEqualTo(Arrays.copyOfRange(expected, at, at + dim));
            }
            bad(() -> reader.lookup("item", Shop.ITEMS), "is outside");
            bad(() -> reader.lookup("usr", 1), "Did you mean");
        }
        bad(() -> Scorer.open(export), "from an EmbeddingRuntime");
    }

    @Test
    void twoRuntimesJoinTheCallersActorSystemAndOnlyItsEndEndsThem() {
        ActorSystem<Void> system =
                ActorSystem.create(Behaviors.empty(), "host", ConfigFactory.parseString("akka.loglevel = OFF"));
        try (EmbeddingRuntime stays = Shop.builder().actorSystem(system).open()) {
            List<float[]> expected;
            try (EmbeddingRuntime goes =
                    Shop.builder().actorSystem(system.classicSystem()).open()) {
                expected = Shop.train(goes, 0, 5, Shop::batch);
                assertThat(Thread.getAllStackTraces().keySet())
                        .noneMatch(thread -> thread.getName().startsWith("sparrow-actors"));
            }
            assertThat(Shop.train(stays, 0, 5, Shop::batch)).containsExactlyElementsOf(expected);

            system.terminate();
            system.getWhenTerminated().toCompletableFuture().join();
            assertThatThrownBy(() -> stays.forward(Shop.batch(0))).hasMessageContaining("actors have stopped");
        } finally {
            system.terminate();
        }
    }

    private static Runnable forward(EmbeddingRuntime runtime, SparseBatch batch, MemorySegment vectors) {
        return () -> runtime.forward(batch, vectors);
    }

    private static SparseBatch withBasket(long[] ids, int... lengths) {
        return SparseBatch.builder(1)
                .ids("basket", ids, lengths)
                .ids("friends", new long[1])
                .ids("history", new long[1])
                .build();
    }

    private static void outOfOrder(Runnable call, String why) {
        assertThatThrownBy(call::run)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll(why, "A step is forward, then backward or release");
    }

    private static void bad(Runnable call, String why) {
        assertThatThrownBy(call::run).isInstanceOf(BadInputException.class).hasMessageContaining(why);
    }
}
