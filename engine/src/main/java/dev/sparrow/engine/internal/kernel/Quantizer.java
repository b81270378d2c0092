package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.batch.PackedRows;
import dev.sparrow.engine.internal.memory.Memory;
import dev.sparrow.engine.internal.device.Op;
import java.nio.ByteOrder;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.FloatVector;

/** Packs and unpacks single rows, to the byte as PyTorch's {@code embedding_bag_*_prepack} does. Thread-safe. */
public final class Quantizer {
    /** A row that its width cannot hold. */
    public static final class UnfitRowException extends RuntimeException {
        private final int index;

        UnfitRowException(int index) {
            super("Row " + index + " does not fit its width");
            this.index = index;
        }

        public int index() {
            return index;
        }
    }

    /** At most eight lanes, whose codes fill one long. */
    private static final VectorSpecies<Float> FLOATS = Lanes.COUNT >= 8 ? FloatVector.SPECIES_256 : FloatVector.SPECIES_128;

    private static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);
    private static final int LANES = FLOATS.length();
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final IntVector LANE_NUMBERS = IntVector.zero(INTS).addIndex(1);

    /** Adding this leaves a float's nearest whole number, ties to even, in its lowest bits. */
    private static final float ROUNDER = 0x1.8p23f;

    private static final int ROUNDER_BITS = Float.floatToRawIntBits(ROUNDER);
    private static final float LARGEST_HALF = 65_504;
    private static final int VALUES_PER_PART = 1 << 16;

    private Quantizer() {}

    static Task pack(Op.Quantize op) {
        return Task.ranges(op.rows(), Math.max(1, VALUES_PER_PART / op.packed().dim()), (from, to, _) -> pack(op.floats(), op.packed(), from, to));
    }

    static Task unpack(Op.Dequantize op) {
        return Task.ranges(op.rows(), Math.max(1, VALUES_PER_PART / op.packed().dim()), (from, to, _) -> unpack(op.packed(), op.floats(), from, to));
    }

    /** On the caller's thread. */
    public static void pack(PackedRows floats, PackedRows packed, int from, int to) {
        for (int row = from; row < to; row++) {
            if (!packRow(floats.row(row), packed.row(row), packed.dim(), packed.bits())) {
                throw new UnfitRowException(row);
            }
        }
    }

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

    private static boolean packRow(long floats, long packed, int dim, int bits) {
        long extremes = extremes(floats, dim);
        float min = Float.intBitsToFloat(ordered((int) (extremes >> 32)));
        float max = Float.intBitsToFloat(ordered((int) extremes));
        float limit = bits == 32 || bits == 8 ? Float.MAX_VALUE : LARGEST_HALF;
        if (!(min >= -limit && max <= limit) || (bits == 8 && max - min > limit)) {
            return false;
        }
        switch (bits) {
            case 32 -> Lanes.copy(floats, packed, dim);
            case 16 -> {
                for (int i = 0; i < dim; i++) {
                    Memory.setShort(packed, i, Float.floatToFloat16(Memory.floatAt(floats, i)));
                }
            }
            case 8 -> packBytes(floats, packed, dim, min, max - min);
            default -> packBits(floats, packed, dim, bits, min, max);
        }
        return true;
    }

    /** A float's bits as an int that sorts like it, with NaN beyond the infinities; and back. */
    private static int ordered(int bits) {
        return bits ^ (bits >> 31 >>> 1);
    }

    /** The least and the greatest value, as ordered ints. Their minimum and maximum are single instructions, unlike a float's. */
    private static long extremes(long floats, int dim) {
        IntVector least = IntVector.broadcast(INTS, Integer.MAX_VALUE);
        IntVector greatest = IntVector.broadcast(INTS, Integer.MIN_VALUE);
        int i = 0;
        for (; i < (dim & -LANES); i += LANES) {
            IntVector bits = IntVector.fromMemorySegment(INTS, Memory.ALL, floats + (long) i * Float.BYTES, ORDER);
            IntVector key = bits.lanewise(VectorOperators.XOR, bits.lanewise(VectorOperators.ASHR, 31).lanewise(VectorOperators.LSHR, 1));
            least = least.min(key);
            greatest = greatest.max(key);
        }
        int min = least.reduceLanes(VectorOperators.MIN);
        int max = greatest.reduceLanes(VectorOperators.MAX);
        for (; i < dim; i++) {
            min = Math.min(min, ordered(Memory.intAt(floats, i)));
            max = Math.max(max, ordered(Memory.intAt(floats, i)));
        }
        return (long) min << 32 | Integer.toUnsignedLong(max);
    }

    /** With four lanes a store is twice too long. What it spoils is written after it. */
    private static void packBytes(long floats, long packed, int dim, float min, float range) {
        float inverse = 255 / (range + 1e-8f);
        int i = 0;
        for (; i < (dim & -LANES); i += LANES) {
            lowBytes(rounded(floats, i, min, inverse)).intoMemorySegment(Memory.ALL, packed + i, ORDER);
        }
        for (; i < dim; i++) {
            Memory.setByte(packed, i, (byte) Math.rint((Memory.floatAt(floats, i) - min) * inverse));
        }
        Memory.setFloat(packed + dim, 0, range / 255);
        Memory.setFloat(packed + dim, 1, min);
    }

    private static void packBits(long floats, long packed, int dim, int bits, float min, float max) {
        int top = (1 << bits) - 1;
        short bias = Float.floatToFloat16(min);
        float base = Float.float16ToFloat(bias);
        short scale = Float.floatToFloat16((max - base) / top);
        scale = Float.float16ToFloat(scale) == 0 ? Float.floatToFloat16(1) : scale;
        float inverse = 1 / Float.float16ToFloat(scale);
        int whole = dim & -LANES;
        packLanes(floats, packed, whole, bits, base, inverse);
        for (int i = whole; i < dim; i++) {
            int code = (int) Math.clamp(Math.rint((Memory.floatAt(floats, i) - base) * inverse), 0, top);
            int shift = i * bits % Byte.SIZE;
            int at = i * bits / Byte.SIZE;
            Memory.setByte(packed, at, (byte) ((shift == 0 ? 0 : Memory.byteAt(packed, at)) | code << shift));
        }
        long end = packed + Math.ceilDiv(dim * bits, Byte.SIZE);
        Memory.setShort(end, 0, scale);
        Memory.setShort(end, 1, bias);
    }

    /** Each store is an int, which may reach into the room of the scale and bias. */
    private static void packLanes(long floats, long packed, int count, int bits, float base, float inverse) {
        int top = (1 << bits) - 1;
        long mask = top * 0x0101010101010101L;
        for (int i = 0; i < count; i += LANES) {
            IntVector codes = rounded(floats, i, base, inverse).max(ROUNDER_BITS).min(ROUNDER_BITS + top);
            long bytes = lowBytes(codes).reinterpretShape(ByteVector.SPECIES_128, 0).reinterpretAsLongs().lane(0);
            Memory.setInt(packed + ((i * bits) >> 3), 0, (int) Long.compress(bytes, mask));
        }
    }

    private static IntVector rounded(long floats, int index, float base, float inverse) {
        return FloatVector.fromMemorySegment(FLOATS, Memory.ALL, floats + (long) index * Float.BYTES, ORDER)
                .sub(base)
                .mul(inverse)
                .add(ROUNDER)
                .reinterpretAsInts();
    }

    private static ByteVector lowBytes(IntVector values) {
        return (ByteVector) values.convertShape(VectorOperators.I2B, ByteVector.SPECIES_64, 0);
    }

    private static void unpackBytes(long packed, long floats, int dim) {
        float scale = Memory.floatAt(packed + dim, 0);
        float bias = Memory.floatAt(packed + dim, 1);
        int i = 0;
        for (; i < (dim & -LANES); i += LANES) {
            var codes = (IntVector) ByteVector.fromMemorySegment(ByteVector.SPECIES_64, Memory.ALL, packed + i, ORDER)
                    .convertShape(VectorOperators.B2I, INTS, 0);
            store(codes.and(0xff), scale, bias, floats, i);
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
        int i = 0;
        for (; i < (dim & -LANES); i += LANES) {
            IntVector word = IntVector.broadcast(INTS, Memory.intAt(packed + ((i * bits) >> 3), 0));
            store(word.lanewise(VectorOperators.LSHR, shifts).and(top), scale, bias, floats, i);
        }
        for (; i < dim; i++) {
            Memory.setFloat(floats, i, Math.fma((Memory.byteAt(packed, i * bits / Byte.SIZE) >> (i * bits % Byte.SIZE)) & top, scale, bias));
        }
    }

    private static void store(IntVector codes, float scale, float bias, long floats, int index) {
        ((FloatVector) codes.convert(VectorOperators.I2F, 0))
                .fma(FloatVector.broadcast(FLOATS, scale), FloatVector.broadcast(FLOATS, bias))
                .intoMemorySegment(Memory.ALL, floats + (long) index * Float.BYTES, ORDER);
    }
}
