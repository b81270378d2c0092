package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Matrix;
import dev.sparrow.engine.internal.memory.Memory;
import java.lang.foreign.ValueLayout;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * The values of {@link #EXAMPLES} examples, one example in each lane. A forward pass over such panels packs and shuffles
 * nothing, and every sum is that of the other kernels, in the same order. For one thread at a time.
 */
public final class LanePanel {
    public static final int EXAMPLES = Tile.COLUMNS;

    /** A linear layer whose weights never change, packed for tiles. Thread-safe. */
    public static final class Layer {
        private final int in;
        private final int out;
        private final float[] weights;
        private final float[] bias;

        /** {@code matrix} is {@code [out, in]}. */
        public Layer(Matrix matrix, Buffer bias) {
            in = matrix.columns();
            out = matrix.rows();
            weights = new float[Math.ceilDiv(out, Tile.ROWS) * Tile.ROWS * in];
            for (int row = 0; row < out; row++) {
                for (int k = 0; k < in; k++) {
                    weights[(row & -Tile.ROWS) * in + k * Tile.ROWS + row % Tile.ROWS] =
                            Memory.floatAt(matrix.address(row, k), 0);
                }
            }
            this.bias = bias.onHost().toArray(ValueLayout.JAVA_FLOAT_UNALIGNED);
        }
    }

    private final float[] values;

    /** Has spare lines, since tiles read and write whole. */
    public LanePanel(int lines, int spareLines) {
        values = new float[(lines + spareLines + Tile.ROWS) * EXAMPLES];
    }

    /** Takes the columns of so many rows of a matrix as its lines, from {@code firstLine} on. */
    public void load(Matrix matrix, int firstRow, int firstLine) {
        for (int example = 0; example < EXAMPLES; example += 2) {
            long even = matrix.address(firstRow + example, 0);
            long odd = matrix.address(firstRow + example + 1, 0);
            int first = firstLine * EXAMPLES + example;
            for (int column = 0; column < matrix.columns(); column++) {
                values[first + column * EXAMPLES] = Memory.floatAt(even, column);
                values[first + column * EXAMPLES + 1] = Memory.floatAt(odd, column);
            }
        }
    }

    public float at(int line, int example) {
        return values[line * EXAMPLES + example];
    }

    /** Sets the first lines to the layer's output, and spoils up to three more. */
    public void setLinear(Layer layer, LanePanel input, boolean relu) {
        for (int row = 0; row < layer.out; row += Tile.ROWS) {
            Tile.interleaved(layer.weights, row * layer.in, input.values, 0, layer.in, values, row * EXAMPLES, true);
        }
        float floor = relu ? 0 : Float.NEGATIVE_INFINITY;
        for (int at = 0; at < layer.out * EXAMPLES; at += Lanes.COUNT) {
            FloatVector value = Lanes.load(values, at).add(layer.bias[at / EXAMPLES]);
            value.blend(floor, value.compare(VectorOperators.LT, floor)).intoArray(values, at);
        }
    }

    /** As {@link Op.Interact}. {@code vectors} needs three vectors of spare lines. */
    public void setInteraction(LanePanel vectors, int count, int dim, boolean leadingDense) {
        int line = leadingDense ? dim : 0;
        System.arraycopy(vectors.values, 0, values, 0, line * EXAMPLES);
        for (int i = 0; i < count - 1; i++) {
            for (int j = i + 1; j < count; j += Tile.ROWS) {
                fourProducts(
                        vectors.values,
                        i * dim * EXAMPLES,
                        j * dim * EXAMPLES,
                        dim * EXAMPLES,
                        (line + j - i - 1) * EXAMPLES);
            }
            line += count - 1 - i;
        }
    }

    /** One vector times four that follow each other. What it writes too much, the next call overwrites. */
    private void fourProducts(float[] vectors, int one, int others, int length, int target) {
        for (int half = 0; half < EXAMPLES; half += Lanes.COUNT) {
            FloatVector first = Lanes.all(0);
            FloatVector second = first;
            FloatVector third = first;
            FloatVector fourth = first;
            for (int k = half; k < length; k += EXAMPLES) {
                FloatVector value = Lanes.load(vectors, one + k);
                first = value.fma(Lanes.load(vectors, others + k), first);
                second = value.fma(Lanes.load(vectors, others + length + k), second);
                third = value.fma(Lanes.load(vectors, others + 2 * length + k), third);
                fourth = value.fma(Lanes.load(vectors, others + 3 * length + k), fourth);
            }
            first.intoArray(values, target + half);
            second.intoArray(values, target + half + EXAMPLES);
            third.intoArray(values, target + half + 2 * EXAMPLES);
            fourth.intoArray(values, target + half + 3 * EXAMPLES);
        }
    }
}
