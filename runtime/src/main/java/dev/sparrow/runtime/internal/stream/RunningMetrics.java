package dev.sparrow.runtime.internal.stream;

import dev.sparrow.device.internal.Head;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.schema.Targets;
import dev.sparrow.runtime.internal.assignment.Assignment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The metrics of a stream's events, each scored before it was learnt. So none is held out, and none flatters the model. For one thread. */
final class RunningMetrics {
    private static final int LATEST_EVENTS = 50_000;

    private final Targets targets;
    private final int labels;
    private final float negativeWeight;
    private final Evaluation sinceStart;
    private final Deque<PriorScores> latest = new ArrayDeque<>();
    private long latestEvents;

    RunningMetrics(Assignment assignment) {
        targets = assignment.model().schema().targets();
        labels = targets.labels().size();
        negativeWeight = (float) (1 / assignment.settings().data().files().negativeSampleRate());
        sinceStart = Evaluation.ofScores(targets);
    }

    void add(PriorScores scores) {
        addTo(sinceStart, scores);
        latest.add(scores);
        latestEvents += scores.events();
        while (latestEvents - latest.element().events() >= LATEST_EVENTS) {
            latestEvents -= latest.remove().events();
        }
    }

    Evaluation sinceStart() {
        return sinceStart;
    }

    Evaluation latest() {
        Evaluation metrics = Evaluation.ofScores(targets);
        latest.forEach(scores -> addTo(metrics, scores));
        return metrics;
    }

    /** A sampled stream is measured as the traffic that it stands for. */
    private void addTo(Evaluation metrics, PriorScores scores) {
        List<Double> offsets = targets.offsets();
        scores.forEach((outputs, row) -> {
            boolean isNegative = row[0] == 0 && !EncodedRows.isMissing(row[1]);
            for (int label = 0; label < labels; label++) {
                outputs[label] = (float) (outputs[label] + offsets.get(label));
                row[label * Head.TARGET_FLOATS + 1] *= isNegative ? negativeWeight : 1;
            }
            metrics.add(outputs, row);
        });
    }
}
