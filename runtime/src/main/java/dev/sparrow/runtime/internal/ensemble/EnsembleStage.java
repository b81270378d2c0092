package dev.sparrow.runtime.internal.ensemble;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.Head;
import dev.sparrow.model.internal.additive.AdditiveModel;
import dev.sparrow.model.internal.ensemble.EnsembleFit;
import dev.sparrow.model.internal.linear.Examples;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.schema.Ensemble;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.assignment.ExampleSample;
import dev.sparrow.runtime.internal.assignment.RunDatasets;
import dev.sparrow.runtime.internal.checkpoint.ParentModel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;

/** The stage between the training of a network and the final save. It runs in the process that leads the run. The members that it fits
 * know nothing of the network, so a search blends them with one network after another. For one thread.
 */
public final class EnsembleStage implements AutoCloseable {
    /**
     * What the stage ends with.
     *
     * @param ensemble empty if the network is better alone
     * @param validation of the blend, before it has learnt from these rows
     */
    public record Result(Optional<Ensemble> ensemble, Evaluation validation, List<String> notes) {}

    /** The members in their shares with one checkpoint. It holds until the next blend. */
    public final class Blended {
        private final Path network;
        private final double networkShift;
        private final double[] shares;

        private Blended(Path network) {
            this.network = network;
            float[] logits = CheckpointLogits.of(network, examples, -shift);
            networkShift = fit.shiftFor(logits);
            shares = fit.blendWith(logits, networkShift);
        }

        /** Also hands over the output and the targets of each validation row. */
        public Evaluation validate(BiConsumer<float[], float[]> onRow) {
            return evaluate(row -> fit.logit(shares, row), onRow);
        }

        public Result result() {
            Evaluation validation = validate((_, _) -> {});
            String losses = lossesOf(validation);
            // A sampled log is calibrated on its validation rows, which must stay new to it.
            if (!isRefitted && assignment.progress().validation() > 0 && sampleRate == 1) {
                fit.refit();
                isRefitted = true;
            }
            Optional<Ensemble> ensemble = ensembleOf(network, shares, networkShift);
            return new Result(ensemble, validation, List.of(losses, describe(ensemble)));
        }
    }

    private final Assignment assignment;
    private final Optional<Ensemble> inherited;
    private final Examples examples;
    private final double shift;
    private final double sampleRate;
    private final EnsembleFit fit;
    private boolean isRefitted;

    /** The assignment's manifest is the checkpoint of the network to keep. */
    public static Result run(
            Assignment assignment, RunDatasets datasets, Optional<ParentModel> parent, Runnable stopIfWanted) {
        try (var stage = new EnsembleStage(assignment, datasets, parent, stopIfWanted)) {
            return stage.resultWith(assignment.manifest().orElseThrow());
        }
    }

    /** Fits the members. */
    public EnsembleStage(
            Assignment assignment, RunDatasets datasets, Optional<ParentModel> parent, Runnable stopIfWanted) {
        this.assignment = assignment;
        inherited = parent.flatMap(earlier -> earlier.manifest().model().ensemble());
        var sample = new ExampleSample(assignment, stopIfWanted);
        examples = sample.read(datasets, ExampleSample.MOST_INPUTS, assignment.validates());
        shift = sample.shift();
        sampleRate = assignment.settings().data().files().negativeSampleRate();

        AdditiveModel base = inherited
                .map(ensemble -> ensemble.additive()
                        .plus(ParentModel.biasShift(parent.orElseThrow().manifest(), assignment.settings()) - shift))
                .orElseGet(() -> AdditiveModel.constant(
                        (float) (assignment.logOdds() - shift),
                        examples.schema().numberCount()));
        fit = new EnsembleFit(examples, base, assignment.settings(), stopIfWanted);
    }

    /** There have to be validation rows. */
    public Blended blendWith(Path checkpoint) {
        return new Blended(checkpoint);
    }

    /** The trees that each forest was allowed. */
    public int mostTrees() {
        return fit.mostTrees();
    }

    /** Those that it holds in memory. */
    public int rows() {
        return examples.size();
    }

    @Override
    public void close() {
        fit.close();
    }

    private Result resultWith(Path checkpoint) {
        if (examples.training() < examples.size()) {
            return blendWith(checkpoint).result();
        }
        double network = inherited.map(Ensemble::networkShare).orElse(0f);
        Optional<Ensemble> ensemble = ensembleOf(checkpoint, new double[] {network, 1 - network, 0, 0}, 0);
        return new Result(ensemble, evaluate(_ -> 0, (_, _) -> {}), List.of(describe(ensemble)));
    }

    private Optional<Ensemble> ensembleOf(Path checkpoint, double[] shares, double networkShift) {
        float share = (float) EnsembleFit.Member.NETWORK.shareIn(shares);
        if (share == 1) {
            return Optional.empty();
        }
        double constant = share * networkShift - (1 - share) * CheckpointLogits.biasOf(checkpoint);
        return Optional.of(new Ensemble(share, (float) constant, fit.toModel(shares, shift)));
    }

    /** As whole logs would have it. */
    private Evaluation evaluate(IntToDoubleFunction logit, BiConsumer<float[], float[]> onRow) {
        Evaluation metrics = Evaluation.ofScores(examples.schema().targets());
        double negatives = assignment.progress().validation() > 0 ? 1 / sampleRate : 1;
        double offset = shift + StrictMath.log(sampleRate);
        float[] targets = new float[Head.TARGET_FLOATS];
        for (int row = examples.training(); row < examples.size(); row++) {
            examples.rows().copyTargets(row, targets);
            targets[1] *= (float) (examples.isPositive(row) ? 1 : negatives);
            float[] output = {(float) (logit.applyAsDouble(row) + offset)};
            metrics.add(output, targets);
            onRow.accept(output, targets);
        }
        return metrics;
    }

    private String lossesOf(Evaluation blend) {
        Stream<Double> members = Stream.of(EnsembleFit.Member.values())
                .map(fit::logitsOf)
                .map(logits -> evaluate(row -> logits[row], (_, _) -> {}).loss().orElse(0));
        return Wording.format(
                "On the validation rows, the log loss is %.4f for the network, %.4f for a regression with crosses, %.4f for that with trees,"
                        + " %.4f for trees, and %.4f for their blend.",
                Stream.concat(members, Stream.of(blend.loss().orElse(0))).toArray());
    }

    private static String describe(Optional<Ensemble> ensemble) {
        return "The model is " + ensemble.map(Ensemble::describe).orElse("the network alone") + ".";
    }
}
