package dev.sparrow.bench.internal;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Stream;
import dev.sparrow.device.internal.cpu.CpuDevice;
import dev.sparrow.device.internal.cpu.Foreground;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import java.util.List;
import java.util.SplittableRandom;

/** A CPU device on all cores, whose stream the caller waits for. */
public final class Bed implements AutoCloseable {
    static final int CORES = Runtime.getRuntime().availableProcessors();

    private final Device device = new CpuDevice(CORES, Long.MAX_VALUE);
    private final Stream stream = device.newStream(Device.Priority.COMPUTE);
    private final Stream beside = device.newStream(Device.Priority.PREFETCH);
    private final SplittableRandom random = new SplittableRandom(1);

    Device device() {
        return device;
    }

    public Buffer allocate(long bytes) {
        return device.allocate(bytes);
    }

    public Buffer randomFloats(long count) {
        Buffer floats = allocate(count * Float.BYTES);
        for (long i = 0; i < count; i++) {
            Memory.setFloat(floats.address(), i, random.nextFloat(-1, 1));
        }
        return floats;
    }

    public Matrix matrix(int rows, int columns) {
        return Matrix.allocate(this::allocate, rows, columns);
    }

    public Matrix randomMatrix(int rows, int columns) {
        return Matrix.allocate(bytes -> randomFloats(bytes / Float.BYTES), rows, columns);
    }

    public void run(Op op) {
        run(List.of(op));
    }

    void run(List<Op> ops) {
        Foreground.run(stream, ops);
    }

    /** Runs the first list on the prefetch stream while the second runs, and the third after both. */
    void run(List<Op> prefetch, List<Op> meanwhile, List<Op> after) {
        prefetch.forEach(beside::submit);
        meanwhile.forEach(stream::submit);
        stream.await(beside.record());
        run(after);
    }

    @Override
    public void close() {
        device.close();
    }
}
