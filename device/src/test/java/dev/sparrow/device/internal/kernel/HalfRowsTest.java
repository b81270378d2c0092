package dev.sparrow.device.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.hash.RoundingNoise;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Halves;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Records;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.TableSlice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class HalfRowsTest {
    private static final int COLUMNS = 4 * Lanes.COUNT + 3;

    @ParameterizedTest
    @EnumSource(names = {"FLOAT16", "BFLOAT16"})
    void aValueThatFitsIsKeptAndAnotherGoesToANeighbourByItsDistance(Precision precision) {
        int largest = Halves.nearest(precision, precision.largest());
        for (int half = 0; half < largest; half++) {
            float below = Halves.toFloat(precision, (short) half);
            float gap = Halves.toFloat(precision, (short) (half + 1)) - below;
            float quarter = below + gap / 4;
            short[] found = {
                Halves.stochastic(precision, below, -1),
                Halves.stochastic(precision, quarter, 0xbfffffff),
                Halves.stochastic(precision, quarter, 0xc0000000),
                (short) (Halves.stochastic(precision, -quarter, 0xc0000000) ^ 0x8000),
                Halves.nearest(precision, quarter),
                Halves.nearest(precision, below + gap / 2)
            };
            short down = (short) half;
            short up = (short) (half + 1);
            assertThat(Arrays.mismatch(found, new short[] {down, down, up, up, down, half % 2 == 0 ? down : up}))
                    .as("at %s", below)
                    .isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"FLOAT16", "BFLOAT16"})
    void aWeightStopsAtTheLargestValue(Precision precision) {
        for (float value : new float[] {Math.nextUp(precision.largest()), Float.MAX_VALUE, Float.POSITIVE_INFINITY}) {
            assertThat(Halves.toFloat(precision, Halves.stochastic(precision, -value, -1)))
                    .isEqualTo(-precision.largest());
        }
    }

    /** Every finite value, with steps from far below its last bit to far beyond the range. */
    @ParameterizedTest
    @EnumSource(names = {"FLOAT16", "BFLOAT16"})
    void vectorsRoundAsSingleValuesDoByTheGlobalRowAndColumn(Precision precision) {
        var random = new Random(1);
        try (var rows = new SomeRows(precision, 0x10000 / COLUMNS + 1, 0.25f)) {
            for (int cell = 0; cell < rows.count * COLUMNS; cell++) {
                float value = Halves.toFloat(precision, (short) cell);
                rows.set(cell, Float.isFinite(value) ? value : 0, (float)
                        (random.nextGaussian() * Math.pow(10, random.nextInt(-9, 7))));
            }
            float[] before = rows.weights();
            assertThat(Arrays.mismatch(rows.lookUp(), plusZero(before))).isEqualTo(-1);

            rows.update(7);

            float[] expected = new float[before.length];
            for (int cell = 0; cell < expected.length; cell++) {
                long noise = RoundingNoise.of(3, rows.slice.table(), 7).ofRow(rows.list.row(cell / COLUMNS));
                float moved = before[cell] * 0.75f - Memory.floatAt(rows.gradients, cell);
                expected[cell] = Halves.toFloat(
                        precision, Halves.stochastic(precision, moved, RoundingNoise.at(noise, 5 + cell % COLUMNS)));
            }
            assertThat(Arrays.mismatch(rows.weights(), expected)).isEqualTo(-1);
        }
    }

    /** Rounding to the nearest would lose every one of these steps. */
    @ParameterizedTest
    @CsvSource({"FLOAT16, 1.5, 0x1p-10", "FLOAT16, 0, 0x1p-24", "BFLOAT16, 1.5, 0x1p-7"})
    void stepsFarBelowTheLastBitAddUpIndependentlyInEachCell(Precision precision, float start, float gap) {
        try (var rows = new SomeRows(precision, 50, 0)) {
            for (int cell = 0; cell < rows.count * COLUMNS; cell++) {
                rows.set(cell, start, gap / 16);
            }
            for (int update = 1; update <= 320; update++) {
                rows.update(update);
            }

            float[] weights = rows.weights();
            double[] errors = IntStream.range(0, weights.length)
                    .mapToDouble(cell -> (start - weights[cell]) / gap - 20)
                    .toArray();
            double variance = 320 * (1 / 16.0) * (15 / 16.0);
            assertThat(Arrays.stream(errors).average().orElseThrow()).isCloseTo(0, within(0.5));
            assertThat(meanProduct(errors, 0)).isCloseTo(variance, withinPercentage(15));
            assertThat(meanProduct(errors, 1)).as("with the next column").isCloseTo(0, within(variance / 8));
            assertThat(meanProduct(errors, COLUMNS)).as("with the next row").isCloseTo(0, within(variance / 8));
        }
    }

    private static double meanProduct(double[] values, int distance) {
        return IntStream.range(distance, values.length)
                .mapToDouble(i -> values[i] * values[i - distance])
                .average()
                .orElseThrow();
    }

    /** A sum starts from 0, so it never gives -0. */
    private static float[] plusZero(float[] values) {
        float[] sums = new float[values.length];
        IntStream.range(0, values.length).forEach(i -> sums[i] = values[i] + 0f);
        return sums;
    }

    /** Columns 5 and on of rows whose numbers need 62 bits, under SGD at a rate of 1. */
    private static final class SomeRows implements AutoCloseable {
        final Arena arena = Arena.ofConfined();
        final Scratch scratch = new Scratch(arena);
        final int count;
        final TableSlice slice;
        final RowList list;
        final long gradients;

        SomeRows(Precision precision, int count, float decay) {
            this.count = count;
            TableSpec table = new TableSpec("t", 10, 5 + COLUMNS, IdMapping.HASH, Optimizer.SGD, 1, 0)
                    .withRates(1, decay)
                    .withPrecision(precision);
            slice = new TableSlice(table, 0, 0, 10, 5, COLUMNS, false, 0);
            list = RowList.allocate(bytes -> Buffer.of(arena.allocate(bytes, 8)), 1, count);
            for (int row = 0; row < count; row++) {
                list.set(row, (1L << 61) + ((long) row << 32), allocate(slice.recordBytes()));
            }
            gradients = allocate(count * COLUMNS * Float.BYTES);
        }

        void set(int cell, float weight, float gradient) {
            Memory.setShort(
                    list.address(cell / COLUMNS),
                    cell % COLUMNS,
                    Halves.nearest(slice.table().precision(), weight));
            Memory.setFloat(gradients, cell, gradient);
        }

        void update(long update) {
            new TableUpdate(slice, 3, Rates.ofUpdate(update, Schedule.CONSTANT))
                    .apply(list, 0, count, gradients, scratch);
        }

        float[] weights() {
            float[] weights = new float[count * COLUMNS];
            for (int cell = 0; cell < weights.length; cell++) {
                weights[cell] = Records.weight(slice.format(), list.address(cell / COLUMNS), cell % COLUMNS);
            }
            return weights;
        }

        /** With each row in a bag of its own. */
        float[] lookUp() {
            long ends = arena.allocateFrom(
                            ValueLayout.JAVA_INT,
                            IntStream.rangeClosed(1, count).toArray())
                    .address();
            MemorySegment sums = arena.allocate(ValueLayout.JAVA_FLOAT, (long) count * COLUMNS);
            new HalfBagSums(ends, 0)
                    .sum(
                            slice.format(),
                            list.addresses().address(),
                            0,
                            count,
                            0,
                            sums.address(),
                            (long) COLUMNS * Float.BYTES);
            return sums.toArray(ValueLayout.JAVA_FLOAT);
        }

        private long allocate(int bytes) {
            return arena.allocate(bytes, RowFormat.WORD_BYTES).address();
        }

        @Override
        public void close() {
            arena.close();
        }
    }
}
