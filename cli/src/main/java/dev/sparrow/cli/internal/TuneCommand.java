package dev.sparrow.cli.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.runtime.internal.tune.Budget;
import dev.sparrow.runtime.internal.tune.TuningResult;
import dev.sparrow.runtime.internal.tune.TuningRun;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tune", description = "Search for better settings by validation rows, and save the best model.")
final class TuneCommand implements Runnable {
    private static final String USUAL_TIME = "5m";
    private static final Pattern TIME = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,6})?) ?([smh])");

    @Mixin
    TrainingInput input;

    @Option(
            names = "--time",
            paramLabel = "TIME",
            description = "How long the whole search may take, such as 90s, 10m or 2h (default: " + USUAL_TIME + ").")
    @Nullable
    String time;

    @Option(
            names = "--trials",
            paramLabel = "N",
            description = "Run N trials, however long they take. The result is the same every time.")
    @Nullable
    Integer trials;

    @Option(names = "--resume", description = "Go on with the search in the model's folder, if there is one.")
    boolean resume;

    @Mixin
    SettingOptions settings;

    @Mixin
    Output output;

    @Override
    public void run() {
        Budget budget = budget();
        Overrides overrides = settings.overrides().withLabels(input.labels);
        TuningResult result;
        try (var bar = ProgressBar.on(output.err());
                var _ = new StopSignals(output.err())) {
            result = new TuningRun(overrides, List.of(input.files), input.validation, input.tests, budget, resume, bar)
                    .run(input.out);
        }
        TrainCommand.print(
                result.model(),
                input.out,
                output,
                () -> Json.write(result),
                List.of(
                        Output.field(
                                "best",
                                "trial " + result.bestTrial() + " of "
                                        + result.trials().size() + ", with "
                                        + result.best().describeSettings()),
                        Output.field("settings", input.out.resolve(ModelFolder.BEST_SETTINGS)),
                        Output.field("trials", input.out.resolve(ModelFolder.TRIAL_TABLE))));
    }

    private Budget budget() {
        if (trials == null) {
            return new Budget.Time(durationOf(Objects.requireNonNullElse(time, USUAL_TIME)));
        }
        if (time != null) {
            throw new BadInputException("Give either --time or --trials.");
        }
        if (trials < 1) {
            throw new BadInputException("--trials is " + trials + ", but must be 1 or more.");
        }
        return new Budget.Trials(trials);
    }

    private static Duration durationOf(String text) {
        Matcher parts = TIME.matcher(text.strip());
        if (!parts.matches() || Double.parseDouble(parts.group(1)) == 0) {
            throw new BadInputException("--time is " + Wording.quote(text)
                    + ", but must be a time above 0 with its unit, such as 90s, 10m or 2h.");
        }
        int unit = switch (parts.group(2)) {
            case "h" -> 3600;
            case "m" -> 60;
            default -> 1;
        };
        return Duration.ofMillis(Math.round(1000 * unit * Double.parseDouble(parts.group(1))));
    }
}
