package dev.sparrow.cli.internal;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.pipeline.StateView;
import dev.sparrow.model.internal.published.Exports;
import dev.sparrow.model.internal.published.PublishedFolder;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.schema.IdCount;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import dev.sparrow.model.internal.schema.SchemaSettings;
import dev.sparrow.model.internal.schema.SchemaText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "inspect",
        description =
                "Describe a model, an export, a published folder, or the latest checkpoint of a run, and verify its checksums.")
final class InspectCommand implements Runnable {
    private record Result(
            String kind,
            long step,
            String weightsDigest,
            long bytes,
            int bits,
            Optional<String> parentDigest,
            List<String> inputs,
            List<Table> tables,
            @JsonUnwrapped Optional<Publication> publication) {}

    /** What only a published folder has. */
    private record Publication(
            String publishedAt, int deltas, long heldBackVersions, Optional<String> heldBackReason) {}

    private record Table(
            String name,
            Optional<Long> rows,
            int dim,
            Precision precision,
            IdMapping idMapping,
            Optional<Long> ids,
            Optional<Double> sharedRowsFraction,
            Optional<Optimizer> optimizer,
            List<String> optimizerState,
            long writtenRows) {}

    private record SchemaResult(String settings) {}

    /** The kind is model, checkpoint, export or published. */
    private record Contents(
            String kind,
            ModelSpec model,
            long step,
            String digest,
            long bytes,
            int bits,
            IntToLongFunction writtenRows,
            Optional<Progress> origin,
            Optional<Publication> publication) {
        Optional<String> parent() {
            return origin.flatMap(Progress::parent).map(Progress.Parent::digest);
        }

        /** Empty if the model does not know. */
        Optional<IdCount> ids(int table) {
            TableSpec spec = model.tables().get(table);
            return Optional.ofNullable(model.schema().idCounts().get(spec.name()))
                    .map(count -> count.given(spec, writtenRows.applyAsLong(table)));
        }

        List<Progress.Input> inputs() {
            return origin.stream().flatMap(run -> run.inputs().stream()).toList();
        }
    }

    @Parameters(paramLabel = "MODEL", description = "The folder that train wrote, an export, or a published folder.")
    Path model;

    @Option(names = "--schema", description = "Print only the schema, as settings for --config.")
    boolean schemaOnly;

    @Mixin
    Output output;

    @Override
    public void run() {
        if (Exports.isAt(model)) {
            try (var export = Exports.open(model)) {
                Optional<Publication> publication = PublishedFolder.read(model)
                        .map(manifest -> new Publication(
                                manifest.publishedAt().toString(),
                                export.layers().size() - 1,
                                manifest.heldBackVersions(),
                                manifest.heldBackReason()));
                print(new Contents(
                        publication.isPresent() ? "published" : "export",
                        export.model(),
                        export.step(),
                        export.digest(),
                        export.size(),
                        export.bits(),
                        export::writtenRows,
                        Optional.empty(),
                        publication));
            }
            return;
        }
        try (var saved = SavedModel.openLatest(model)) {
            saved.verify();
            Manifest manifest = saved.manifest();
            String kind = manifest.ending().isPresent() ? "model" : "checkpoint";
            print(new Contents(
                    kind,
                    manifest.model(),
                    manifest.step(),
                    saved.digest(),
                    manifest.bytes(),
                    widestBits(manifest.model()),
                    saved::writtenRows,
                    Optional.of(manifest.progress()),
                    Optional.empty()));
        }
    }

    private void print(Contents contents) {
        if (schemaOnly) {
            String settings = SchemaSettings.render(contents.model());
            output.result(new SchemaResult(settings), settings.lines().toList());
        } else {
            output.result(result(contents), text(contents));
        }
    }

    private static Result result(Contents contents) {
        List<Table> tables = new ArrayList<>();
        for (TableSpec table : contents.model().tables()) {
            Optional<IdCount> ids = contents.ids(tables.size());
            tables.add(new Table(
                    table.name(),
                    table.isExact() ? Optional.empty() : Optional.of(table.rows()),
                    table.dim(),
                    table.precision(),
                    table.ids(),
                    ids.map(IdCount::ids),
                    ids.map(count -> count.sharedFraction(table)),
                    contents.origin().isEmpty() ? Optional.empty() : Optional.of(table.optimizer()),
                    stateNames(table),
                    contents.writtenRows().applyAsLong(tables.size())));
        }
        return new Result(
                contents.kind(),
                contents.step(),
                contents.digest(),
                contents.bytes(),
                contents.bits(),
                contents.parent(),
                contents.inputs().stream().map(Progress.Input::name).toList(),
                tables,
                contents.publication());
    }

    private static List<String> text(Contents contents) {
        ModelSpec spec = contents.model();
        List<String> lines = new ArrayList<>();
        lines.add(Output.field("kind", contents.kind() + ", " + contents.bits() + " bits"));
        lines.add(Output.field("step", Wording.count(contents.step())));
        lines.add(Output.field("digest", contents.digest()));
        contents.parent().ifPresent(digest -> lines.add(Output.field("parent", digest)));
        contents.inputs()
                .forEach(file -> lines.add(
                        Output.field(file.validation() ? "validation" : "input", Wording.printable(file.name()))));
        lines.add(Output.field("size", Wording.bytes((double) contents.bytes()) + ", all checksums match"));
        contents.publication().ifPresent(publication -> {
            lines.add(Output.field("published", publication.publishedAt()));
            lines.add(Output.field("deltas", Wording.count(publication.deltas())));
            lines.add(Output.field(
                    "held back",
                    Wording.count(publication.heldBackVersions())
                            + publication
                                    .heldBackReason()
                                    .map(reason -> ". " + Wording.printable(reason))
                                    .orElse("")));
        });
        if (spec.hasNetwork()) {
            lines.add(Output.field(
                    "dense",
                    spec.dense().describeLayers() + ", "
                            + Wording.count(spec.weights().count()) + " weights"));
            spec.ensemble().ifPresent(ensemble -> lines.add(Output.field("ensemble", ensemble.describe())));
            lines.add("columns");
            // The ids are told with the tables.
            lines.addAll(SchemaText.describe(
                    spec.with(new Schema(spec.schema().targets(), spec.schema().columns()))));
        }
        lines.add("tables");
        for (int i = 0; i < spec.tables().size(); i++) {
            TableSpec table = spec.tables().get(i);
            long written = contents.writtenRows().applyAsLong(i);
            String state = stateNames(table).isEmpty()
                    ? ""
                    : ", with " + Wording.spelling(table.optimizer()) + " state "
                            + String.join(" and ", stateNames(table));
            lines.add(Wording.printable(Wording.format(
                    "  %s: %s written%s%s%s",
                    table.name(),
                    table.isExact()
                            ? Wording.count(written, "exact row")
                            : Wording.count(written) + " of " + Wording.count(table.rows(), "row"),
                    table.precision().isHalf() ? ", trained in " + Wording.spelling(table.precision()) : "",
                    state,
                    contents.ids(i).map(count -> "; " + count.describe(table)).orElse(""))));
        }
        return lines;
    }

    private static List<String> stateNames(TableSpec table) {
        return StateView.of(TableSlice.whole(table, 0)).stream()
                .map(StateView::name)
                .toList();
    }

    private static int widestBits(ModelSpec model) {
        return Byte.SIZE
                * model.tables().stream()
                        .mapToInt(table -> table.precision().bytes())
                        .max()
                        .orElse(Float.BYTES);
    }
}
