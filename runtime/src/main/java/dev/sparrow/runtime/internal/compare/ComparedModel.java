package dev.sparrow.runtime.internal.compare;

import dev.sparrow.model.internal.published.Exports;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Targets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A folder or an export. Only a folder has a manifest. */
record ComparedModel(Path path, ModelSpec spec, Optional<Manifest> manifest) {
    static ComparedModel open(Path path) {
        if (Exports.isAt(path)) {
            try (var export = Exports.openModel(path)) {
                return new ComparedModel(path, export.model(), Optional.empty());
            }
        }
        try (var saved = SavedModel.open(path)) {
            saved.manifest().model().requireLabels(path);
            return new ComparedModel(path, saved.manifest().model(), Optional.of(saved.manifest()));
        }
    }

    Targets targets() {
        return spec.schema().targets();
    }

    /** Whether it has a label of that column that means the same. */
    boolean predicts(Label other) {
        return targets().labels().stream()
                .anyMatch(own -> own.column().equals(other.column())
                        && switch (own) {
                            case Label.Binary binary ->
                                other instanceof Label.Binary two && binary.isPositive(two.positive());
                            case Label.Numeric _ -> other instanceof Label.Numeric;
                        });
    }

    List<String> features() {
        return spec.schema().columns().stream()
                .filter(column -> !(column instanceof Column.Ignored))
                .map(Column::name)
                .distinct()
                .toList();
    }

    /** Those of its training and validation files, if they are known. */
    Optional<List<Long>> inputChecksums() {
        return manifest.map(known ->
                known.progress().inputs().stream().map(Progress.Input::checksum).toList());
    }
}
