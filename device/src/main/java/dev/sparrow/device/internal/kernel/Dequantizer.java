package dev.sparrow.device.internal.kernel;

import static dev.sparrow.device.internal.kernel.Codes.INTS;
import static dev.sparrow.device.internal.kernel.Codes.LANES;
import static dev.sparrow.device.internal.kernel.Codes.ORDER;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.PackedRows;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** Turns packed rows back into floats. Thread-safe. */
public final class Dequantizer {
    private static final IntVector LANE_NUMBERS = IntVector.zero(INTS).addIndex(1);

    private Dequantizer() {}

    static Task task(Op.Dequantize op) {
        return Task.ranges(
                op.rows(),
                Codes.rowsPerPart(op.packed().dim()),
                (from, to, _) -> unpack(op.packed(), op.floats(), from, to));
    }

    /** On the caller's thread. */
    public static void unpack(PackedRows packed, PackedRows floats, int from, int to) {
        for (int row = from; row < to; row++) {
            unpackRow(packed.row(row), floats.row(row), packed.dim(), packed.bits());
        }
    }

    public static void unpackRow(long packed, long floats, int dim, int bits) {
        switch (bits) {
            case 32 -> Lanes.copy(packed, floats, dim);
            case 16 -> {
                for (int i = 0; i < dim; i++) {
                    Memory.setFloat(floats, i, Float.float16ToFloat(Memory.shortAt(packed, i)));
                }
            }
            case 8 -> unpackBytes(packed, floats, dim);
            default -> unpackBits(packed, floats, dim, bits);
        }
    }

    private static void unpackBytes(long packed, long floats, int dim) {
        float scale = Memory.floatAt(packed + dim, 0);
        float bias = Memory.floatAt(packed + dim, 1);
        FloatVector scales = Codes.all(scale);
        FloatVector biases = Codes.all(bias);
        int i = 0;
        for (; i < (dim & -LANES); i += LANES) {
            var codes = (IntVector) ByteVector.fromMemorySegment(ByteVector.SPECIES_64, Memory.ALL, packed + i, ORDER)
                    .convertShape(VectorOperators.B2I, INTS, 0);
            store(codes.and(0xff), scales, biases, floats, i);
        }
        for (; i < dim; i++) {
            Memory.setFloat(floats, i, Math.fma(Byte.toUnsignedInt(Memory.byteAt(packed, i)), scale, bias));
        }
    }

    private static void unpackBits(long packed, long floats, int dim, int bits) {
        long end = packed + Math.ceilDiv(dim * bits, Byte.SIZE);
        float scale = Float.float16ToFloat(Memory.shortAt(end, 0));
        float bias = Float.float16ToFloat(Memory.shortAt(end, 1));
        int top = (1 << bits) - 1;
        IntVector shifts = LANE_NUMBERS.mul(bits);
        FloatVector scales = Codes.all(scale);
        FloatVector biases = Codes.all(bias);
        int i = 0;
        for (; i < (dim & -LANES); i += LANES) {
            IntVector word = IntVector.broadcast(INTS, Memory.intAt(packed + ((i * bits) >> 3), 0));
            store(word.lanewise(VectorOperators.LSHR, shifts).and(top), scales, biases, floats, i);
        }
        for (; i < dim; i++) {
            Memory.setFloat(
                    floats,
                    i,
                    Math.fma(
                            (Memory.byteAt(packed, i * bits / Byte.SIZE) >> (i * bits % Byte.SIZE)) & top,
                            scale,
                            bias));
        }
    }

    private static void store(IntVector codes, FloatVector scale, FloatVector bias, long floats, int index) {
        ((FloatVector) codes.convert(VectorOperators.I2F, 0))
                .fma(scale, bias)
                .intoMemorySegment(Memory.ALL, floats + (long) index * Float.BYTES, ORDER);
    }
}
