package dev.sparrow.runtime.internal.report;

import dev.sparrow.runtime.internal.protocol.TrainingReport;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** How a run has gone so far. Its size is bounded, because a longer run gets longer stretches. For one thread. */
public final class History {
    static final int MOST_STRETCHES = 128;

    /** The sums over some steps in a row. */
    record Stretch(long firstStep, long lastStep, long examples, double loss, double pairs, double orderedPairs) {
        Stretch plus(Stretch next) {
            return new Stretch(
                    firstStep,
                    next.lastStep,
                    examples + next.examples,
                    loss + next.loss,
                    pairs + next.pairs,
                    orderedPairs + next.orderedPairs);
        }

        long steps() {
            return lastStep - firstStep + 1;
        }

        double middle() {
            return (double) (firstStep + lastStep) / 2;
        }

        OptionalDouble logLoss() {
            return examples == 0 ? OptionalDouble.empty() : OptionalDouble.of(loss / (double) examples);
        }

        OptionalDouble auc() {
            return pairs == 0 ? OptionalDouble.empty() : OptionalDouble.of(orderedPairs / pairs);
        }
    }

    record Validation(long step, OptionalDouble logLoss, OptionalDouble auc) {}

    record Recall(long step, double value) {}

    private final List<Recall> recalls = new ArrayList<>();
    private List<Stretch> stretches = new ArrayList<>();
    private final List<Validation> validations = new ArrayList<>();
    private long stepsInAStretch = 1;
    private Timeline timeline = Timeline.NONE;

    public void stepped(long number, TrainingReport.Step step) {
        var latest = new Stretch(
                number,
                number,
                step.examples(),
                (double) step.loss() * step.examples(),
                step.pairs(),
                step.orderedPairs());
        if (stretches.size() == MOST_STRETCHES && stretches.getLast().steps() >= stepsInAStretch) {
            List<Stretch> joined = new ArrayList<>();
            for (int index = 0; index < MOST_STRETCHES; index += 2) {
                joined.add(stretches.get(index).plus(stretches.get(index + 1)));
            }
            stretches = joined;
            stepsInAStretch *= 2;
        }
        boolean extendsLast = !stretches.isEmpty() && stretches.getLast().steps() < stepsInAStretch;
        stretches.add(extendsLast ? stretches.removeLast().plus(latest) : latest);
    }

    /** Early stopping bounds how often a run validates. */
    public void validated(long step, OptionalDouble logLoss, OptionalDouble auc) {
        validations.add(new Validation(step, logLoss, auc));
    }

    /** A checkpoint may be judged again. */
    public void ranked(long step, double recall) {
        recalls.removeIf(earlier -> earlier.step() >= step);
        recalls.add(new Recall(step, recall));
    }

    public void timed(Timeline newer) {
        if (!newer.steps().isEmpty()) {
            timeline = newer;
        }
    }

    /** The steps after this one will be trained again. */
    public void backTo(long step) {
        stretches.removeIf(stretch -> stretch.lastStep() > step);
        validations.removeIf(validation -> validation.step() > step);
    }

    /** A last stretch that has only begun would be an outlier, so it joins the one before. */
    List<Stretch> stretches() {
        List<Stretch> all = new ArrayList<>(stretches);
        if (all.size() > 1 && all.getLast().steps() < stepsInAStretch) {
            Stretch last = all.removeLast();
            all.add(all.removeLast().plus(last));
        }
        return all;
    }

    List<Validation> validations() {
        return List.copyOf(validations);
    }

    List<Recall> recalls() {
        return List.copyOf(recalls);
    }

    Timeline timeline() {
        return timeline;
    }
}
