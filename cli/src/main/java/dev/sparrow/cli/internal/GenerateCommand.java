package dev.sparrow.cli.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.synthetic.SyntheticLog;
import dev.sparrow.data.internal.synthetic.SyntheticShop;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "generate",
        description = "Write a synthetic click log with a signal to learn, or the files of a made-up shop.",
        showDefaultValues = true)
final class GenerateCommand implements Runnable {
    private record Result(String path, long rows) {}

    @Option(
            names = "--rows",
            paramLabel = "N",
            required = true,
            showDefaultValue = picocli.CommandLine.Help.Visibility.NEVER,
            description = "How many rows.")
    long rows;

    @Option(names = "--out", paramLabel = "FILE", required = true, description = "The CSV file to write.")
    Path out;

    @Option(names = "--kind", paramLabel = "KIND", description = "clicks; or a shop's events, items or impressions.")
    String kind = "clicks";

    @Option(names = "--users", paramLabel = "N", description = "How many users a shop has.")
    long users = 10_000;

    @Option(names = "--tables", paramLabel = "N", description = "How many id columns.")
    int tables = 26;

    @Option(
            names = "--ids",
            paramLabel = "N",
            description = "How many ids each of them draws from, or how many items a shop's users choose from.")
    long ids = 1_000_000;

    @Option(names = "--skew", paramLabel = "S", description = "The exponent of the ids' power law; 0 is even.")
    double skew = 1.05;

    @Option(names = "--seed", paramLabel = "N", description = "Another seed gives other rows with the same signal.")
    long seed = 1;

    @Mixin
    Output output;

    @Override
    public void run() {
        switch (kind) {
            case "clicks" -> new SyntheticLog(rows, tables, ids, skew, seed).write(out);
            case "events" -> new SyntheticShop(users, ids, seed).writeEvents(rows, out);
            case "impressions" -> new SyntheticShop(users, ids, seed).writeImpressions(rows, out);
            case "items" -> new SyntheticShop(users, rows, seed).writeItems(out);
            default ->
                throw new BadInputException(
                        "--kind is " + Wording.quote(kind) + ", but must be clicks, events, items or impressions.");
        }
        output.result(
                new Result(out.toString(), rows),
                List.of("Wrote " + Wording.count(rows, "generated row") + " to " + out + "."));
    }
}
