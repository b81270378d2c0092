package dev.sparrow.cli.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.published.Exports;
import dev.sparrow.model.internal.published.PublishedFolder;
import dev.sparrow.model.internal.retrieval.RetrievalModel;
import dev.sparrow.model.internal.safetensors.SafetensorsExport;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.runtime.internal.evaluate.VectorExport;
import dev.sparrow.runtime.internal.process.JvmOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToLongBiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Write a small model for scoring, or tensors that PyTorch loads.")
final class ExportCommand implements Runnable {
    private record Result(String path, long bytes) {}

    private enum Format {
        SPARROW,
        SAFETENSORS,
        ITEM_VECTORS,
        USER_VECTORS
    }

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
                    "sparrow: only the written rows, for Scorer, Recommender and the commands. safetensors: every row. item-vectors, user-vectors: Parquet, of a model from events. The default is sparrow, unless FILE ends in .safetensors.")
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
        Format chosen = format();
        Exports.requireWidth("--bits", bits);
        if (optimizerState && chosen != Format.SAFETENSORS) {
            throw new BadInputException("--optimizer-state needs --format safetensors.");
        }
        JvmOptions.require();
        Exports.requireOutsideModels(out);
        if (PublishedFolder.isAt(model)) {
            throw new BadInputException(
                    model
                            + " is a published folder, which goes wherever an export does. To export, give the folder that train wrote with --out.");
        }
        try (var saved = SavedModel.open(model)) {
            saved.manifest().caveat().ifPresent(this::note);
            long bytes = switch (chosen) {
                case SPARROW -> Exports.write(saved, model, bits, out, this::note);
                case SAFETENSORS -> writeTensors(saved);
                case ITEM_VECTORS -> writeVectors(saved, VectorExport::ofItems);
                case USER_VECTORS -> writeVectors(saved, VectorExport::ofUsers);
            };
            output.result(
                    new Result(out.toString(), bytes),
                    List.of("Wrote " + Wording.bytes((double) bytes) + " to " + out + ", in the format "
                            + Wording.spelling(chosen) + "."));
        }
    }

    private long writeTensors(SavedModel saved) {
        if (saved.manifest().model().ensemble().isPresent()) {
            note(
                    "This model is an ensemble. The tensors are its network, and its crosses and trees are in the metadata, which only Sparrow reads."
                            + " For a model that PyTorch can score, train with --set model.kind=dlrm.");
        }
        return SafetensorsExport.write(saved, new SafetensorsExport.Options(bits, optimizerState), out, this::announce);
    }

    private long writeVectors(SavedModel saved, ToLongBiFunction<RetrievalModel, Path> writer) {
        if (bits != Float.SIZE) {
            throw new BadInputException("Vectors are written as float32, so leave out --bits.");
        }
        try (var opened = RetrievalModel.of(saved, model)) {
            return writer.applyAsLong(opened, out);
        }
    }

    private Format format() {
        if (ExportFile.isNamedLikeALog(out)) {
            throw new BadInputException(out + " is named like a log, but an export is the model itself, in binary."
                    + " Name it like model.sparrow. For scores as CSV, run: sparrow predict MODEL FILE > scores.csv");
        }

        if (format == null && out.toString().endsWith(".parquet")) {
            throw new BadInputException(
                    "Say which vectors the Parquet file is for: --format item-vectors or user-vectors.");
        }
        if (format == null) {
            return out.toString().endsWith(".safetensors") ? Format.SAFETENSORS : Format.SPARROW;
        }
        return Stream.of(Format.values())
                .filter(each -> Wording.spelling(each).equals(format))
                .findFirst()
                .orElseThrow(
                        () -> new BadInputException(
                                "--format is " + Wording.quote(String.valueOf(format))
                                        + ", but must be sparrow or safetensors, or for a model from events item-vectors or user-vectors."));
    }

    private void note(String line) {
        output.err().println(line);
        output.err().flush();
    }

    private void announce(long bytes) {
        note("Safetensors have every row, written or not, so this one takes " + Wording.bytes((double) bytes) + ".");
    }
}
