package dev.sparrow.runtime.internal.tune;

import com.typesafe.config.ConfigRenderOptions;
import dev.sparrow.config.internal.CsvLine;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.metrics.Figures;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.Targets;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a search leaves for its user: the best settings, and the table of its trials. */
final class SearchFiles {
    private static final ConfigRenderOptions HOCON = ConfigRenderOptions.defaults()
            .setOriginComments(false)
            .setComments(false)
            .setJson(false);

    private record TableColumn(String name, Function<Trial, String> cell) {}

    private SearchFiles() {}

    static void writeBestSettings(Path folder, Overrides given, Trial best) {
        var text = new StringBuilder(
                "# Give this to sparrow train as --config, with the same files, for the same model.\n\n# What the search was given.\n");
        text.append(given.given().isEmpty() ? "" : given.given().root().render(HOCON));
        text.append("\n# What it chose, in trial ")
                .append(best.number())
                .append(best.settings().isEmpty() ? ": the defaults.\n" : ".\n");
        new TreeMap<>(best.settings())
                .forEach((key, value) ->
                        text.append(key).append(" = ").append(value).append('\n'));
        write(folder.resolve(ModelFolder.BEST_SETTINGS), text.toString());
    }

    static void writeTable(Path folder, Journal journal, Targets targets) {
        List<TableColumn> columns = new ArrayList<>(List.of(
                new TableColumn("trial", trial -> String.valueOf(trial.number())),
                new TableColumn(
                        "outcome", trial -> trial.equals(journal.best()) ? "best" : Wording.spelling(trial.outcome())),
                new TableColumn("seconds", trial -> Wording.format("%.2f", trial.seconds())),
                new TableColumn("loss", trial -> cell(trial.loss())),
                new TableColumn("gain", trial -> cell(trial.gain())),
                new TableColumn("standard_error", trial -> cell(trial.standardError()))));
        for (int at = 0; at < targets.labels().size(); at++) {
            String label = targets.names().get(at);
            String suffix = targets.labels().size() == 1 ? "" : "_" + label;
            columns.addAll(
                    targets.labels().get(at) instanceof Label.Numeric
                            ? List.of(
                                    metric("rmse" + suffix, label, Figures::rmse),
                                    metric("mae" + suffix, label, Figures::mae))
                            : List.of(
                                    metric("auc" + suffix, label, Figures::auc),
                                    metric("log_loss" + suffix, label, Figures::logLoss)));
        }
        journal.subject()
                .searched()
                .forEach(key -> columns.add(
                        new TableColumn(key, trial -> trial.settings().getOrDefault(key, ""))));
        write(
                folder.resolve(ModelFolder.TRIAL_TABLE),
                Stream.concat(
                                Stream.of(
                                        columns.stream().map(TableColumn::name).toList()),
                                journal.trials().stream()
                                        .map(trial -> columns.stream()
                                                .map(column -> column.cell().apply(trial))
                                                .toList()))
                        .map(cells -> CsvLine.of(cells) + "\n")
                        .collect(Collectors.joining()));
    }

    static void write(Path file, String text) {
        try {
            FileIo.publish(file, channel -> FileIo.writeFully(channel, StandardCharsets.UTF_8.encode(text)));
        } catch (IOException e) {
            throw Wording.cannot("write", file, e);
        }
    }

    private static TableColumn metric(String name, String label, Function<Figures, OptionalDouble> figure) {
        return new TableColumn(
                name,
                trial -> trial.validation()
                        .map(all -> all.labels().get(label))
                        .map(figure)
                        .map(SearchFiles::cell)
                        .orElse(""));
    }

    private static String cell(OptionalDouble value) {
        return value.isPresent() ? Wording.format("%.6g", value.getAsDouble()) : "";
    }
}
