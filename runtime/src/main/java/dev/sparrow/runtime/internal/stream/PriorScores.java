package dev.sparrow.runtime.internal.stream;

import dev.sparrow.actors.internal.StepResult;
import dev.sparrow.config.internal.file.SideChannelFiles;
import dev.sparrow.device.internal.Head;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** What events scored just before they were learnt: for each, its outputs and then its targets. For one thread. */
final class PriorScores {
    private float[] floats = {};
    private int size;
    private double loss;

    /** {@code factor} is what the step's rows were weighed by, which the metrics are not to see. */
    void add(StepResult step, float factor) {
        loss += (double) step.loss() / factor * step.examples();
        step.forEachExample((outputs, targets) -> {
            for (float output : outputs) {
                add(output);
            }
            for (int at = 0; at < targets.length; at++) {
                add(at % Head.TARGET_FLOATS == 0 ? targets[at] : targets[at] / factor);
            }
        });
    }

    /** The sum over the events. */
    double loss() {
        return loss;
    }

    int events(int labels) {
        return size / (labels * (1 + Head.TARGET_FLOATS));
    }

    /** The arrays are reused. */
    void forEach(int labels, BiConsumer<float[], float[]> visitor) {
        float[] outputs = new float[labels];
        float[] targets = new float[labels * Head.TARGET_FLOATS];
        for (int at = 0; at < size; at += outputs.length + targets.length) {
            System.arraycopy(floats, at, outputs, 0, outputs.length);
            System.arraycopy(floats, at + outputs.length, targets, 0, targets.length);
            visitor.accept(outputs, targets);
        }
    }

    String writeIn(Path folder) {
        return SideChannelFiles.write(folder, ".scores", output -> {
            output.writeDouble(loss);
            output.writeInt(size);
            for (int at = 0; at < size; at++) {
                output.writeFloat(floats[at]);
            }
        });
    }

    /** Joins these files, and deletes them. */
    static PriorScores take(Path folder, List<String> names) {
        var all = new PriorScores();
        SideChannelFiles.take(folder, names, input -> {
            all.loss += input.readDouble();
            for (int left = input.readInt(); left > 0; left--) {
                all.add(input.readFloat());
            }
        });
        return all;
    }

    private void add(float value) {
        if (size == floats.length) {
            floats = Arrays.copyOf(floats, 2 * size + 16);
        }
        floats[size++] = value;
    }
}
