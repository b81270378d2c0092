package dev.sparrow.runtime.internal.train;

import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.metrics.RankingFigures;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.SchemaText;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.runtime.internal.assignment.Assignment;
import java.util.ArrayList;
import java.util.List;

/** What a run tells its user on the way. */
final class RunNotes {
    private RunNotes() {}

    static List<String> of(ModelSpec model) {
        List<String> notes = new ArrayList<>(List.of("The columns are read like this:"));
        notes.addAll(SchemaText.describe(model));
        if (model.retrieval().isPresent()) {
            return notes;
        }
        notes.add(
                "To change a column: --set data.features.COLUMN.kind=category, number, time, date, vector or ignore.");
        notes.add("To size a category's table: --set tables.COLUMN.rows=N. "
                + (model.schema().targets().isOneBinary()
                        ? "To turn the label round: --set data.positive=VALUE."
                        : "To change a label: --set data.labels.COLUMN.kind, .positive, .given, .weight or .loss."));
        return notes;
    }

    static List<String> starting(Assignment first, long rowsInAll) {
        List<String> notes = new ArrayList<>();
        if (first.task() == Assignment.Task.EVALUATE) {
            notes.add("This run has already finished, so nothing is trained.");
            return notes;
        }
        boolean stopsEarly = first.validates() && first.settings().train().stopsEarly();
        if (first.manifest().isPresent()) {
            notes.add("Resuming after step " + Wording.count(first.stepsDone())
                    + (stopsEarly ? "." : " of " + Wording.count(first.leastSteps()) + "."));
        }
        first.progress()
                .parent()
                .ifPresent(parent ->
                        notes.add("The run goes on from step " + Wording.count(parent.step()) + " of the model "
                                + parent.digest() + ", with its schema, and with its settings where none are given."));
        double rate = first.settings().data().files().negativeSampleRate();
        if (rate < 1) {
            notes.add("The training files are taken to have kept " + rate
                    + " of their negatives, as data.negative-sample-rate says.");
        }
        double factor =
                first.settings().train().schedule().over(first.leastSteps()).factor(first.stepsDone() + 1);
        if (first.progress().parent().isPresent() && factor < 1) {
            notes.add(Wording.format(
                    "The schedule goes on too, so the learning rates stand at %.3g of their settings.", factor));
        }
        int epochs = first.settings().train().epochs();
        notes.add("Training on "
                + Wording.count(first.rows(), first.model().retrieval().isPresent() ? "event" : "row") + " "
                + (stopsEarly ? "until the model stops improving" : "for " + Wording.count(epochs, "epoch"))
                + (first.rows() < rowsInAll
                        ? ", with " + Wording.count(rowsInAll - first.rows()) + " more set aside to judge it."
                        : "."));
        return notes;
    }

    /** One device with all in memory needs no word. */
    static List<String> of(Plan plan) {
        List<String> notes = new ArrayList<>();
        long onSsd = plan.tables().stream()
                // An exact table uses the SSD only once its ids outgrow the memory.
                .filter(table -> !table.table().isExact())
                .filter(table -> table.shards().stream().anyMatch(shard -> shard.storage() == Storage.SSD))
                .count();
        if (onSsd > 0 || plan.devices().size() > 1) {
            notes.add("The plan uses " + Wording.count(plan.devices().size(), "device") + ", and keeps " + onSsd
                    + " of " + Wording.count(plan.tables().size(), "table")
                    + " on SSD. To see where and why, run sparrow plan with the same files and settings.");
        }
        return notes;
    }

    static String ranked(double epochs, RankingFigures figures, boolean best) {
        return Wording.format("After %.2f epochs, the validation events have ", epochs)
                + figures.describe()
                + (best ? ": the best so far." : ".");
    }

    static String validated(double epochs, Evaluation metrics, boolean best) {
        return Wording.format("After %.2f epochs, the validation rows have ", epochs)
                + metrics.figures().describe()
                + (best ? ": the best so far." : ".");
    }
}
