package dev.sparrow.device.internal.kernel;

import static jdk.incubator.vector.VectorOperators.I2S;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.S2I;

import dev.sparrow.config.internal.Precision;
import dev.sparrow.device.internal.memory.Halves;
import dev.sparrow.device.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;

/**
 * Moves whole vectors of 16-bit weights, and rounds them as {@link Halves#stochastic} does. The Vector API has no float16, so this
 * works on the bits. It hands no vector to a method of ours, for the reason that {@link Lanes} gives.
 */
final class HalfSteps {
    private static final IntVector LANE_NUMBERS = IntVector.zero(Lanes.INTS).addIndex(1);
    private static final int LARGEST_FLOAT16 = Float.floatToRawIntBits(Precision.FLOAT16.largest());
    private static final int LARGEST_BFLOAT16 = Float.floatToRawIntBits(Precision.BFLOAT16.largest());

    private HalfSteps() {}

    /** {@code weight = weight * kept - direction * factor}. The noise is the first column's, and what each next one adds. */
    static void float16(
            long weights, float kept, long direction, float factor, int firstNoise, int noiseStep, int count) {
        IntVector noise = LANE_NUMBERS.mul(noiseStep).add(firstNoise);
        for (long i = 0, step = Lanes.opaque(Lanes.COUNT); i < count; i += step) {
            long at = weights + i * Short.BYTES;
            var half = (IntVector) ShortVector.fromMemorySegment(Lanes.SHORTS, Memory.ALL, at, Lanes.ORDER)
                    .convertShape(S2I, Lanes.INTS, 0);
            IntVector normal = half.and(Short.MAX_VALUE)
                    .lanewise(LSHL, Halves.FLOAT16_SHIFT)
                    .add(Halves.FLOAT16_BIAS);
            IntVector bits = normal.min(normal.reinterpretAsFloats()
                            .fma(2f, -Halves.LEAST_NORMAL_FLOAT16)
                            .reinterpretAsInts())
                    .or(half.and(Integer.MIN_VALUE))
                    .reinterpretAsFloats()
                    .mul(kept)
                    .sub(FloatVector.fromMemorySegment(
                                    Lanes.SPECIES, Memory.ALL, direction + i * Float.BYTES, Lanes.ORDER)
                            .mul(factor))
                    .reinterpretAsInts();
            IntVector size = bits.and(Integer.MAX_VALUE).min(LARGEST_FLOAT16);
            size.max(size.reinterpretAsFloats()
                            .fma(0.5f, Halves.LEAST_NORMAL_FLOAT16 / 2)
                            .reinterpretAsInts())
                    .sub(Halves.FLOAT16_BIAS)
                    .add(noise.lanewise(LSHR, Integer.SIZE - Halves.FLOAT16_SHIFT))
                    .lanewise(LSHR, Halves.FLOAT16_SHIFT)
                    .or(bits.lanewise(LSHR, Short.SIZE).and(0x8000))
                    .convertShape(I2S, Lanes.SHORTS, 0)
                    .intoMemorySegment(Memory.ALL, at, Lanes.ORDER);
            noise = noise.add(noiseStep * Lanes.COUNT);
        }
    }

    static void bfloat16(
            long weights, float kept, long direction, float factor, int firstNoise, int noiseStep, int count) {
        IntVector noise = LANE_NUMBERS.mul(noiseStep).add(firstNoise);
        for (long i = 0, step = Lanes.opaque(Lanes.COUNT); i < count; i += step) {
            long at = weights + i * Short.BYTES;
            var half = (IntVector) ShortVector.fromMemorySegment(Lanes.SHORTS, Memory.ALL, at, Lanes.ORDER)
                    .convertShape(S2I, Lanes.INTS, 0);
            IntVector bits = half.lanewise(LSHL, Short.SIZE)
                    .reinterpretAsFloats()
                    .mul(kept)
                    .sub(FloatVector.fromMemorySegment(
                                    Lanes.SPECIES, Memory.ALL, direction + i * Float.BYTES, Lanes.ORDER)
                            .mul(factor))
                    .reinterpretAsInts();
            bits.and(Integer.MAX_VALUE)
                    .min(LARGEST_BFLOAT16)
                    .add(noise.lanewise(LSHR, Short.SIZE))
                    .or(bits.and(Integer.MIN_VALUE))
                    .lanewise(LSHR, Short.SIZE)
                    .convertShape(I2S, Lanes.SHORTS, 0)
                    .intoMemorySegment(Memory.ALL, at, Lanes.ORDER);
            noise = noise.add(noiseStep * Lanes.COUNT);
        }
    }
}
