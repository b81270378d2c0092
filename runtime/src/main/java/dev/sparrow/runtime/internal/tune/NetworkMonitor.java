package dev.sparrow.runtime.internal.tune;

import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.metrics.WeightedMean;
import dev.sparrow.model.internal.schema.Targets;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.train.TrialObserver;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** Follows one network as it trains: keeps its curve and its losses, and stops it if it is hopeless or late. For one thread. */
final class NetworkMonitor implements TrialObserver, TrainingListener {
    /** With fewer, the loss of a part of an epoch is too noisy to stop by. */
    private static final long FEWEST_ROWS_IN_A_PART = 10_000;

    /** Ends the training of a network that cannot win. */
    static final class Hopeless extends CancellationException {
        private static final long serialVersionUID = 1;
    }

    private final Targets targets;
    private final long rowsInAPart;
    private final Optional<LearningCurve> leader;
    private final TrialTimer timer;
    private final TrainingListener shown;
    private LearningCurve curve = LearningCurve.START;
    private RowLosses.Builder rows;
    private Optional<Validation> best = Optional.empty();
    private WeightedMean part = new WeightedMean();

    /** One with no leader to be held against runs to its end, and is shown as any run is. */
    NetworkMonitor(Assignment assignment, Optional<LearningCurve> leader, TrialTimer timer, TrainingListener listener) {
        this.leader = leader;
        this.timer = timer;
        targets = assignment.model().schema().targets();
        rowsInAPart = assignment.rows() / LearningCurve.PARTS;
        shown = leader.isEmpty() ? listener : new TrainingListener() {};
        rows = new RowLosses.Builder(targets);
    }

    LearningCurve curve() {
        return curve;
    }

    /** That of the checkpoint to keep. */
    Validation validation() {
        return best.orElseThrow();
    }

    @Override
    public void note(String line) {
        shown.note(line);
    }

    @Override
    public void progress(long examplesDone, long examplesInAll, double loss) {
        shown.progress(examplesDone, examplesInAll, loss);
        timer.check();
        int parts = curve.firstEpoch().size();
        if (rowsInAPart >= FEWEST_ROWS_IN_A_PART && parts < LearningCurve.PARTS) {
            part.add(loss, 1);
            if (examplesDone >= (parts + 1) * rowsInAPart) {
                advance(curve.afterPart(part.mean()));
                part = new WeightedMean();
            }
        }
    }

    @Override
    public boolean filesAreChecked() {
        return leader.isPresent();
    }

    @Override
    public void scored(float[] outputs, float[] labels) {
        rows.add(outputs, labels);
    }

    @Override
    public void validated(double epochs, Evaluation metrics, boolean isBest) {
        RowLosses losses = rows.build();
        rows = new RowLosses.Builder(targets);
        if (isBest) {
            best = Optional.of(new Validation(metrics.figures(), losses));
        }
        advance(curve.afterLook(epochs, losses.mean(), isBest));
    }

    private void advance(LearningCurve longer) {
        curve = longer;
        if (leader.filter(longer::isHopelessBeside).isPresent()) {
            throw new Hopeless();
        }
    }
}
