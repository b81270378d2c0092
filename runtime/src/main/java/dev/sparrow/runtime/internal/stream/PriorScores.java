package dev.sparrow.runtime.internal.stream;

import dev.sparrow.actors.internal.StepResult;
import dev.sparrow.config.internal.file.SideChannelFiles;
import dev.sparrow.device.internal.Head;
import dev.sparrow.model.internal.encoding.RowsFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** What the events of some steps scored just before they were learnt. For one thread. */
final class PriorScores {
    private final int labels;
    /** For each step, each event's outputs and then its targets. */
    private final List<List<float[]>> steps = new ArrayList<>();

    private double loss;

    PriorScores(int labels) {
        this.labels = labels;
    }

    /** {@code factor} is what the step's rows were weighed by, which the metrics are not to see. */
    void add(StepResult step, float factor) {
        loss += (double) step.loss() / factor * step.examples();
        List<float[]> events = new ArrayList<>();
        step.forEachExample((outputs, targets) -> {
            float[] event = Arrays.copyOf(outputs, width());
            for (int at = 0; at < targets.length; at++) {
                event[labels + at] = at % Head.TARGET_FLOATS == 0 ? targets[at] : targets[at] / factor;
            }
            events.add(event);
        });
        steps.add(events);
    }

    /** The sum over the events. */
    double loss() {
        return loss;
    }

    int events() {
        return steps.stream().mapToInt(List::size).sum();
    }

    /** In the order of the step's batch. */
    List<float[]> outputsOf(int step) {
        return steps.get(step).stream()
                .map(event -> Arrays.copyOf(event, labels))
                .toList();
    }

    /** Hands over each event's outputs and targets, in arrays that are reused. */
    void forEach(BiConsumer<float[], float[]> visitor) {
        float[] outputs = new float[labels];
        float[] targets = new float[width() - labels];
        for (List<float[]> events : steps) {
            for (float[] event : events) {
                System.arraycopy(event, 0, outputs, 0, labels);
                System.arraycopy(event, labels, targets, 0, targets.length);
                visitor.accept(outputs, targets);
            }
        }
    }

    String writeIn(Path folder) {
        return SideChannelFiles.write(folder, ".scores", output -> {
            output.writeDouble(loss);
            output.writeInt(steps.size());
            for (List<float[]> events : steps) {
                RowsFile.writeFloats(events, output);
            }
        });
    }

    /** Joins the files of all workers, which stand by rank as their shares of a batch do, and deletes them. */
    static PriorScores take(int labels, Path folder, List<String> names) {
        var all = new PriorScores(labels);
        SideChannelFiles.take(folder, names, input -> {
            all.loss += input.readDouble();
            for (int step = 0, count = input.readInt(); step < count; step++) {
                if (step == all.steps.size()) {
                    all.steps.add(new ArrayList<>());
                }
                all.steps.get(step).addAll(RowsFile.readFloats(input, all.width()));
            }
        });
        return all;
    }

    private int width() {
        return labels * (1 + Head.TARGET_FLOATS);
    }
}
