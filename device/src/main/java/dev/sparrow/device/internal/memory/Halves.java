package dev.sparrow.device.internal.memory;

import dev.sparrow.config.internal.Precision;

/** Single values of 16 bits. The vector kernels and {@code precision.cuh} give the same bits. */
public final class Halves {
    /** The bits of a float32's fraction that a float16 lacks. */
    public static final int FLOAT16_SHIFT = 13;

    /** The difference of the two exponents' biases, in the place of a float32's exponent. */
    public static final int FLOAT16_BIAS = (127 - 15) << 23;

    public static final float LEAST_NORMAL_FLOAT16 = 0x1p-14f;

    private Halves() {}

    public static float toFloat(Precision precision, short half) {
        return precision == Precision.FLOAT16 ? Float.float16ToFloat(half) : Float.intBitsToFloat(half << Short.SIZE);
    }

    /** Ties go to even. The value is within the precision's range. */
    public static short nearest(Precision precision, float value) {
        if (precision == Precision.FLOAT16) {
            return Float.floatToFloat16(value);
        }
        int bits = Float.floatToRawIntBits(value);
        return (short) ((bits + 0x7fff + ((bits >>> Short.SIZE) & 1)) >>> Short.SIZE);
    }

    /**
     * One of the value's two neighbours, with such chances over all noise that the mean is the value. Beyond the range it is the
     * largest value, since an infinity could never be trained away.
     */
    public static short stochastic(Precision precision, float value, int noise) {
        int bits = Float.floatToRawIntBits(value);
        int sign = (bits >>> Short.SIZE) & 0x8000;
        int size = Math.min(bits & Integer.MAX_VALUE, Float.floatToRawIntBits(precision.largest()));
        if (precision == Precision.BFLOAT16) {
            return (short) (sign | (size + (noise >>> Short.SIZE)) >>> Short.SIZE);
        }
        // Half way to the least normal value, a subnormal has its fraction where a normal one has.
        float lifted = Math.fma(Float.intBitsToFloat(size), 0.5f, LEAST_NORMAL_FLOAT16 / 2);
        size = Math.max(size, Float.floatToRawIntBits(lifted)) - FLOAT16_BIAS;
        return (short) (sign | (size + (noise >>> (Integer.SIZE - FLOAT16_SHIFT))) >>> FLOAT16_SHIFT);
    }
}
