package dev.sparrow.serve.internal;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Column;
import java.util.List;
import java.util.Optional;

/**
 * What {@code GET /v1/models/NAME} tells. Before the first version, it has only a name.
 *
 * @param verb {@code predict} or {@code recommend}
 */
record ModelStatus(
        String name,
        boolean ready,
        Optional<String> modelVersion,
        Optional<Long> step,
        Optional<String> verb,
        List<Input> columns,
        List<String> labels) {
    /** A column that a row has to have. */
    record Input(String name, String kind) {
        static Input of(Column column) {
            return new Input(
                    column.name(),
                    switch (column) {
                        case Column.Category category -> category.isList() ? "list" : "category";
                        case Column.Time _ -> "time";
                        case Column.Vector _ -> "vector";
                        default -> "number";
                    });
        }
    }

    static ModelStatus of(String name, boolean ready, Optional<ServedModel> model) {
        return new ModelStatus(
                name,
                ready,
                model.map(served -> served.export().digest()),
                model.map(served -> served.export().step()),
                model.map(served -> Wording.spelling(served.route())),
                model.map(ServedModel::columns).orElse(List.of()),
                model.map(ServedModel::labels).orElse(List.of()));
    }
}
