package dev.sparrow.model.internal.published;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.LossKind;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.Head;
import dev.sparrow.device.internal.kernel.FrozenKernels;
import dev.sparrow.device.internal.kernel.LossSum;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.ExportScorer;
import dev.sparrow.model.internal.metrics.Scores;
import dev.sparrow.model.internal.metrics.WeightedMean;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Targets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Judges a new version against the served one, by how their losses differ row by row on recent events. The new one has learnt those,
 * so a drift of the traffic speaks for it. But so does knowing them by heart, however bad it is on others. So what training scored
 * them before it learnt them has to pass too, on those that the served version has not learnt either.
 */
final class QualityGate {
    /** The share of the served version's loss by which a label may be worse. */
    private static final double MARGIN = 0.1;

    /** By how many standard errors it has to pass the margin. */
    private static final double SURE = 3;

    /** A row's difference counts up to this. A few enormous ones would otherwise widen the error as much as they move the mean. */
    private static final double MOST_DIFFERENCE = 10;

    /** With fewer, a standard error means little. */
    private static final int FEWEST_ROWS = 30;

    /** One label's losses. */
    private static final class Losses {
        final WeightedMean served = new WeightedMean();
        final WeightedMean offered = new WeightedMean();
        final WeightedMean difference = new WeightedMean();
        int rows;

        double margin() {
            return MARGIN * served.mean();
        }
    }

    private final List<LearntBatch> recent;
    private final double samplingOffset;

    /** The rows are those of training, which had kept this share of the negatives. */
    QualityGate(List<LearntBatch> recent, double negativeSampleRate) {
        this.recent = recent;
        samplingOffset = StrictMath.log(negativeSampleRate);
    }

    /**
     * Why the offered version must not be served, if so. That of a suspect run has to be shown to be no worse, or else
     * a restart, after which there are few rows, would let it through.
     */
    Optional<String> objection(ExportFile offered, Optional<ExportFile> served, boolean isSuspect) {
        if (offered.model().retrieval().isPresent()) {
            return Optional.empty();
        }
        Targets targets = offered.model().schema().targets();
        float[][] after = outputsOf(offered);
        Optional<float[][]> before = served.filter(other -> encodeAlike(other.model(), offered.model()))
                .map(this::outputsOf);
        var scores = new Scores(targets);
        for (int row = 0; row < after.length; row++) {
            // A row that the served version cannot score either is the row's fault.
            if (!scores.areFinite(after[row]) && (before.isEmpty() || scores.areFinite(before.get()[row]))) {
                return Optional.of("it gives a recent event a score that is not finite");
            }
        }
        if (before.isEmpty()) {
            return Optional.empty();
        }
        List<Losses> learnt = compare(targets, before.get(), after, Long.MIN_VALUE);
        if (isSuspect && learnt.stream().allMatch(losses -> losses.rows < FEWEST_ROWS)) {
            return Optional.of(
                    "an earlier version was worse, and too few events have come to show that this one is not");
        }
        return judge(targets, learnt, isSuspect, "recent events")
                .or(() -> judge(
                        targets,
                        compare(
                                targets,
                                before.get(),
                                priorOutputs(),
                                served.orElseThrow().step()),
                        isSuspect,
                        "recent events, before they were learnt,"));
    }

    /** On the scale of an export's. */
    private float[][] priorOutputs() {
        return recent.stream()
                .flatMap(batch -> batch.priorOutputs().stream())
                .map(prior -> {
                    float[] outputs = prior.clone();
                    outputs[0] = (float) (outputs[0] + samplingOffset);
                    return outputs;
                })
                .toArray(float[][]::new);
    }

    private static Optional<String> judge(Targets targets, List<Losses> byLabel, boolean isSuspect, String events) {
        for (int label = 0; label < byLabel.size(); label++) {
            Losses losses = byLabel.get(label);
            // A suspect has no benefit of the doubt.
            double doubt = isSuspect ? 0 : SURE * losses.difference.standardError();
            if (losses.rows >= FEWEST_ROWS && losses.difference.mean() - doubt > losses.margin()) {
                return Optional.of(Wording.format(
                        "on %,d %s its loss for %s is %.4g, and that of the served version is %.4g",
                        losses.rows,
                        events,
                        Wording.quote(targets.names().get(label)),
                        losses.offered.mean(),
                        losses.served.mean()));
            }
        }
        return Optional.empty();
    }

    /** On the rows of the steps after {@code lastLeftOut}. */
    private List<Losses> compare(Targets targets, float[][] before, float[][] after, long lastLeftOut) {
        List<Head> heads = targets.heads();
        List<Losses> byLabel = Stream.generate(Losses::new).limit(heads.size()).toList();
        int next = 0;
        for (LearntBatch batch : recent) {
            EncodedRows rows = batch.rows();
            for (int row = 0; row < rows.size(); row++, next++) {
                for (int label = 0; label < heads.size() && batch.step() > lastLeftOut; label++) {
                    Head head = heads.get(label);
                    double weight = rows.labelWeight(row, label);
                    double offset = label == 0 ? samplingOffset : 0;
                    double served = lossOf(head, before[next][label] - offset, rows.label(row, label));
                    double offered = lossOf(head, after[next][label] - offset, rows.label(row, label));
                    boolean trains = head.given() == Head.ALWAYS || rows.label(row, head.given()) != 0;
                    if (trains && weight > 0 && Double.isFinite(offered - served)) {
                        Losses losses = byLabel.get(label);
                        losses.rows++;
                        losses.served.add(served, weight);
                        losses.offered.add(offered, weight);
                        losses.difference.add(Math.clamp(offered - served, -MOST_DIFFERENCE, MOST_DIFFERENCE), weight);
                    }
                }
            }
        }
        return byLabel;
    }

    /** That of training, less the least that it can be. A Poisson loss is otherwise no measure of a margin. */
    private static double lossOf(Head head, double output, double label) {
        var loss = new LossSum();
        loss.add(head, output, label, 1);
        if (head.loss() == LossKind.POISSON && label > 0) {
            loss.add(head, StrictMath.log(label / head.scale()), label, -1);
        }
        return loss.take();
    }

    private float[][] outputsOf(ExportFile version) {
        List<float[]> outputs = new ArrayList<>();
        if (!recent.isEmpty()) {
            try (var kernels = new FrozenKernels();
                    var scorer = new ExportScorer(version, kernels)) {
                recent.forEach(batch -> scorer.score(batch.rows(), (_, found) -> outputs.add(found.clone())));
            }
        }
        return outputs.toArray(float[][]::new);
    }

    /** Whether a row that was encoded for one model means the same to the other. */
    private static boolean encodeAlike(ModelSpec one, ModelSpec other) {
        return one.schema().targets().equals(other.schema().targets())
                && columnsOf(one).equals(columnsOf(other))
                && one.ensemble().equals(other.ensemble())
                && idsOf(one).equals(idsOf(other));
    }

    /** Pooling comes after the lookup. */
    private static List<Column> columnsOf(ModelSpec model) {
        return model.withMeans(new BitSet()).schema().columns();
    }

    /** The ids of an identity table are its row numbers, and all others are hashes. */
    private static List<Long> idsOf(ModelSpec model) {
        return model.features().stream()
                .map(feature -> model.tables().get(feature.table()))
                .map(table -> table.ids() == IdMapping.IDENTITY ? table.rows() : 0)
                .toList();
    }
}
