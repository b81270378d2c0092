package dev.sparrow.runtime.internal.tune;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sparrow.runtime.TrainingResult;
import java.util.List;

/** That of the saved model's run, with the trials that led to it. */
public record TuningResult(@JsonUnwrapped TrainingResult model, int bestTrial, List<Trial> trials) {
    public Trial best() {
        return trials.get(bestTrial - 1);
    }
}
