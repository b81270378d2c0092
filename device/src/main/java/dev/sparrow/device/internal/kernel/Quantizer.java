package dev.sparrow.device.internal.kernel;

import static dev.sparrow.device.internal.kernel.Codes.GROUP;
import static dev.sparrow.device.internal.kernel.Codes.LANES;
import static jdk.incubator.vector.VectorOperators.UMAX;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.PackedRows;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/**
 * Packs rows, to the byte as PyTorch's {@code embedding_bag_*_prepack} does. A few rows at a time go through each pass,
 * so that the waits of one row overlap those of the next, and C2 compiles each pass on its own.
 */
public final class Quantizer {
    /** A row that its width cannot hold. */
    public static final class UnfitRowException extends RuntimeException {
        private final int index;

        public UnfitRowException(int index) {
            super("Row " + index + " does not fit its width");
            this.index = index;
        }

        public int index() {
            return index;
        }
    }

    private static final int ROWS_AT_ONCE = 4;
    private static final float LARGEST_HALF = 65_504;

    private final PackedRows floats;
    private final PackedRows packed;
    private final int dim;
    private final int bits;
    private final float[] mins = new float[ROWS_AT_ONCE];
    private final float[] maxes = new float[ROWS_AT_ONCE];
    private final float[] bases = new float[ROWS_AT_ONCE];
    private final float[] inverses = new float[ROWS_AT_ONCE];

    /** The bytes that end each row: its scale and its bias. */
    private final long[] tails = new long[ROWS_AT_ONCE];

    /** How many of each row's values are packed in whole groups. */
    private final int[] grouped = new int[ROWS_AT_ONCE];

    private final int groupInts;
    private final int[] groups;

    private int first;
    private int count;

    private Quantizer(PackedRows floats, PackedRows packed) {
        this.floats = floats;
        this.packed = packed;
        dim = packed.dim();
        bits = packed.bits();
        groupInts = dim / 4;
        groups = new int[ROWS_AT_ONCE * groupInts];
    }

    static Task task(Op.Quantize op) {
        return Task.ranges(
                op.rows(),
                Codes.rowsPerPart(op.packed().dim()),
                (from, to, _) -> pack(op.floats(), op.packed(), from, to));
    }

    /** On the caller's thread. */
    public static void pack(PackedRows floats, PackedRows packed, int from, int to) {
        var rows = new Quantizer(floats, packed);
        Runnable[] passes = rows.passes();
        for (rows.first = from; rows.first < to; rows.first += ROWS_AT_ONCE) {
            rows.count = Math.min(ROWS_AT_ONCE, to - rows.first);
            for (Runnable pass : passes) {
                pass.run();
            }
        }
    }

    private int index(int row) {
        return first + row;
    }

    private Runnable[] passes() {
        return switch (bits) {
            case 8 ->
                new Runnable[] {this::findExtremes, this::scaleToBytes, this::round, this::packBytes, this::finishRows};
            case 4 ->
                new Runnable[] {this::findExtremes, this::scaleToBits, this::round, this::packNibbles, this::finishRows
                };
            case 2 ->
                new Runnable[] {this::findExtremes, this::scaleToBits, this::round, this::packQuarters, this::finishRows
                };
            default -> new Runnable[] {this::findExtremes, this::keepFloats};
        };
    }

    /**
     * The maximum of two ints is one instruction, unlike that of two floats. In a row with both signs, the greatest raw bits
     * are those of its maximum when signed, and those of its minimum when unsigned.
     */
    private void findExtremes() {
        int whole = dim & -GROUP;
        for (int row = 0; row < count; row++) {
            long values = floats.row(index(row));
            IntVector signed = IntVector.broadcast(Codes.INTS, Integer.MIN_VALUE);
            IntVector unsigned = IntVector.zero(Codes.INTS);
            for (int i = 0; i < whole; i += GROUP) {
                long group = values + (long) i * Float.BYTES;
                IntVector a = bitsAt(group, 0);
                IntVector b = bitsAt(group, LANES);
                IntVector c = bitsAt(group, 2 * LANES);
                IntVector d = bitsAt(group, 3 * LANES);
                signed = signed.max(a.max(b).max(c.max(d)));
                unsigned = unsigned.lanewise(UMAX, a.lanewise(UMAX, b).lanewise(UMAX, c.lanewise(UMAX, d)));
            }
            int max = signed.reduceLanes(VectorOperators.MAX);
            int flippedMin = unsigned.add(Integer.MIN_VALUE).reduceLanes(VectorOperators.MAX);
            for (int i = whole; i < dim; i++) {
                max = Math.max(max, Memory.intAt(values, i));
                flippedMin = Math.max(flippedMin, Memory.intAt(values, i) + Integer.MIN_VALUE);
            }
            mins[row] = Float.intBitsToFloat(flippedMin < 0 ? nearestZero(values) : flippedMin + Integer.MIN_VALUE);
            maxes[row] = Float.intBitsToFloat(max < 0 ? nearestZero(values) : max);
        }
    }

