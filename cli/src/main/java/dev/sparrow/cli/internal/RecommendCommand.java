package dev.sparrow.cli.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.CsvLine;
import dev.sparrow.config.internal.Decimals;
import dev.sparrow.runtime.internal.evaluate.RecommendingRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "recommend", description = "Print each user's top items as CSV, with a model from events.")
final class RecommendCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Parameters(
            index = "0",
            paramLabel = "MODEL",
            description = "The folder that train wrote, an export, or a published folder.")
    Path model;

    @Parameters(
            index = "1..*",
            paramLabel = "FILE",
            description = "Files with the user column. Without any, all users of the model.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--similar-to", paramLabel = "ITEM", description = "Print the items nearest to this one instead.")
    @Nullable
    String similarTo;

    @Mixin
    RankingOptions ranking;

    @Mixin
    SettingOptions settings;

    /** It waits for the first item, so that a run that cannot start prints nothing. */
    private boolean hasHeader;

    @Override
    public void run() {
        if (similarTo != null && (!files.isEmpty() || ranking.keepSeen)) {
            throw new BadInputException("--similar-to is about no user, so it takes neither a FILE nor --keep-seen.");
        }
        try (var bar = ProgressBar.inLines(command.commandLine().getErr())) {
            RecommendingRun run = ranking.toRun(model, settings, bar);
            if (similarTo == null) {
                run.recommend(files, this::print);
            } else {
                run.similarTo(similarTo, this::print);
            }
        }
        printHeader();
    }

    private void print(String subject, int rank, String item, OptionalDouble score) {
        printHeader();
        String text = score.isPresent() ? Decimals.ofFloat((float) score.getAsDouble()) : "";
        command.commandLine().getOut().println(CsvLine.of(List.of(subject, String.valueOf(rank), item, text)));
    }

    private void printHeader() {
        if (!hasHeader) {
            hasHeader = true;
            command.commandLine().getOut().println((similarTo == null ? "user" : "similar_to") + ",rank,item,score");
        }
    }
}
