package dev.sparrow.cli.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.sparse.PackedRows;
import dev.sparrow.model.internal.export.ExportWriter;
import dev.sparrow.model.internal.safetensors.SafetensorsExport;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.runtime.internal.process.JvmOptions;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Write a small model for scoring, or tensors that PyTorch loads.")
final class ExportCommand implements Runnable {
    private record Result(String path, long bytes) {}

    @Parameters(paramLabel = "MODEL", description = "The folder that train wrote.")
    Path model;

    @Option(names = "--out", paramLabel = "FILE", required = true, description = "The file to write.")
    Path out;

    @Option(
            names = "--bits",
            paramLabel = "N",
            description = "The bits of each value in a table: 32 (the default), 16, 8, 4 or 2.")
    int bits = 32;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "sparrow: only the written rows, for Scorer, eval and predict. safetensors: every row. The default is sparrow, unless FILE ends in .safetensors.")
    @Nullable
    String format;

    @Option(
            names = "--optimizer-state",
            description = "With safetensors, add the tables' optimizer state, which train --init takes back.")
    boolean optimizerState;

    @Mixin
    Output output;

    @Override
    public void run() {
        boolean tensors = wantsTensors();
        if (!PackedRows.WIDTHS.contains(bits)) {
            throw new BadInputException("--bits is " + bits + ", but must be 32, 16, 8, 4 or 2.");
        }
        if (optimizerState && !tensors) {
            throw new BadInputException("--optimizer-state needs --format safetensors.");
        }
        JvmOptions.require();
        ModelFolder.requireOutside(out);
        try (var saved = SavedModel.open(model)) {

            saved.manifest().caveat().ifPresent(output.err()::println);
            if (tensors && saved.manifest().model().ensemble().isPresent()) {
                output.err()
                        .println(
                                "This model is an ensemble. The tensors are its network, and its crosses and trees are in the metadata, which only Sparrow reads."
                                        + " For a model that PyTorch can score, train with --set model.kind=dlrm.");
            }
            long bytes = tensors
                    ? SafetensorsExport.write(
                            saved, new SafetensorsExport.Options(bits, optimizerState), out, this::announce)
                    : ExportWriter.write(saved, bits, out);
            output.result(
                    new Result(out.toString(), bytes),
                    List.of("Wrote " + Wording.bytes((double) bytes) + " to " + out + ", in the format "
                            + (tensors ? "safetensors." : "sparrow.")));
        }
    }

    private boolean wantsTensors() {
        if (format != null && !List.of("sparrow", "safetensors").contains(format)) {
            throw new BadInputException(
                    "--format is " + Wording.quote(format) + ", but must be sparrow or safetensors.");
        }
        return format == null ? out.toString().endsWith(".safetensors") : format.equals("safetensors");
    }

    private void announce(long bytes) {
        output.err()
                .println("Safetensors have every row, written or not, so this one takes "
                        + Wording.bytes((double) bytes) + ".");
        output.err().flush();
    }
}