    /** The other extreme of a row that has one sign only. */
    private int nearestZero(long values) {
        int least = Integer.MAX_VALUE;
        for (int i = 0; i < dim; i++) {
            least = Math.min(least, Memory.intAt(values, i));
        }
        return least;
    }

    private void keepFloats() {
        for (int row = 0; row < count; row++) {
            requireWithin(row, bits == Float.SIZE ? Float.MAX_VALUE : LARGEST_HALF);
            long values = floats.row(index(row));
            long target = packed.row(index(row));
            if (bits == Float.SIZE) {
                Lanes.copy(values, target, dim);
            } else {
                for (int i = 0; i < dim; i++) {
                    Memory.setShort(target, i, Float.floatToFloat16(Memory.floatAt(values, i)));
                }
            }
        }
    }

    private void scaleToBytes() {
        for (int row = 0; row < count; row++) {
            float range = maxes[row] - mins[row];
            if (!(range <= Float.MAX_VALUE)) {
                throw new UnfitRowException(index(row));
            }
            bases[row] = mins[row];
            inverses[row] = 255 / (range + 1e-8f);
            tails[row] = (long) Float.floatToRawIntBits(mins[row]) << Integer.SIZE
                    | Integer.toUnsignedLong(Float.floatToRawIntBits(range / 255));
            grouped[row] = dim & -GROUP;
        }
    }

    private void scaleToBits() {
        int top = (1 << bits) - 1;
        for (int row = 0; row < count; row++) {
            requireWithin(row, LARGEST_HALF);
            short bias = Float.floatToFloat16(mins[row]);
            float base = Float.float16ToFloat(bias);
            short scale = Float.floatToFloat16((maxes[row] - base) / top);
            scale = (scale & Short.MAX_VALUE) == 0 ? Float.floatToFloat16(1) : scale;
            float inverse = 1 / Float.float16ToFloat(scale);
            bases[row] = base;
            inverses[row] = inverse;
            tails[row] = (long) bias << Short.SIZE | Short.toUnsignedInt(scale);
            // Rounding the bias and the scale can push codes out of range, but hardly ever does.
            boolean inRange =
                    inverse > 0 && (mins[row] - base) * inverse > -0.5f && (maxes[row] - base) * inverse < top + 0.5f;
            grouped[row] = inRange ? dim & -GROUP : 0;
        }
    }

    private void round() {
        for (int row = 0; row < count; row++) {
            Codes.round(floats.row(index(row)), grouped[row], bases[row], inverses[row], groups, row * groupInts);
        }
    }

    private void packBytes() {
        for (int row = 0; row < count; row++) {
            Codes.packBytes(groups, row * groupInts, grouped[row], packed.row(index(row)));
        }
    }

    private void packNibbles() {
        for (int row = 0; row < count; row++) {
            Codes.packNibbles(groups, row * groupInts, grouped[row], packed.row(index(row)));
        }
    }

    private void packQuarters() {
        for (int row = 0; row < count; row++) {
            Codes.packQuarters(groups, row * groupInts, grouped[row], packed.row(index(row)));
        }
    }

    /** Stores of codes may reach into the room of the tail, so it comes last. */
    private void finishRows() {
        int codeBytes = Math.ceilDiv(dim * bits, Byte.SIZE);
        for (int row = 0; row < count; row++) {
            long target = packed.row(index(row));
            if (grouped[row] < dim) {
                packRest(floats.row(index(row)), target, grouped[row], bases[row], inverses[row]);
            }
            if (bits == Byte.SIZE) {
                Memory.setLong(target + codeBytes, 0, tails[row]);
            } else {
                Memory.setInt(target + codeBytes, 0, (int) tails[row]);
            }
        }
    }

    private void packRest(long values, long target, int from, float base, float inverse) {
        int i = from;
        for (; i < (dim & -LANES); i += LANES) {
            long codes = Codes.clamped(values, i, bits, base, inverse);
            if (bits == Byte.SIZE) {
                Memory.setLong(target + i, 0, codes);
            } else {
                Memory.setInt(target + ((i * bits) >> 3), 0, (int) codes);
            }
        }
        for (; i < dim; i++) {
            int code = (int) Math.clamp(Math.rint((Memory.floatAt(values, i) - base) * inverse), 0, (1 << bits) - 1);
            int shift = i * bits % Byte.SIZE;
            int at = i * bits / Byte.SIZE;
            Memory.setByte(target, at, (byte) ((shift == 0 ? 0 : Memory.byteAt(target, at)) | code << shift));
        }
    }

    private void requireWithin(int row, float limit) {
        if (!(mins[row] >= -limit && maxes[row] <= limit)) {
            throw new UnfitRowException(index(row));
        }
    }

    private static IntVector bitsAt(long values, int index) {
        return IntVector.fromMemorySegment(Codes.INTS, Memory.ALL, values + (long) index * Float.BYTES, Codes.ORDER);
    }
}
