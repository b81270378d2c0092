package dev.sparrow.device.internal.kernel;

import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.S2I;

import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.device.internal.memory.Halves;
import dev.sparrow.device.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;

/** {@link BagSums} for rows of 16-bit values. The sums have the bits that the same values would give as floats. */
final class HalfBagSums {
    /** Where each lane of the first and of the second vector of sums comes from, among the even columns and then the odd ones. */
    private static final FloatVector FIRST = interleaving(0);

    private static final FloatVector SECOND = interleaving(Lanes.COUNT / 2);

    /** A float16's exponent and fraction, once they stand where a float32 has its own. */
    private static final int SIZE_BITS = Short.MAX_VALUE << Halves.FLOAT16_SHIFT;

    private final long addressStep = Lanes.opaque(Long.BYTES);
    private final long ends;
    private final long factors;
    private final long factorStep;

    HalfBagSums(long ends, long factors) {
        this.ends = ends;
        this.factors = factors == 0 ? Lanes.ONE : factors;
        factorStep = factors == 0 ? 0 : Float.BYTES;
    }

    void sum(RowFormat format, long rows, int fromBag, int toBag, int firstItem, long target, long stride) {
        int column = 0;
        for (; column + 2 * Lanes.COUNT <= format.columns(); column += 2 * Lanes.COUNT) {
            if (format.precision() == Precision.FLOAT16) {
                float16Pairs(rows, fromBag, toBag, firstItem, column, target, stride);
            } else {
                bfloat16Pairs(rows, fromBag, toBag, firstItem, column, target, stride);
            }
        }
        for (; column < Lanes.whole(format.columns()); column += Lanes.COUNT) {
            if (format.precision() == Precision.FLOAT16) {
                float16(rows, fromBag, toBag, firstItem, column, target, stride);
            } else {
                bfloat16(rows, fromBag, toBag, firstItem, column, target, stride);
            }
        }
        for (; column < format.columns(); column++) {
            oneColumn(format.precision(), rows, fromBag, toBag, firstItem, column, target, stride);
        }
    }

    /** Reads two columns as one int, so that no lanes have to be widened. */
    private void float16Pairs(long rows, int fromBag, int toBag, int firstItem, int column, long target, long stride) {
        long item = rows + (long) firstItem * Long.BYTES;
        long factorAt = factors + firstItem * factorStep;
        long sums = target + (long) column * Float.BYTES;
        for (int bag = fromBag; bag < toBag; bag++, sums += stride) {
            FloatVector even = FloatVector.zero(Lanes.SPECIES);
            FloatVector odd = even;
            for (long end = rows + (long) Memory.intAt(ends, bag) * Long.BYTES;
                    item < end;
                    item += addressStep, factorAt += factorStep) {
                long at = Memory.longAt(item, 0) + (long) column * Short.BYTES;
                IntVector pairs = IntVector.fromMemorySegment(Lanes.INTS, Memory.ALL, at, Lanes.ORDER);
                FloatVector factor = IntVector.broadcast(Lanes.INTS, Memory.intAt(factorAt, 0))
                        .reinterpretAsFloats();

                IntVector low = pairs.lanewise(LSHL, Halves.FLOAT16_SHIFT)
                        .and(SIZE_BITS)
                        .add(Halves.FLOAT16_BIAS);
                IntVector high = pairs.lanewise(LSHR, Short.SIZE - Halves.FLOAT16_SHIFT)
                        .and(SIZE_BITS)
                        .add(Halves.FLOAT16_BIAS);
                even = factor.fma(
                        low.min(low.reinterpretAsFloats()
                                        .fma(2f, -Halves.LEAST_NORMAL_FLOAT16)
                                        .reinterpretAsInts())
                                .or(pairs.lanewise(LSHL, Short.SIZE).and(Integer.MIN_VALUE))
                                .reinterpretAsFloats(),
                        even);
                odd = factor.fma(
                        high.min(high.reinterpretAsFloats()
                                        .fma(2f, -Halves.LEAST_NORMAL_FLOAT16)
                                        .reinterpretAsInts())
                                .or(pairs.and(Integer.MIN_VALUE))
                                .reinterpretAsFloats(),
                        odd);
            }
            FIRST.selectFrom(even, odd).intoMemorySegment(Memory.ALL, sums, Lanes.ORDER);
            SECOND.selectFrom(even, odd)
                    .intoMemorySegment(Memory.ALL, sums + (long) Lanes.COUNT * Float.BYTES, Lanes.ORDER);
        }
    }

