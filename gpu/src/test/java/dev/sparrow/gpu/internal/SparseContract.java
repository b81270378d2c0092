package dev.sparrow.gpu.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Eviction;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.Retention;
import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.Records;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.device.internal.sparse.Usage;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Combine, lookup, update, and the making and moving of rows. */
interface SparseContract extends Contract {
    @ParameterizedTest
    @CsvSource({"1, 4, 45, 300", "2, 4, 45, 300", "3, 8, 9, 150", "4, 4, 300, 40", "5, 4, 4096, 12", "6, 200, 20, 3"})
    default void tablesOfAnyWidthAndOptimizerTrainAlike(long seed, int tables, int widest, int examples) {
        assertLikeReference(1e-4, rig -> train(rig, seed, tables, widest, examples, Precision.FLOAT32));
    }

    /** The rows have no piece, just one, a few, and so many that their sums are shared out again. */
    @ParameterizedTest
    @CsvSource({"5, false", "40, true"})
    default void hotRowsAreSummedAlike(int dim, boolean replicated) {
        assertLikeReference(1e-4, rig -> {
            int[] uses = {63, 64, 1, 65, 128, 300, 64 * 100 + 7};
            var random = new Random(dim);
            List<Long> ids = new ArrayList<>();
            IntStream.range(0, uses.length).forEach(row -> ids.addAll(Collections.nCopies(uses[row], (long) row)));
            Collections.shuffle(ids, random);
            var table = new TableSpec("t", uses.length, dim, IdMapping.IDENTITY, Optimizer.SGD, 0.1f, 0.5f);
            var shard = OneShard.of(
                    rig, List.of(table), List.of(new Feature(0, Pooling.SUM)), _ -> replicated, ids.size(), ids.size());
            rig.run(shard.tables()
                    .prefetch(
                            0,
                            1,
                            RandomLists.ofEqualBags(rig.device, ids.size(), 1, ids::removeLast),
                            IntStream.of(uses).sum()));
            rig.run(shard.tables().rowsOf(0).sumReplicas());
            rig.run(shard.tables().rowsOf(0).update(Rates.ofUpdate(1, Schedule.CONSTANT)));
            return shard.records(rig);
        });
    }

    /** Where sums differ in their last bit, a weight may be rounded the other way. Noise of its own would round a third so. */
    @ParameterizedTest
    @CsvSource({"1, FLOAT16, 45, 100", "2, BFLOAT16, 45, 100", "3, FLOAT16, 301, 20", "4, BFLOAT16, 9, 100"})
    default void halfRowsAreRoundedAlike(long seed, Precision precision, int widest, int examples) {
        Function<Rig, float[]> training =
                rig -> train(rig, seed, Optimizer.values().length, widest, examples, precision);
        float[] expected = onReference(training);
        float[] actual = onDevice(training);

        assertThat(actual).containsExactly(expected, within(0.02f));
        assertThat(IntStream.range(0, actual.length)
                        .filter(i -> Math.abs(actual[i] - expected[i]) > 2e-5 * Math.max(1, Math.abs(expected[i])))
                        .count())
                .isLessThan(actual.length / 200);
    }

    @ParameterizedTest
    @CsvSource({"3, FLOAT16", "45, FLOAT32", "300, BFLOAT16"})
    default void idsAreAdmittedAndExpireAlike(int dim, Precision precision) {
        assertLikeReference(0, rig -> admit(rig, dim, precision));
    }

    @Test
    default void trainingRepeatsItsBits() {
        Function<Rig, float[]> training = rig -> train(rig, 7, 4, 45, 200, Precision.FLOAT16);
        assertThat(Arrays.mismatch(onDevice(training), onDevice(training))).isEqualTo(-1);
    }

    @ParameterizedTest
    @CsvSource({"1, 3000, 3, 4", "2, 5, 9000, 4", "3, 3, 4, 9000", "4, 0, 1, 1", "5, 300, 1, 1", "6, 40, 300, 30"})
    default void combineJoinsListsOfEveryForm(long seed, int lists, int mostBags, int longest) {
        assertCombinesAlike(seed, lists, mostBags, longest);
    }

