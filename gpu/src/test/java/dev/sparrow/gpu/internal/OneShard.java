package dev.sparrow.gpu.internal;

import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.device.internal.sparse.Gradients;
import dev.sparrow.device.internal.sparse.Records;
import dev.sparrow.device.internal.sparse.ReplicaSums;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.batch.Topology;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.embedding.internal.table.RowResolver;
import dev.sparrow.embedding.internal.table.RowTransfer;
import dev.sparrow.embedding.internal.table.ShardSetup;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Some tables in the memory of one device, with a matrix for the gradient of what they pool. */
record OneShard(ShardLayout layout, RowResolver tables, Matrix gradient) {
    /** The tables that {@code replicated} picks sum their gradients first, as they would among several devices. */
    static OneShard of(
            Rig rig, List<TableSpec> specs, List<Feature> features, IntPredicate replicated, int examples, int maxIds) {
        List<TableSlice> slices = new ArrayList<>();
        for (TableSpec spec : specs) {
            int index = slices.size();
            slices.add(new TableSlice(spec, index, 0, spec.rows(), 0, spec.dim(), replicated.test(index), 0));
        }
        var layout = new ShardLayout(slices, specs, features);
        int columns = features.stream()
                .mapToInt(feature -> specs.get(feature.table()).dim())
                .sum();
        Matrix gradient = rig.matrix(new Random(1), examples, columns);
        var topology = new Topology(List.of(layout), BatchFormat.ofIds(features.size(), examples, maxIds));
        Buffer sums = rig.device.allocateHost(ReplicaSums.floatsFor(layout, maxIds) * Float.BYTES);
        var tables = new RowResolver(
                rig.device,
                new ShardSetup(topology, 0, 9, null, new Counters()),
                new Gradients(0, gradient, gradient),
                new ReplicaSums(layout, maxIds, sums));
        return new OneShard(layout, tables, gradient);
    }

    /** The weights and state of every written record, read into memory that the device did not allocate. */
    float[] records(Rig rig) {
        List<float[]> records = new ArrayList<>();
        try (var memory = new HostAllocator(Long.MAX_VALUE)) {
            var block = new RowBlock(memory::allocate);
            rig.run(tables.transfers()
                    .opsOf(new RowTransfer.TakeSnapshot((_, _, _) -> {}, (_, _, _) -> {}, true), List.of()));
            do {
                rig.run(tables.transfers().opsOf(new RowTransfer.Read(block), List.of()));
                IntStream.range(0, block.count()).forEach(index -> records.add(floatsOf(block, index)));
            } while (block.count() > 0);
        }
        return Rig.join(records);
    }

    private static float[] floatsOf(RowBlock block, int index) {
        RowFormat format = block.slice().format();
        long record = block.record(index);
        float[] floats = new float[format.columns() + format.stateFloats()];
        for (int i = 0; i < floats.length; i++) {
            floats[i] = i < format.columns()
                    ? Records.weight(format, record, i)
                    : Memory.floatAt(record + format.stateOffset(0), i - format.columns());
        }
        return floats;
    }
}
