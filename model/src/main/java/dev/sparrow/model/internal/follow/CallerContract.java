package dev.sparrow.model.internal.follow;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Names;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.InputColumns;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What the callers of a model count on: the columns that they send, and the labels that they get. A later version has to keep to it. */
record CallerContract(boolean recommends, List<String> columns, List<String> labels) {
    static CallerContract of(ModelSpec model) {
        return model.retrieval().isPresent()
                ? new CallerContract(true, List.of(), List.of())
                : new CallerContract(
                        false,
                        new InputColumns(model).names(),
                        model.schema().targets().names());
    }

    /** It may read fewer columns, since others are ignored. */
    void requireKeptBy(ModelSpec model, Path path) {
        CallerContract next = of(model);
        if (next.recommends != recommends || !next.labels.equals(labels)) {
            throw refusal(path, next.job() + ", but the first version " + job());
        }
        Set<String> known = columns.stream().map(Names::fold).collect(Collectors.toSet());
        List<String> added = next.columns.stream()
                .filter(name -> !known.contains(Names.fold(name)))
                .toList();
        if (!added.isEmpty()) {
            throw refusal(path, "reads columns that the first version did not: " + Wording.some(added));
        }
    }

    private String job() {
        return recommends ? "recommends items" : "predicts " + Wording.some(labels);
    }

    private static BadInputException refusal(Path path, String change) {
        return new BadInputException("The new version of " + path + " " + change
                + ". Once the callers are ready for that, restart to take it.");
    }
}
