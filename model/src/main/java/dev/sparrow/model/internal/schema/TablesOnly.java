package dev.sparrow.model.internal.schema;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.TableSpec;
import java.nio.file.Path;
import java.util.List;

/** The description of an embedded runtime's tables. It has no column and no label, and its dense model is the caller's. */
public final class TablesOnly {
    private TablesOnly() {}

    public static ModelSpec of(List<TableSpec> tables, ModelSettings unused, long seed) {
        return new ModelSpec(
                new Schema(new Label("", "", ""), List.of()),
                tables,
                tables.getFirst().dim(),
                unused,
                seed);
    }

    public static boolean is(ModelSpec model) {
        return model.schema().columns().isEmpty();
    }

    public static void refuse(ModelSpec model, Path place) {
        if (is(model)) {
            throw new BadInputException(
                    place
                            + " is from an EmbeddingRuntime. It holds tables, and no model that Sparrow could train or score with.");
        }
    }
}
