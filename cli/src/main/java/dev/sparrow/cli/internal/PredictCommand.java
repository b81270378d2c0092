package dev.sparrow.cli.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.CsvLine;
import dev.sparrow.config.internal.Decimals;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.explain.Explanation;
import dev.sparrow.runtime.internal.evaluate.ScoringRun;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "predict", description = "Print each row's score for each label as CSV, in input order.")
final class PredictCommand implements Runnable, ScoringRun.Predictions, ScoringRun.Explanations {
    private static final String SCORE = "score";

    @Spec
    CommandSpec command;

    @Mixin
    ScoringArguments arguments;

    @Option(
            names = "--keep",
            paramLabel = "COLUMN",
            split = ",",
            description = "Columns to copy through, after the score.")
    List<String> keep = new ArrayList<>();

    @Option(
            names = "--explain",
            description = "Add a column why_COL for each feature. With why_base, they add up to the score's logit.")
    boolean explain;

    /** It waits for the first score, so that a run that cannot start prints nothing. */
    private List<String> unprintedHeader = List.of();

    private int scoreColumns;
    private int whyColumns;

    @Override
    public void run() {
        try (var bar = ProgressBar.inLines(command.commandLine().getErr())) {
            if (explain) {
                arguments.toRun(bar).explain(keep, this);
            } else {
                arguments.toRun(bar).predict(keep, this);
            }
        }
        printHeader();
    }

    @Override
    public void labels(List<String> names) {
        setHeader(names, List.of());
    }

    @Override
    public void columns(List<String> labels, List<String> features) {
        setHeader(labels, ExplanationColumns.names(labels, features));
    }

    @Override
    public void explained(List<String> cells, List<Explanation> byLabel) {
        printHeader();
        String scores = byLabel.isEmpty()
                ? ",".repeat(scoreColumns - 1)
                : byLabel.stream().map(ExplanationColumns::score).collect(Collectors.joining(","));
        Stream<String> why = byLabel.isEmpty()
                ? Collections.nCopies(whyColumns, "").stream()
                : byLabel.stream().flatMap(ExplanationColumns::cells);
        command.commandLine()
                .getOut()
                .println(CsvLine.of(scores, Stream.concat(cells.stream(), why).toList()));
    }

    @Override
    public void row(List<String> cells, double[] scores) {
        printHeader();
        var numbers = new StringJoiner(",");
        for (int label = 0; label < scoreColumns; label++) {
            numbers.add(scores.length == 0 ? "" : Decimals.ofFloat((float) scores[label]));
        }
        command.commandLine().getOut().println(CsvLine.of(numbers.toString(), cells));
    }

    private void setHeader(List<String> names, List<String> why) {
        List<String> columns = names.stream()
                .map(name -> names.size() == 1 ? SCORE : SCORE + "_" + name)
                .toList();
        for (String kept : keep) {
            if (columns.contains(kept) || why.contains(kept)) {
                throw new BadInputException("--keep cannot take a column named " + Wording.quote(kept)
                        + ", as the output has one. Rename it in the file.");
            }
        }
        scoreColumns = names.size();
        whyColumns = why.size();
        unprintedHeader = Stream.of(columns, keep, why).flatMap(List::stream).toList();
    }

    private void printHeader() {
        if (!unprintedHeader.isEmpty()) {
            command.commandLine().getOut().println(CsvLine.of(unprintedHeader));
            unprintedHeader = List.of();
        }
    }
}
