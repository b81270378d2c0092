package dev.sparrow.examples.twotower;

import java.util.SplittableRandom;

/** One softsign layer over some neighbouring floats of an example, trained by plain SGD. */
final class Tower {
    private static final int OUTPUTS = 16;
    private static final float LEARNING_RATE = 0.5f;

    private final int offset;
    private final int inputs;
    private final float[] weights;
    private final float[] weightGradients;

    Tower(int offset, int inputs, long seed) {
        this.offset = offset;
        this.inputs = inputs;
        weights = new float[OUTPUTS * inputs];
        weightGradients = new float[weights.length];
        var random = new SplittableRandom(seed);
        for (int i = 0; i < weights.length; i++) {
            weights[i] = (float) (random.nextGaussian() / Math.sqrt(inputs));
        }
    }

    /** The example's floats start at {@code row}. */
    float[] forward(float[] vectors, int row) {
        float[] output = new float[OUTPUTS];
        for (int out = 0; out < OUTPUTS; out++) {
            float sum = 0;
            for (int in = 0; in < inputs; in++) {
                sum += weights[out * inputs + in] * vectors[row + offset + in];
            }
            output[out] = sum / (1 + Math.abs(sum));
        }
        return output;
    }

    /** Adds to the gradients of the weights, and to those of the vectors, which lie as the vectors do. */
    void backward(float[] vectors, int row, float[] output, float[] outputGradient, float[] vectorGradients) {
        for (int out = 0; out < OUTPUTS; out++) {
            float room = 1 - Math.abs(output[out]);
            float gradient = outputGradient[out] * room * room;
            for (int in = 0; in < inputs; in++) {
                weightGradients[out * inputs + in] += gradient * vectors[row + offset + in];
                vectorGradients[row + offset + in] += gradient * weights[out * inputs + in];
            }
        }
    }

    void update() {
        for (int i = 0; i < weights.length; i++) {
            weights[i] -= LEARNING_RATE * weightGradients[i];
            weightGradients[i] = 0;
        }
    }
}
