package dev.sparrow.cli.internal;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.synthetic.SyntheticLog;
import dev.sparrow.data.internal.synthetic.SyntheticShop;
import dev.sparrow.runtime.Trainer;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Generate a click log, or a shop's events, and train a model on it.")
final class DemoCommand implements Runnable {
    private static final SyntheticLog LOG = new SyntheticLog(400_000, 8, 20_000, 1.05, 1);
    private static final SyntheticShop SHOP = new SyntheticShop(5000, 4000, 1);
    private static final long EVENTS = 100_000;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            defaultValue = "sparrow-demo",
            description = "The folder for the log and the model (default: ${DEFAULT-VALUE}).")
    Path out;

    @Option(names = "--resume", description = "Go on with a demo that was stopped.")
    boolean resume;

    @Option(names = "--recommend", description = "Learn to recommend from a shop's events, and not to predict clicks.")
    boolean recommend;

    @Mixin
    SettingOptions settings;

    @Mixin
    Output output;

    @Override
    public void run() {
        if (recommend) {
            Path events = out.resolve("generated-events.csv");
            Path items = out.resolve("generated-items.csv");
            Trainer trainer = settings.applyTo(Trainer.on(events))
                    .events("user", "item")
                    .time("time")
                    .items(items);
            announce("events", EVENTS, events);
            SHOP.writeEvents(EVENTS, events);
            SHOP.writeItems(items);
            train(trainer, "list each user's top items", "recommend", "");
        } else {
            Path log = out.resolve("generated-clicks.csv");
            Trainer trainer = settings.applyTo(Trainer.on(log)).label("label");
            announce("clicks", LOG.rows(), log);
            LOG.write(log);
            train(trainer, "score rows with it", "predict", " " + shellWord(log));
        }
    }

    private void announce(String kind, long rows, Path log) {
        output.err()
                .println("This demo trains on a generated log, not on real " + kind + ": " + Wording.count(rows)
                        + " rows in " + log + ".");
        output.err().flush();
    }

    private void train(Trainer trainer, String nextStep, String nextCommand, String nextArguments) {
        Path model = out.resolve("model");
        TrainCommand.train(resume ? trainer.resume() : trainer, model, output);
        Path command = Path.of(System.getProperty("sparrow-cli.command", "./sparrow"));
        output.err()
                .println("Next, " + nextStep + ": " + shellWord(command) + " " + nextCommand + " " + shellWord(model)
                        + nextArguments);
    }

    private static String shellWord(Path path) {
        String text = path.toString();
        return text.matches("[\\w./][\\w./-]*") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
