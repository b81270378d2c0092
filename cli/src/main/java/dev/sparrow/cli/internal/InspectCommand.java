package dev.sparrow.cli.internal;

import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.dense.DlrmShape;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.SchemaText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "inspect", description = "Describe a saved model, and verify its checksums.")
final class InspectCommand implements Runnable {
    @Parameters(paramLabel = "MODEL", description = "The folder that train wrote.")
    Path model;

    @Mixin
    Output output;

    @Override
    public void run() {
        try (var saved = SavedModel.open(model)) {
            saved.verify();
            output.result(Json.render(json(saved.manifest())), text(saved.manifest()));
        }
    }

    private static Map<String, @Nullable Object> json(Manifest manifest) {
        List<Map<String, @Nullable Object>> tables = new ArrayList<>();
        for (TableSpec table : manifest.model().tables()) {
            tables.add(Json.object(
                    "name", table.name(),
                    "rows", table.rows(),
                    "dim", table.dim(),
                    "ids", Wording.spelling(table.ids()),
                    "optimizer", Wording.spelling(table.optimizer()),
                    "written_rows", manifest.writtenRows().get(tables.size())));
        }
        return Json.object(
                "step",
                manifest.step(),
                "weights_digest",
                manifest.digest(),
                "bytes",
                manifest.segment().bytes(),
                "tables",
                tables);
    }

    private static List<String> text(Manifest manifest) {
        ModelSpec spec = manifest.model();
        List<String> lines = new ArrayList<>();
        lines.add(Output.field("step", Wording.count(manifest.step())));
        lines.add(Output.field("digest", manifest.digest()));
        lines.add(Output.field("size", Wording.bytes((double) manifest.segment().bytes()) + ", all checksums match"));
        lines.add(Output.field(
                "dense",
                "DLRM with bottom " + spec.dense().bottom() + " and top "
                        + spec.dense().top() + ", "
                        + Wording.count(DlrmShape.of(spec).weightCount()) + " weights"));
        lines.add("columns");
        lines.addAll(SchemaText.describe(spec));
        lines.add("tables");
        for (int i = 0; i < spec.tables().size(); i++) {
            TableSpec table = spec.tables().get(i);
            long written = manifest.writtenRows().get(i);
            lines.add(Wording.format(
                    "  %s: %,d of %,d rows written, %s with %s state",
                    Wording.printable(table.name()),
                    written,
                    table.rows(),
                    Wording.bytes((double) written * table.recordBytes()),
                    Wording.spelling(table.optimizer())));
        }
        return lines;
    }
}
