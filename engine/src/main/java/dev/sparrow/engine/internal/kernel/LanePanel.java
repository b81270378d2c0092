package dev.sparrow.engine.internal.kernel;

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
        for (int i = 0; i < count; i++) {
            values[(firstLine + i) * EXAMPLES + lane] = Memory.floatAt(floats, i);
        }
    }

    public void setAllLanes(int firstLine, long floats, int count) {
        for (int i = 0; i < count; i++) {
            FloatVector value = Lanes.all(Memory.floatAt(floats, i));
            value.intoArray(values, (firstLine + i) * EXAMPLES);
            value.intoArray(values, (firstLine + i) * EXAMPLES + Lanes.COUNT);
        }
    }

    float[] values() {
        return values;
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
}
