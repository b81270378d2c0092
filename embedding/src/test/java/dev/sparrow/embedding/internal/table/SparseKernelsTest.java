package dev.sparrow.embedding.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.device.internal.sparse.Gradients;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.ReplicaSums;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.batch.Topology;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.embedding.internal.table.PlainTables.Use;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SparseKernelsTest {
    private static final int STEPS = 4;
    private static final int MAX_IDS = 20_000;

    @Property(tries = 12, seed = "5")
    void fusedTablesMatchThePlainOnesAndHaveTheSameBitsOnAnyThreads(@ForAll long seed) {
        assertThat(train(seed, 3)).isDeepEqualTo(train(seed, 1));
    }

    @ParameterizedTest
    @CsvSource({"157, 40, 3, 9000", "3, 300, 60, 9000", "3, 300, 60, 1000000"})
    void wideRowsAndTablesWithManyIdsMatchThePlainOnes(int dim, int examples, int bagIds, int distinctIds) {
        var table = new TableSpec("t", 30_000, dim, IdMapping.HASH, Optimizer.ROWWISE_ADAGRAD, 0.01f, 0.5f);
        var random = new Random(dim);
        check(layoutOf(List.of(table), List.of(new Feature(0, Pooling.MEAN))), 2, random, () -> {
            Use[][] bags = new Use[examples][bagIds];
            for (Use[] bag : bags) {
                Arrays.setAll(bag, _ -> new Use(random.nextInt(distinctIds), 1));
            }
            return new Use[][][] {bags};
        });
    }

    @Test
    void rowsBeyondFourGibibytesAreTheirOwn() {
        var table = new TableSpec("huge", 70_000_000, 16, IdMapping.IDENTITY, Optimizer.SGD, 1, 0.5f);
        var layout = layoutOf(List.of(table), List.of(new Feature(0, Pooling.SUM)));
        // In 32 bits, the second row's offset would be that of the first.
        Use[][][] bags = {{{new Use(5, 1)}, {new Use(5 + (1L << 26), 1)}, {new Use(69_999_999, 1)}}};
        check(layout, 2, new Random(1), () -> bags);
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 10, 1L << 32})
    void anIdOutsideAnIdentityTableIsRefused(long id) {
        var table = new TableSpec("user", 10, 4, IdMapping.IDENTITY, Optimizer.SGD, 1, 0.5f);
        var layout = layoutOf(List.of(table), List.of(new Feature(0, Pooling.SUM)));
        assertThatThrownBy(() -> check(layout, 1, new Random(1), () -> new Use[][][] {{{new Use(id, 1)}}}))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("Id " + id, "\"user\"", "10 rows");
    }

    @Test
    void combineJoinsThousandsOfListsOfEveryForm() {
        var random = new Random(6);
        Use[][][] bags = new Use[3000][][];
        Arrays.setAll(
                bags,
                _ -> bags(
                        random, random.nextInt(3), () -> random.nextBoolean() ? random.nextInt() : random.nextLong()));
        List<Use[]> all = Arrays.stream(bags).flatMap(Arrays::stream).toList();
        try (var rig = new Rig(2)) {
            JaggedBatch result = JaggedBatch.allocate(rig.device::allocate, all.size(), MAX_IDS);
            rig.run(new Op.Combine(lists(rig, random, bags), all.size(), result));
            assertThat(result.hasWeights()).isTrue();
            for (int bag = 0; bag < all.size(); bag++) {
                assertThat(IntStream.range(result.offset(bag), result.offset(bag + 1))
                                .mapToObj(id -> new Use(
                                        Memory.longAt(result.ids().address(), id),
                                        Memory.floatAt(result.weights().address(), id))))
                        .containsExactly(all.get(bag));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "LENGTHS, 1, 1, 0",
        "LENGTHS, 4, -1, 0",
        "OFFSETS, 1, 2, 0",
        "OFFSETS, 0, 4, 0",
        "OFFSETS_WITH_END, 0, 1, 2",
        "OFFSETS_WITH_END, 0, -1, 3"
    })
    void combineRefusesBagsThatDoNotAddUp(InputLists.Bounds bounds, int first, int second, int third) {
        try (var rig = new Rig(1)) {
            var lists = new InputLists(rig.device.allocate(1000));
            Buffer target = lists.build(1)
                    .add(new InputLists.Form(2, 3, Long.BYTES, bounds, false))
                    .bounds();
            MemorySegment.copy(
                    MemorySegment.ofArray(new int[] {first, second, third}), 0, target.onHost(), 0, target.bytes());
            assertThatThrownBy(
                            () -> rig.run(new Op.Combine(lists, 2, JaggedBatch.allocate(rig.device::allocate, 2, 3))))
                    .hasMessage("The bags of list 0 do not add up to its 3 ids.");
        }
    }

    @Test
    void combineDropsNoId() {
        try (var rig = new Rig(1)) {
            InputLists lists = lists(rig, new Random(1), new Use[][][] {{{new Use(1, 1), new Use(2, 1)}}});
            assertThatThrownBy(
                            () -> rig.run(new Op.Combine(lists, 1, JaggedBatch.allocate(rig.device::allocate, 1, 1))))
                    .hasMessageContaining("train.max-ids-per-batch");
        }
    }

    /** Tables of mixed dims and optimizers, some shared and some unused. */
    private static float[][] train(long seed, int threads) {
        var random = new Random(seed);
        List<TableSpec> tables = IntStream.range(0, 4)
                .mapToObj(t -> new TableSpec(
                        "t" + t,
                        random.nextBoolean() ? 3 : 5000,
                        random.nextInt(1, 45),
                        IdMapping.HASH,
                        List.of(Optimizer.values()).get(t),
                        0.01f,
                        0.5f))
                .toList();
        List<Feature> features = IntStream.range(0, 5)
                .mapToObj(_ -> new Feature(random.nextInt(4), random.nextBoolean() ? Pooling.SUM : Pooling.MEAN))
                .toList();
        return check(layoutOf(tables, features), threads, random, () -> {
            int examples = random.nextInt(1, 300);
            return features.stream()
                    .map(_ -> bags(random, examples, () -> random.nextInt(2000) * 0x1234567890abL))
                    .toArray(Use[][][]::new);
        });
    }

    /** Returns the last pooled vectors, which depend on every update before them. */
    private static float[][] check(ShardLayout layout, int threads, Random random, Supplier<Use[][][]> batches) {
        var plain = new PlainTables(layout, 9);
        float[][] pooled = null;
        try (var rig = new Rig(threads)) {
            Matrix gradients = rig.matrix(new float[300][layout.sentColumns()]);
            var topology = new Topology(
                    List.of(layout), BatchFormat.ofIds(layout.features().size(), 300, MAX_IDS));
            var tables = new RowResolver(
                    rig.device,
                    new ShardSetup(topology, 0, 9, null, new Counters()),
                    new Gradients(0, gradients, gradients),
                    new ReplicaSums(layout, MAX_IDS, rig.device.allocate(0)));
            for (int step = 0; step <= STEPS; step++) {
                Use[][][] bags = batches.get();
                float[][] gradient = Rig.random(random, bags[0].length, layout.sentColumns(), 1);
                Matrix result = rig.matrix(gradient);
                rig.run(tables.prefetch(step, step + 1, lists(rig, random, bags), gradient.length));
                rig.run(tables.rowsOf(step).lookup(gradient.length, 0, result, true));
                pooled = Rig.read(result);
                Rig.assertClose(pooled, plain.lookup(bags));
                if (step < STEPS) {
                    rig.run(new Op.Copy(rig.matrix(gradient).buffer(), gradients.buffer()));
                    rig.run(tables.rowsOf(step).update(Rates.ofUpdate(step + 1, Schedule.CONSTANT)));
                    plain.update(bags, gradient, step + 1);
                }
            }
            Map<Integer, List<Long>> written = writtenRows(rig, tables);
            for (int table = 0; table < layout.tables().size(); table++) {
                assertThat(written.getOrDefault(table, List.of())).isEqualTo(plain.writtenRows(table));
            }
        }
        return pooled;
    }

    private static Map<Integer, List<Long>> writtenRows(Rig rig, RowResolver tables) {
        var block = new RowBlock(rig.device::allocateHost);
        Map<Integer, List<Long>> rows = new HashMap<>();
        rig.run(tables.transfers()
                .opsOf(new RowTransfer.TakeSnapshot((_, _, _) -> {}, (_, _, _) -> {}, true), List.of()));
        do {
            rig.run(tables.transfers().opsOf(new RowTransfer.Read(block), List.of()));
            IntStream.range(0, block.count())
                    .forEach(i -> rows.computeIfAbsent(block.slice().index(), _ -> new ArrayList<>())
                            .add(block.row(i)));
        } while (block.count() > 0);
        return rows;
    }

    private static ShardLayout layoutOf(List<TableSpec> tables, List<Feature> features) {
        return new ShardLayout(
                IntStream.range(0, tables.size())
                        .mapToObj(index -> TableSlice.whole(tables.get(index), index))
                        .toList(),
                tables,
                features);
    }

    private static Use[][] bags(Random random, int count, LongSupplier ids) {
        boolean weighted = random.nextInt(6) == 0;
        Use[][] bags = new Use[count][];
        Arrays.setAll(
                bags,
                _ -> IntStream.range(0, random.nextInt(6))
                        .mapToObj(_ -> new Use(ids.getAsLong(), weighted ? random.nextFloat(-2, 2) : 1))
                        .toArray(Use[]::new));
        return bags;
    }

    /** Each list takes a random form among those that can hold it. */
    private static InputLists lists(Rig rig, Random random, Use[][][] bags) {
        var lists = new InputLists(rig.device.allocate(InputLists.maxBytes(
                bags.length, Arrays.stream(bags).mapToLong(list -> list.length).sum(), MAX_IDS)));
        InputLists.Builder builder = lists.build(bags.length);
        for (Use[][] list : bags) {
            List<Use> uses = Arrays.stream(list).flatMap(Arrays::stream).toList();
            boolean narrow = uses.stream().allMatch(use -> use.id() == (int) use.id()) && random.nextBoolean();
            boolean weighted = uses.stream().anyMatch(use -> use.weight() != 1);
            InputLists.Bounds bounds = List.of(InputLists.Bounds.values()).get(random.nextInt(3));
            InputLists.Entry entry =
                    builder.add(new InputLists.Form(list.length, uses.size(), narrow ? 4 : 8, bounds, weighted));
            for (int i = 0; i < uses.size(); i++) {
                if (narrow) {
                    Memory.setInt(entry.ids().address(), i, (int) uses.get(i).id());
                } else {
                    Memory.setLong(entry.ids().address(), i, uses.get(i).id());
                }
                if (weighted) {
                    Memory.setFloat(entry.weights().address(), i, uses.get(i).weight());
                }
            }
            int offset = 0;
            for (int bag = 0; bag < entry.bounds().bytes() / Integer.BYTES; bag++) {
                Memory.setInt(
                        entry.bounds().address(), bag, bounds == InputLists.Bounds.LENGTHS ? list[bag].length : offset);
                offset += bag < list.length ? list[bag].length : 0;
            }
        }
        return lists;
    }
}
