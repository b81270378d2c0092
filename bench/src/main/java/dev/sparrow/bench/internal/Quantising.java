package dev.sparrow.bench.internal;

import dev.sparrow.config.internal.Json;
import dev.sparrow.engine.internal.batch.PackedRows;
import dev.sparrow.engine.internal.cpu.Foreground;
import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.kernel.Dequantizer;
import dev.sparrow.engine.internal.kernel.Quantizer;
import dev.sparrow.engine.internal.memory.Memory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Packs and unpacks rows: a few on the caller's thread, and many on all cores. */
final class Quantising {
    private static final int FEW = 80;
    private static final int MANY = 200_000;
    private static final Duration WARM_UP = Duration.ofMillis(300);
    private static final Duration ROUND = Duration.ofMillis(40);

    private Quantising() {}

    static Map<String, @Nullable Object> measure() {
        Map<String, @Nullable Object> seconds = Json.object();
        try (var cores = new Foreground(Runtime.getRuntime().availableProcessors())) {
            // The first shape comes twice, since the JIT is still at work the first time.
            for (int[] shape : new int[][] {{FEW, 128}, {FEW, 128}, {FEW, 256}, {FEW, 512}, {MANY, 128}}) {
                int rows = shape[0];
                int dim = shape[1];
                PackedRows values = allocate(cores, rows, dim, Float.SIZE);
                PackedRows restored = allocate(cores, rows, dim, Float.SIZE);
                var random = new SplittableRandom(1);
                for (long i = 0; i < (long) rows * dim; i++) {
                    Memory.setFloat(values.address(), i, random.nextFloat(-1, 1));
                }
                for (int bits : List.of(8, 4, 2)) {
                    PackedRows packed = allocate(cores, rows, dim, bits);
                    Runnable pack = rows == FEW
                            ? () -> Quantizer.pack(values, packed, 0, rows)
                            : () -> cores.run(List.of(new Op.Quantize(values, packed, rows)));
                    Runnable unpack = rows == FEW
                            ? () -> Dequantizer.unpack(packed, restored, 0, rows)
                            : () -> cores.run(List.of(new Op.Dequantize(packed, restored, rows)));
                    seconds.put("pack " + bits + " " + rows + " " + dim, Timing.secondsPerCall(pack, WARM_UP, ROUND));
                    seconds.put(
                            "unpack " + bits + " " + rows + " " + dim, Timing.secondsPerCall(unpack, WARM_UP, ROUND));
                }
            }
        }
        return seconds;
    }

    private static PackedRows allocate(Foreground cores, int rows, int dim, int bits) {
        long rowBytes = PackedRows.rowBytes(dim, bits);
        return new PackedRows(cores.allocate(rows * rowBytes).address(), rowBytes, dim, bits);
    }
}
