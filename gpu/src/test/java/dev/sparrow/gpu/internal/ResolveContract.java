package dev.sparrow.gpu.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Eviction;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.Retention;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.device.internal.sparse.Gradients;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableMemory;
import dev.sparrow.device.internal.sparse.TableSlice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mapping and deduplicating ids. Replicas add their sums entry by entry, so every kind of device has to give the very same lists. */
interface ResolveContract extends Contract {
    int TABLE_ROWS = 700;

    /** The room for ids takes one pass of a radix sort, two, or three. */
    @ParameterizedTest
    @CsvSource({"1, 4, 5, 3, 200", "2, 8, 9, 400, 20000", "3, 60, 70, 5, 2000", "4, 4, 4, 300, 66000", "5, 3, 0, 1, 1"})
    default void theListsOfRowsAndUsesAreEqual(long seed, int tables, int features, int examples, int maxIds) {
        Function<Rig, List<Long>> resolving = rig -> resolve(rig, new Random(seed), tables, features, examples, maxIds);

        assertThat(onDevice(resolving)).isEqualTo(onReference(resolving));
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, TABLE_ROWS, Long.MAX_VALUE})
    default void anIdOutsideAnIdentityTableIsNamed(long id) {
        assertThatThrownBy(() -> trainOn(device -> RandomLists.ofEqualBags(device, 2, 1, () -> id)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("Id " + id + " is outside", "t1");
    }

    @Test
    default void aStepOnBagsThatDoNotAddUpFailsForThatReason() {
        assertThatThrownBy(() -> trainOn(device -> {
                    InputLists lists = RandomLists.ofEqualBags(device, 2, 1, () -> 0);
                    Memory.setInt(lists.entry(0).bounds().address(), 0, 1 << 20);
                    return lists;
                }))
                .hasMessage("The bags of list 0 do not add up to its 2 ids.");
    }

    private void trainOn(Function<Device, InputLists> lists) {
        try (var rig = rig()) {
            var shard = OneShard.of(
                    rig, List.of(table(0), table(1)), List.of(new Feature(1, Pooling.SUM)), _ -> false, 2, 2);
            List<Op> ops = new ArrayList<>(shard.tables().prefetch(0, 1, lists.apply(rig.device), 2));
            ops.add(shard.tables().rowsOf(0).lookup(2, 0, shard.gradient(), true));
            ops.addAll(shard.tables().rowsOf(0).update(Rates.ofUpdate(1, Schedule.CONSTANT)));
            rig.run(ops);
        }
    }

    /** Tables take the kinds of ids in turn. */
    static TableSpec table(int index) {
        IdMapping ids = List.of(IdMapping.values()).get(index % IdMapping.values().length);
        boolean exact = ids == IdMapping.EXACT;
        return new TableSpec(
                "t" + index,
                exact ? TableSpec.EXACT_ROWS : TABLE_ROWS,
                2,
                ids,
                Optimizer.SGD,
                0.1f,
                0.5f,
                0,
                exact || ids == IdMapping.ZCH ? 4 : 0,
                Eviction.LEAST_RECENT,
                false,
                Precision.FLOAT32,
                exact ? new Retention(2, 0) : Retention.EVERY_ID);
    }

    /** All that three steps list. The rows of the first become written, and those of the second changed too. */
    private static List<Long> resolve(Rig rig, Random random, int tables, int featureCount, int examples, int maxIds) {
        List<TableSpec> specs =
                IntStream.range(0, tables).mapToObj(ResolveContract::table).toList();
        List<TableSlice> slices = new ArrayList<>();
        Map<Integer, TableMemory> inMemory = new TreeMap<>();
        for (TableSpec spec : specs) {
            int index = slices.size();
            slices.add(new TableSlice(spec, index, 0, spec.rows(), 0, spec.dim(), index % 3 == 0, 0));
            if (!spec.isExact()) {
                inMemory.put(index, TableMemory.allocate(rig.device::allocate, slices.getLast(), false));
            }
        }
        List<Feature> features = IntStream.range(0, featureCount)
                .mapToObj(index -> new Feature(
                        index < 4 ? 3 - index : random.nextInt(tables),
                        random.nextBoolean() ? Pooling.SUM : Pooling.MEAN))
                .toList();
        var layout = new ShardLayout(slices, specs, features);
        LongFunction<Buffer> memory = rig.device::allocateHost;
        var batch = ResolvedBatch.allocate(
                memory, tables, (long) examples * featureCount, maxIds, memory.apply(8), memory.apply(0));
        Matrix all = Matrix.allocate(memory, 2 * examples, 2 * featureCount);
        var op = new Op.Resolve(
                layout,
                inMemory,
                examples,
                true,
                new Gradients(examples / 3, all.firstRows(examples / 2), all.rowRange(examples, examples)),
                batch,
                RowList.allocate(memory, tables, maxIds),
                new RowList(
                        batch.distinct().starts(),
                        memory.apply(4L * tables),
                        memory.apply(8L * maxIds),
                        memory.apply(0)),
                memory.apply(4L * maxIds),
                rig.device.allocate(Op.Resolve.workspaceBytes(maxIds)));
        List<Long> lists = new ArrayList<>();
        for (int step = 0; step < 3; step++) {
            draw(op, random);
            rig.run(op);
            int ids = batch.bags().offset(examples * featureCount);
            IntStream.range(0, ids)
                    .forEach(id ->
                            lists.add((long) Memory.intAt(batch.entryOfId().address(), id)));
            IntStream.range(0, tables).forEach(table -> describe(op, table, lists));
            rig.run(new Op.MarkRows(inMemory, op.unmarked(), step > 0));
        }
        return lists;
    }

    private static void draw(Op.Resolve op, Random random) {
        JaggedBatch bags = op.batch().bags();
        Memory.setInt(bags.weighted().address(), 0, random.nextInt(2));
        for (int bag = 0, id = 0; bag < op.examples() * op.layout().features().size(); bag++) {
            IdMapping kind = op.layout()
                    .sliceOf(op.layout().features().get(bag / op.examples()))
                    .table()
                    .ids();
            for (int left = random.nextInt(5); left > 0; left--, id++) {
                long small = random.nextInt(1 + random.nextInt(TABLE_ROWS));
                Memory.setFloat(bags.weights().address(), id, random.nextFloat());
                Memory.setLong(
                        bags.ids().address(),
                        id,
                        switch (kind) {
                            case HASH, EXACT -> Hashes.at(small, 1);
                            case IDENTITY -> small;
                            case ZCH -> small % 5 == 0 ? ResolvedBatch.NO_ROW : small;
                        });
            }
            Memory.setInt(bags.offsets().address(), bag + 1, id);
        }
    }

    /** Addresses are taken from the start of what they point into, and the lists that have no order are sorted. */
    private static void describe(Op.Resolve op, int table, List<Long> into) {
        ResolvedBatch batch = op.batch();
        RowList distinct = batch.distinct();
        TableMemory memory = op.inMemory().get(table);
        into.addAll(List.of((long) distinct.start(table), (long) distinct.count(table)));
        for (int entry = distinct.start(table), use = entry; entry < distinct.end(table); entry++) {
            into.add(distinct.row(entry));
            into.add(
                    memory == null
                            ? Memory.intAt(op.uses().address(), entry)
                            : distinct.address(entry) - memory.records().address());
            for (; use < Memory.intAt(batch.useEnds().address(), entry); use++) {
                into.add(Memory.longAt(batch.useGradients().address(), use)
                        - op.gradients().local().buffer().address());
                into.add((long) Memory.intAt(batch.useFactors().address(), use));
            }
        }
        for (RowList rows : memory == null ? List.<RowList>of() : List.of(op.unwritten(), op.unmarked())) {
            into.add((long) rows.count(table));
            IntStream.range(rows.start(table), rows.end(table))
                    .mapToLong(rows::row)
                    .sorted()
                    .forEach(into::add);
        }
    }
}
