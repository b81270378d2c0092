package dev.sparrow.runtime.internal.tune;

import java.util.List;
import java.util.stream.Stream;

/**
 * How a network has learnt so far.
 *
 * @param firstEpoch the mean training loss in each part of the first epoch, if the log is large
 * @param looks at each look at the validation rows, the loss of the weights that were to be kept
 * @param bestEpochs the epochs that those weights had trained for
 */
record LearningCurve(List<Double> firstEpoch, List<Double> looks, double bestEpochs) {
    static final LearningCurve START = new LearningCurve(List.of(), List.of(), 0);
    static final int PARTS = 8;

    /** Dropout alone raises the training loss a little. */
    private static final double FAR_BEHIND = 0.02;

    private static final int LOOKS_OF_A_PACE = 2;
    private static final int FEWEST_LOOKS_TO_COME = 4;

    LearningCurve afterPart(double loss) {
        return new LearningCurve(with(firstEpoch, loss), looks, bestEpochs);
    }

    LearningCurve afterLook(double epochs, double loss, boolean isBest) {
        return new LearningCurve(firstEpoch, with(looks, isBest ? loss : loss()), isBest ? epochs : bestEpochs);
    }

    double loss() {
        return looks.isEmpty() ? Double.POSITIVE_INFINITY : looks.getLast();
    }

    /** Whether it has no fair chance to reach the loss of the other, which is whole. */
    boolean isHopelessBeside(LearningCurve leader) {
        return looks.isEmpty() ? trailsInFirstEpoch(leader) : isTooSlowFor(leader);
    }

    /** In the first epoch every row is new, so its loss is a fair test. It tells little where many epochs follow. */
    private boolean trailsInFirstEpoch(LearningCurve leader) {
        int parts = firstEpoch.size();
        if (leader.bestEpochs >= 2 || parts < PARTS / 2 || parts > leader.firstEpoch.size()) {
            return false;
        }
        double ahead = leader.firstEpoch.get(parts - 1);
        return firstEpoch.getLast() - ahead > FAR_BEHIND * Math.abs(ahead);
    }

    /** Even if it kept its pace for as long again as the leader trained. */
    private boolean isTooSlowFor(LearningCurve leader) {
        if (looks.size() <= LOOKS_OF_A_PACE) {
            return false;
        }
        double pace = Math.max(0, looks.get(looks.size() - 1 - LOOKS_OF_A_PACE) - loss()) / LOOKS_OF_A_PACE;
        return loss() - pace * Math.max(FEWEST_LOOKS_TO_COME, leader.looks.size()) > leader.loss();
    }

    private static List<Double> with(List<Double> values, double last) {
        return Stream.concat(values.stream(), Stream.of(last)).toList();
    }
}
