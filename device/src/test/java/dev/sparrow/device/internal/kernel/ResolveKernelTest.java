package dev.sparrow.device.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.device.internal.sparse.Gradients;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableMemory;
import dev.sparrow.device.internal.sparse.TableSlice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResolveKernelTest {
    private static final int EXAMPLES = 5000;
    private static final int IDS = 2 * EXAMPLES;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHashedTableGivesEachRowOneOfItsFirstRecordsAndListsThoseNotYetWritten(boolean learns) {
        var table = new TableSpec("t", 1 << 20, 4, IdMapping.HASH, Optimizer.SGD, 1, 0.5f);
        var slice = TableSlice.whole(table, 0);
        var layout = new ShardLayout(
                List.of(slice), List.of(table), List.of(new Feature(0, Pooling.SUM), new Feature(0, Pooling.SUM)));
        var random = new Random(1);
        try (var rig = new Rig(3)) {
            LongFunction<Buffer> memory = rig.device::allocate;
            TableMemory rows = TableMemory.allocate(memory, slice, true);
            Matrix gradients = Matrix.allocate(memory, EXAMPLES, 8);
            var batch = ResolvedBatch.allocate(memory, 1, IDS, IDS, memory.apply(16), memory.apply(0));
            RowList unwritten = RowList.allocate(memory, 1, IDS);
            var op = new Op.Resolve(
                    layout,
                    Map.of(0, rows),
                    EXAMPLES,
                    learns,
                    new Gradients(0, gradients, gradients),
                    batch,
                    unwritten,
                    new RowList(batch.distinct().starts(), memory.apply(4), memory.apply(8L * IDS), memory.apply(0)),
                    memory.apply(0),
                    memory.apply(Op.Resolve.workspaceBytes(IDS)));
            Map<Long, Long> addresses = new HashMap<>();
            for (int step = 0; step < 3; step++) {
                long[] ids = random.longs(IDS, 0, 8000).toArray();
                for (int at = 0; at < IDS; at++) {
                    Memory.setLong(batch.bags().ids().address(), at, ids[at]);
                    Memory.setInt(batch.bags().offsets().address(), at + 1, at + 1);
                }
                rig.run(op, new Op.MarkRows(Map.of(0, rows), unwritten, false));

                Map<Long, Long> fresh = new HashMap<>();
                for (int at = 0; at < IDS; at++) {
                    long row = Rows.home(table, ids[at]);
                    long address = batch.distinct()
                            .address(Memory.intAt(batch.entryOfId().address(), at));
                    if (addresses.putIfAbsent(row, address) == null) {
                        fresh.put(row, address);
                    }
                    assertThat(address).isEqualTo(addresses.get(row));
                }
                Map<Long, Long> listed = new HashMap<>();
                IntStream.range(0, unwritten.count(0))
                        .forEach(entry -> listed.put(unwritten.row(entry), unwritten.address(entry)));
                assertThat(listed).isNotEmpty().isEqualTo(fresh);
            }
            assertThat(addresses.values().stream().sorted().toList())
                    .isEqualTo(LongStream.range(0, addresses.size())
                            .mapToObj(place -> rows.records().address() + place * slice.recordBytes())
                            .toList());
        }
    }
}
