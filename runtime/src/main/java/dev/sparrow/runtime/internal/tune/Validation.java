package dev.sparrow.runtime.internal.tune;

import dev.sparrow.model.internal.metrics.LabelFigures;
import dev.sparrow.model.internal.schema.Targets;
import dev.sparrow.runtime.internal.ensemble.EnsembleStage;

/** How a model did on the validation rows. */
record Validation(LabelFigures figures, RowLosses losses) {
    static Validation of(EnsembleStage.Blended blend, Targets targets) {
        var rows = new RowLosses.Builder(targets);
        LabelFigures figures = blend.validate(rows::add).figures();
        return new Validation(figures, rows.build());
    }

    /** With several labels, the first may give way to the others. */
    boolean ranksWorseThan(Validation other) {
        return figures.labels().size() == 1
                && figures.auc().orElse(0) < other.figures.auc().orElse(0);
    }
}
