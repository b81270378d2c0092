package dev.sparrow.gpu.internal;

import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.embedding.internal.table.RowResolver;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * Times the tables' work on the system's GPU, from raw ids in host memory unless a line's name starts with "pool". It prints a line for each: its name, its milliseconds, and the bytes that it has
 * to move. {@code gpu_peer.py} has the same workloads. The one argument divides their sizes.
 */
final class Timings {
    private static final int DIM = 128;
    private static final int IDS_PER_BAG = 20;
    private static final int REPEATS = 20;

    private final Rig rig;
    private final int shrink;
    private final Random random = new Random(1);

    private Timings(Rig rig, int shrink) {
        this.rig = rig;
        this.shrink = shrink;
    }

    public static void main(String[] arguments) {
        try (var rig = new Rig(new CudaProvider().open(new DeviceSettings(6L << 30, true, 0), 2))) {
            var timings = new Timings(rig, Integer.parseInt(arguments[0]));
            timings.copy();
            timings.tables();
            timings.combine();
        }
    }

    private void copy() {
        long bytes = (1L << 30) / shrink;
        time("copy", 2 * bytes, List.of(new Op.Copy(rig.device.allocate(bytes), rig.device.allocate(bytes))));
    }

    /** Skewed ids find many rows in the GPU's cache. Only even ones show how near the lookup is to memory's own speed. */
    private void tables() {
        int rows = 4_000_000 / shrink;
        int bags = 16_384 / shrink;
        int ids = bags * IDS_PER_BAG;
        var table = new TableSpec("table", rows, DIM, IdMapping.IDENTITY, Optimizer.ROWWISE_ADAGRAD, 0.05f, 0.05f);
        RowResolver tables = OneShard.of(
                        rig, List.of(table), List.of(new Feature(0, Pooling.SUM)), _ -> false, bags, ids)
                .tables();
        Matrix pooled = Matrix.allocate(rig.device::allocate, bags, DIM);
        long bytes = (long) (ids + bags) * DIM * Float.BYTES;
        Op lookup = tables.rowsOf(0).lookup(bags, 0, pooled, true);
        List<Op> update = tables.rowsOf(0).update(Rates.ofUpdate(1, Schedule.CONSTANT));
        double tail = Math.pow(rows, -0.05);
        LongSupplier skewed = () -> (long) Math.pow(1 - random.nextDouble() * (1 - tail), -20) - 1;
        List<Op> even = tables.prefetch(
                0, 1, RandomLists.ofEqualBags(rig.device, bags, IDS_PER_BAG, () -> random.nextInt(rows)), bags);
        List<Op> prefetch = tables.prefetch(0, 1, RandomLists.ofEqualBags(rig.device, bags, IDS_PER_BAG, skewed), bags);
        rig.run(even);
        time("pool-even", bytes, List.of(lookup));
        // Until a row has been updated, each prefetch makes it anew.
        time(
                "bags",
                0,
                Stream.of(prefetch, List.of(lookup), update)
                        .flatMap(List::stream)
                        .toList());
        time("lookup", 0, Stream.concat(prefetch.stream(), Stream.of(lookup)).toList());
    }

    private void combine() {
        int[] bags = random.ints(Math.max(2, 1000 / shrink), 0, 1001).toArray();
        InputLists lists = RandomLists.of(rig.device, random, bags, 2 * IDS_PER_BAG + 1, random::nextLong);
        var onDevice = new InputLists(rig.device.allocate(lists.buffer().bytes()));
        int allBags = Arrays.stream(bags).sum();
        JaggedBatch result = JaggedBatch.allocate(rig.device::allocate, allBags, 2L * IDS_PER_BAG * allBags);
        time("combine", 0, List.of(new Op.CopyLists(lists, onDevice), new Op.Combine(onDevice, allBags, result)));
    }

    /** The median of five rounds, each of many repeats back to back. */
    private void time(String name, long bytes, List<Op> ops) {
        double[] milliseconds = new double[5];
        // The second time makes the graph.
        rig.run(ops);
        rig.run(ops);
        for (int round = 0; round < milliseconds.length; round++) {
            long start = System.nanoTime();
            for (int repeat = 0; repeat < REPEATS; repeat++) {
                ops.forEach(rig.stream::submit);
                rig.stream.record();
            }
            rig.run();
            milliseconds[round] = (double) (System.nanoTime() - start) / 1e6 / REPEATS;
        }
        Arrays.sort(milliseconds);
        System.out.println(name + " " + milliseconds[2] + " " + bytes);
    }
}
