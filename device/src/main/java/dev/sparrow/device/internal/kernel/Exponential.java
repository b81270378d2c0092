package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;

/** The exponential from products and sums alone, so that its bits are the same before and after the JIT has compiled it. */
final class Exponential {
    private static final float LOG2_E = 1.442695f;

    /** The logarithm of 2, as a part with few bits and the rest. */
    private static final float LN2_HIGH = 0x1.63p-1f;

    private static final float LN2_LOW = -2.1219444e-4f;

    /** Below this, the result would be too small to count, and slow to multiply. */
    private static final float LEAST = -60;

    /** A float this large has no fraction, so adding it rounds. Its low bits then hold a float's exponent. */
    private static final FloatVector ROUNDER = Lanes.all(0x1.8p23f + Float.MAX_EXPONENT);

    private static final FloatVector ALL_LEAST = Lanes.all(LEAST);
    private static final FloatVector ALL_LOG2_E = Lanes.all(LOG2_E);
    private static final FloatVector ALL_LN2_HIGH = Lanes.all(LN2_HIGH);
    private static final FloatVector ALL_LN2_LOW = Lanes.all(LN2_LOW);
    private static final FloatVector ZERO = Lanes.all(0);
    private static final FloatVector ONE = Lanes.all(1);
    private static final FloatVector HALF = Lanes.all(0.5f);
    private static final FloatVector SIXTH = Lanes.all(1f / 6);
    private static final FloatVector BY_24 = Lanes.all(1f / 24);
    private static final FloatVector BY_120 = Lanes.all(1f / 120);
    private static final FloatVector BY_720 = Lanes.all(1f / 720);

    private Exponential() {}

    /**
     * Replaces whole vectors of floats by the exponentials of their distances below {@code most}. It hands no vector to a method of
     * ours, for the reason that {@link Lanes} gives.
     */
    static void ofEach(long values, float most, int count) {
        FloatVector shift = FloatVector.broadcast(Lanes.SPECIES, most);
        long step = Lanes.opaque((long) Lanes.COUNT * Float.BYTES);
        for (long at = values, end = values + (long) count * Float.BYTES; at < end; at += step) {
            FloatVector x = FloatVector.fromMemorySegment(Lanes.SPECIES, Memory.ALL, at, Lanes.ORDER)
                    .sub(shift);
            VectorMask<Float> vanishes = x.compare(VectorOperators.LT, ALL_LEAST);
            x = x.blend(ZERO, vanishes);
            FloatVector rounded = x.fma(ALL_LOG2_E, ROUNDER);
            FloatVector minusPower = ROUNDER.sub(rounded);
            FloatVector rest = minusPower.fma(ALL_LN2_LOW, minusPower.fma(ALL_LN2_HIGH, x));
            rest.fma(BY_720, BY_120)
                    .fma(rest, BY_24)
                    .fma(rest, SIXTH)
                    .fma(rest, HALF)
                    .fma(rest, ONE)
                    .fma(rest, ONE)
                    .mul(rounded.reinterpretAsInts()
                            .lanewise(VectorOperators.LSHL, Float.PRECISION - 1)
                            .reinterpretAsFloats())
                    .blend(ZERO, vanishes)
                    .intoMemorySegment(Memory.ALL, at, Lanes.ORDER);
        }
    }

    /** For {@code x <= 0}, to about one unit in the last place. */
    static float of(float x) {
        if (x < LEAST) {
            return 0;
        }
        int power = (int) (x * LOG2_E - 0.5f);
        float rest = Math.fma((float) -power, LN2_LOW, Math.fma((float) -power, LN2_HIGH, x));
        float series = Math.fma(rest, 1f / 5040, 1f / 720);
        series = Math.fma(series, rest, 1f / 120);
        series = Math.fma(series, rest, 1f / 24);
        series = Math.fma(series, rest, 1f / 6);
        series = Math.fma(series, rest, 0.5f);
        series = Math.fma(Math.fma(series, rest, 1), rest, 1);
        return series * Float.intBitsToFloat((power + Float.MAX_EXPONENT) << (Float.PRECISION - 1));
    }

    static float sigmoid(float x) {
        float small = of(-Math.abs(x));
        return (x >= 0 ? 1 : small) / (1 + small);
    }
}