    private void bfloat16Pairs(long rows, int fromBag, int toBag, int firstItem, int column, long target, long stride) {
        long item = rows + (long) firstItem * Long.BYTES;
        long factorAt = factors + firstItem * factorStep;
        long sums = target + (long) column * Float.BYTES;
        for (int bag = fromBag; bag < toBag; bag++, sums += stride) {
            FloatVector even = FloatVector.zero(Lanes.SPECIES);
            FloatVector odd = even;
            for (long end = rows + (long) Memory.intAt(ends, bag) * Long.BYTES;
                    item < end;
                    item += addressStep, factorAt += factorStep) {
                long at = Memory.longAt(item, 0) + (long) column * Short.BYTES;
                IntVector pairs = IntVector.fromMemorySegment(Lanes.INTS, Memory.ALL, at, Lanes.ORDER);
                FloatVector factor = IntVector.broadcast(Lanes.INTS, Memory.intAt(factorAt, 0))
                        .reinterpretAsFloats();

                even = factor.fma(pairs.lanewise(LSHL, Short.SIZE).reinterpretAsFloats(), even);
                odd = factor.fma(pairs.and(-1 << Short.SIZE).reinterpretAsFloats(), odd);
            }
            FIRST.selectFrom(even, odd).intoMemorySegment(Memory.ALL, sums, Lanes.ORDER);
            SECOND.selectFrom(even, odd)
                    .intoMemorySegment(Memory.ALL, sums + (long) Lanes.COUNT * Float.BYTES, Lanes.ORDER);
        }
    }

    private void float16(long rows, int fromBag, int toBag, int firstItem, int column, long target, long stride) {
        long item = rows + (long) firstItem * Long.BYTES;
        long factorAt = factors + firstItem * factorStep;
        long sums = target + (long) column * Float.BYTES;
        for (int bag = fromBag; bag < toBag; bag++, sums += stride) {
            FloatVector sum = FloatVector.zero(Lanes.SPECIES);
            for (long end = rows + (long) Memory.intAt(ends, bag) * Long.BYTES;
                    item < end;
                    item += addressStep, factorAt += factorStep) {
                long at = Memory.longAt(item, 0) + (long) column * Short.BYTES;
                var half = (IntVector) ShortVector.fromMemorySegment(Lanes.SHORTS, Memory.ALL, at, Lanes.ORDER)
                        .convertShape(S2I, Lanes.INTS, 0);
                IntVector normal = half.and(Short.MAX_VALUE)
                        .lanewise(LSHL, Halves.FLOAT16_SHIFT)
                        .add(Halves.FLOAT16_BIAS);
                IntVector bits = normal.min(normal.reinterpretAsFloats()
                                .fma(2f, -Halves.LEAST_NORMAL_FLOAT16)
                                .reinterpretAsInts())
                        .or(half.and(Integer.MIN_VALUE));
                sum = FloatVector.broadcast(Lanes.SPECIES, Memory.floatAt(factorAt, 0))
                        .fma(bits.reinterpretAsFloats(), sum);
            }
            sum.intoMemorySegment(Memory.ALL, sums, Lanes.ORDER);
        }
    }

    private void bfloat16(long rows, int fromBag, int toBag, int firstItem, int column, long target, long stride) {
        long item = rows + (long) firstItem * Long.BYTES;
        long factorAt = factors + firstItem * factorStep;
        long sums = target + (long) column * Float.BYTES;
        for (int bag = fromBag; bag < toBag; bag++, sums += stride) {
            FloatVector sum = FloatVector.zero(Lanes.SPECIES);
            for (long end = rows + (long) Memory.intAt(ends, bag) * Long.BYTES;
                    item < end;
                    item += addressStep, factorAt += factorStep) {
                long at = Memory.longAt(item, 0) + (long) column * Short.BYTES;
                var half = (IntVector) ShortVector.fromMemorySegment(Lanes.SHORTS, Memory.ALL, at, Lanes.ORDER)
                        .convertShape(S2I, Lanes.INTS, 0);
                IntVector bits = half.lanewise(LSHL, Short.SIZE);
                sum = FloatVector.broadcast(Lanes.SPECIES, Memory.floatAt(factorAt, 0))
                        .fma(bits.reinterpretAsFloats(), sum);
            }
            sum.intoMemorySegment(Memory.ALL, sums, Lanes.ORDER);
        }
    }

    private void oneColumn(
            Precision precision,
            long rows,
            int fromBag,
            int toBag,
            int firstItem,
            int column,
            long target,
            long stride) {
        for (int bag = fromBag, item = firstItem; bag < toBag; bag++) {
            float sum = 0;
            for (int end = Memory.intAt(ends, bag); item < end; item++) {
                float value = Halves.toFloat(precision, Memory.shortAt(Memory.longAt(rows, item), column));
                sum = Math.fma(Memory.floatAt(factors + item * factorStep, 0), value, sum);
            }
            Memory.setFloat(target + (bag - fromBag) * stride, column, sum);
        }
    }

    private static FloatVector interleaving(int first) {
        float[] sources = new float[Lanes.COUNT];
        for (int lane = 0; lane < Lanes.COUNT; lane++) {
            int source = first + lane / 2 + lane % 2 * Lanes.COUNT;
            sources[lane] = source;
        }
        return Lanes.load(sources, 0);
    }
}
