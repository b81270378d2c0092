package dev.sparrow.runtime.internal.report;

import static dev.sparrow.runtime.internal.report.Cards.beside;
import static dev.sparrow.runtime.internal.report.Cards.card;
import static dev.sparrow.runtime.internal.report.Cards.divider;
import static dev.sparrow.runtime.internal.report.Cards.figure;
import static dev.sparrow.runtime.internal.report.Cards.note;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.Targets;
import dev.sparrow.runtime.TrainingResult;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The part of the page that says how the model learnt. */
final class TrainingCards {
    private TrainingCards() {}

    static List<Element> of(RunReport report) {
        TrainingResult result = report.result();
        List<Element> parts = new ArrayList<>(List.of(
                divider("Training"),
                Element.of("dl")
                        .add(
                                figure("examples", Wording.count(result.examples())),
                                figure("steps", Wording.count(result.steps())),
                                figure("examples a second", Wording.format("%,.0f", result.examplesPerSecond())),
                                figure("seconds", Wording.format("%,.1f", result.seconds())))));
        if (report.judged().isEmpty()) {
            parts.addAll(beside(Stream.concat(
                            card("Sampled softmax loss", Curves.trainingLoss(report)).stream(),
                            card("Recall", Curves.recall(report)).stream())
                    .toList()));
            return parts;
        }
        if (!report.history().stretches().isEmpty()) {
            Targets targets = report.evaluation().targets();
            List<Element> charts =
                    new ArrayList<>(card(targets.isOneBinary() ? "Log loss" : "Loss", Curves.loss(report)));
            if (targets.labels().getFirst() instanceof Label.Binary first) {
                charts.addAll(card(
                        targets.isOneBinary() ? "AUC" : "AUC of " + Wording.quote(first.column()), Curves.auc(report)));
            }
            parts.addAll(beside(charts));
        }
        parts.add(note(aboutCurves(report)));
        return parts;
    }

    private static String aboutCurves(RunReport report) {
        List<History.Stretch> stretches = report.history().stretches();
        if (stretches.isEmpty()) {
            return "This start of the run trained no steps, so it has no curves.";
        }
        long stepsBefore = stretches.getFirst().firstStep() - 1;
        return "Each training batch is scored before it is learnt. The test rows are those of the test files, or else the held-out ones."
                + (stretches.getLast().lastStep() > report.result().totalSteps()
                        ? " The best model, of step "
                                + Wording.count(report.result().totalSteps()) + ", was kept."
                        : "")
                + (stepsBefore > 0
                        ? " The curves begin after step " + Wording.count(stepsBefore) + ", which the run went on from."
                        : "");
    }
}
