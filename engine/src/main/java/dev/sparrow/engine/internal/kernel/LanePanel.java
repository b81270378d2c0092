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

/** Gives one lane of some lines the floats at an address. */
public void setLane(int lane, int firstLine, long floats, int count) {
for (int i = 0; i < count; i++) { values[(firstLine + i) * EXAMPLES + lane] = Memory.floatAt(floats, i); }
}

public void setAllLanes(int firstLine, long floats, int count) {
for (int i = 0; i < count; i++) {
FloatVector value = Lanes.all(Memory.floatAt(floats, i));
value.intoArray(values, (firstLine + i) * EXAMPLES);
value.intoArray(values, (firstLine + i) * EXAMPLES + Lanes.COUNT);
}
}

float[] values() { return values; }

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
fourProducts(vectors.values, i * dim * EXAMPLES, j * dim * EXAMPLES, dim * EXAMPLES, (line + j - i - 1) * EXAMPLES);
}
line += count - 1 - i;
}}

    /** One vector times four that follow each other. What it writes too much, the next call overwrites. */
private void fourProducts(float[] vectors, int one, int others, int length, int target) {
FloatVector low0 = Lanes.all(0);
FloatVector high0 = low0;
FloatVector low1 = low0;
FloatVector high1 = low0;
FloatVector low2 = low0;
FloatVector high2 = low0;
FloatVector low3 = low0;
FloatVector high3 = low0;
for (int k = 0; k < length; k += EXAMPLES) {
FloatVector low = Lanes.load(vectors, one + k);
FloatVector high = Lanes.load(vectors, one + k + Lanes.COUNT);
low0 = low.fma(Lanes.load(vectors, others + k), low0);
high0 = high.fma(Lanes.load(vectors, others + k + Lanes.COUNT), high0);
low1 = low.fma(Lanes.load(vectors, others + length + k), low1);
high1 = high.fma(Lanes.load(vectors, others + length + k + Lanes.COUNT), high1);
low2 = low.fma(Lanes.load(vectors, others + 2 * length + k), low2);
high2 = high.fma(Lanes.load(vectors, others + 2 * length + k + Lanes.COUNT), high2);
low3 = low.fma(Lanes.load(vectors, others + 3 * length + k), low3);
high3 = high.fma(Lanes.load(vectors, others + 3 * length + k + Lanes.COUNT), high3);
}
low0.intoArray(values, target + 0 * Lanes.COUNT);
high0.intoArray(values, target + 1 * Lanes.COUNT);
low1.intoArray(values, target + 2 * Lanes.COUNT);
high1.intoArray(values, target + 3 * Lanes.COUNT);
low2.intoArray(values, target + 4 * Lanes.COUNT);
high2.intoArray(values, target + 5 * Lanes.COUNT);
low3.intoArray(values, target + 6 * Lanes.COUNT);
high3.intoArray(values, target + 7 * Lanes.COUNT);
}
}
