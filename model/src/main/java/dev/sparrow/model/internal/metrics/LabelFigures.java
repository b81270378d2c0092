package dev.sparrow.model.internal.metrics;

import dev.sparrow.config.internal.Wording;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/** The figures of all labels, as the JSON of a result has them: the first label's at the top, and then each one's by its name. */
public record LabelFigures(
        OptionalDouble auc,
        OptionalDouble logLoss,
        OptionalDouble rmse,
        OptionalDouble mae,
        Map<String, Figures> labels) {
    /** Both lists are in the order of the labels. */
    public static LabelFigures of(List<String> names, List<Figures> figures) {
        Map<String, Figures> labels = new LinkedHashMap<>();
        names.forEach(name -> labels.put(name, figures.get(labels.size())));
        Figures first = figures.getFirst();
        return new LabelFigures(
                first.auc(), first.logLoss(), first.rmse(), first.mae(), Collections.unmodifiableMap(labels));
    }

    /** As a part of a sentence. */
    public String describe() {
        return labels.entrySet().stream()
                .map(label -> label.getValue().describe()
                        + (labels.size() == 1 ? "" : " for " + Wording.quote(label.getKey())))
                .collect(Collectors.joining("; "));
    }
}