    default void assertCombinesAlike(long seed, int lists, int mostBags, int longest) {
        Function<Rig, byte[][]> combining = rig -> {
            var random = new Random(seed);
            int[] bags = random.ints(lists, 0, mostBags).toArray();
            int allBags = Arrays.stream(bags).sum();
            JaggedBatch result = JaggedBatch.allocate(rig.device::allocate, allBags, (long) allBags * longest);
            rig.run(new Op.Combine(
                    RandomLists.of(rig.device, random, bags, longest, random::nextLong), allBags, result));
            return List.of(result.ids(), result.offsets(), result.weights(), result.weighted()).stream()
                    .map(part -> rig.download(part).toArray(JAVA_BYTE))
                    .toArray(byte[][]::new);
        };
        assertThat(Arrays.deepEquals(onDevice(combining), onReference(combining)))
                .isTrue();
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
    default void combineRefusesBagsThatDoNotAddUp(InputLists.Bounds bounds, int first, int second, int third) {
        assertThatThrownBy(() -> combineThreeIds(bounds, new int[] {first, second, third}, 2, 3, 1000))
                .isInstanceOf(BadInputException.class)
                .hasMessage("The bags of list 1 do not add up to its 3 ids.");
    }

    @Test
    default void combineRefusesWhatDoesNotFit() {
        int[] lengths = {1, 2};
        assertThatThrownBy(() -> combineThreeIds(InputLists.Bounds.LENGTHS, lengths, 2, 2, 1000))
                .hasMessageContainingAll("3 ids", "room for 2", "train.max-ids-per-batch");
        assertThatThrownBy(() -> combineThreeIds(InputLists.Bounds.LENGTHS, lengths, 5, 3, 1000))
                .hasMessage("A batch has 2 bags, but its features and examples make 5.");
        assertThatThrownBy(() -> combineThreeIds(InputLists.Bounds.LENGTHS, lengths, 2, 3, 100))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }

    /** An empty list, and then one of two bags, of which the operation sees so many bytes. */
    private void combineThreeIds(InputLists.Bounds kind, int[] bounds, int bags, int room, int bytes) {
        try (var rig = rig()) {
            Buffer buffer = rig.device.allocateHost(1000);
            InputLists.Builder lists = new InputLists(buffer).build(2);
            lists.add(new InputLists.Form(0, 0, Long.BYTES, InputLists.Bounds.LENGTHS, false));
            Buffer target = lists.add(new InputLists.Form(2, 3, Long.BYTES, kind, false))
                    .bounds();
            MemorySegment.copy(MemorySegment.ofArray(bounds), 0, target.onHost(), 0, target.bytes());
            rig.run(new Op.Combine(
                    new InputLists(buffer.slice(0, bytes)),
                    bags,
                    JaggedBatch.allocate(rig.device::allocate, bags, room)));
        }
    }

    /** Each step uses a random half of some records. Gives their weights and usage after each. */
    private static float[] admit(Rig rig, int dim, Precision precision) {
        int count = 200;
        var random = new Random(dim);
        TableSpec table = new TableSpec("t", TableSpec.EXACT_ROWS, dim, IdMapping.EXACT, Optimizer.ADAGRAD, 1, 0.5f)
                .withPrecision(precision)
                .withRetention(new Retention(3, 2));
        RowFormat format = table.format();
        var layout = new ShardLayout(
                List.of(TableSlice.whole(table, 0)), List.of(table), List.of(new Feature(0, Pooling.SUM)));
        RowList rows = RowList.allocate(rig.device::allocateHost, 1, count);
        Buffer uses = rig.device.allocateHost((long) count * Integer.BYTES);
        long records =
                rig.device.allocateHost((long) count * format.recordBytes()).address();
        List<float[]> results = new ArrayList<>();
        for (int step = 0, turn = 0; step < 9; step++) {
            rows.setRange(0, 0, 0);
            for (int id = 0; id < count; id++) {
                if (random.nextBoolean()) {
                    Memory.setInt(uses.address(), rows.end(0), random.nextInt(1, 3));
                    rows.append(0, Rows.exactRow(id), records + (long) id * format.recordBytes());
                }
            }
            boolean learns = step % 3 != 2;
            rig.run(new Op.AdmitRows(layout, 9, rows, uses, turn, learns));
            turn += learns ? 1 : 0;
            for (int id = 0; id < count; id++) {
                long record = records + (long) id * format.recordBytes();
                results.add(new float[] {
                    Records.weight(format, record, 0),
                    Records.weight(format, record, dim - 1),
                    Usage.uses(format, record),
                    Usage.stamp(format, record)
                });
            }
        }
        return Rig.join(results);
    }

    /** Some tables are shared, some unused, some replicated, and some so small that a row has hundreds of uses. */
    private static float[] train(Rig rig, long seed, int tableCount, int widest, int examples, Precision precision) {
        var random = new Random(seed);
        List<TableSpec> tables = IntStream.range(0, tableCount)
                .mapToObj(index -> new TableSpec(
                        "t" + index,
                        random.nextBoolean() ? 3 : 500,
                        index == 2 ? widest : random.nextInt(1, widest + 1),
                        IdMapping.HASH,
                        List.of(Optimizer.values()).get(index % Optimizer.values().length),
                        0.01f,
                        0.5f,
                        random.nextBoolean() ? 0 : 0.3f,
                        0,
                        Eviction.LEAST_RECENT,
                        false,
                        precision,
                        Retention.EVERY_ID))
                .toList();
        List<Feature> features = IntStream.rangeClosed(0, tableCount)
                .mapToObj(index -> new Feature(
                        index < 4 ? 3 - index : random.nextInt(tableCount),
                        random.nextBoolean() ? Pooling.SUM : Pooling.MEAN))
                .toList();
        int longest = 5;
        var shard = OneShard.of(
                rig,
                tables,
                features,
                index -> (index + seed) % 3 == 0,
                examples,
                features.size() * examples * longest);
        int[] bags = new int[features.size()];
        List<float[]> results = new ArrayList<>();
        for (int step = 0; step < 3; step++) {
            int size = examples - step;
            Arrays.fill(bags, size);
            InputLists lists =
                    RandomLists.of(rig.device, random, bags, longest, () -> random.nextInt(300) * 0x1234567890abL);
            Matrix own = rig.matrix(random, size, shard.gradient().columns());
            Matrix sent = rig.matrix(random, size / 2, shard.layout().sentColumns());
            rig.run(shard.tables().prefetch(step, step + 1, lists, size));
            rig.run(
                    shard.tables().rowsOf(step).lookup(size, 0, own, true),
                    shard.tables().rowsOf(step).lookup(size, size / 3, sent, false));
            rig.run(shard.tables().rowsOf(step).sumReplicas());
            rig.run(shard.tables().rowsOf(step).update(Rates.ofUpdate(step + 1, Schedule.CONSTANT)));
            results.add(rig.floats(own.buffer(), sent.buffer()));
        }
        results.add(shard.records(rig));
        return Rig.join(results);
    }
}
