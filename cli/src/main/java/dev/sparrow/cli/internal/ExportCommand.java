package dev.sparrow.cli.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.safetensors.SafetensorsExport;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.SavedModel;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Write a model's weights as tensors that PyTorch loads.")
final class ExportCommand implements Runnable {
    @Parameters(paramLabel = "MODEL", description = "The folder that train wrote.")
    Path model;

    @Option(names = "--out", paramLabel = "FILE", required = true, description = "The file to write.")
    Path out;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            required = true,
            description = "safetensors: dense float32 tensors.")
    String format;

    @Mixin
    Output output;

    @Override
    public void run() {
        if (!format.equals("safetensors")) {
            throw new BadInputException("--format is " + Wording.quote(format) + ", but must be safetensors.");
        }
        ModelFolder.requireOutside(out);
        try (var saved = SavedModel.open(model)) {
            long bytes = SafetensorsExport.write(saved, out);
            output.result(
                    Json.render(Json.object("path", out.toString(), "bytes", bytes)),
                    List.of("Wrote " + Wording.bytes((double) bytes) + " to " + out + "."));
        }
    }
}
