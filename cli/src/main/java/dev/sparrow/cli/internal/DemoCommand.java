package dev.sparrow.cli.internal;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.synthetic.SyntheticLog;
import dev.sparrow.runtime.Trainer;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Generate a click log and train a model on it.")
final class DemoCommand implements Runnable {
    private static final SyntheticLog LOG = new SyntheticLog(400_000, 8, 20_000, 1.05, 1);

    @Option(
            names = "--out",
            paramLabel = "DIR",
            defaultValue = "sparrow-demo",
            description = "The folder for the log and the model (default: ${DEFAULT-VALUE}).")
    Path out;

    @Option(names = "--resume", description = "Go on with a demo that was stopped.")
    boolean resume;

    @Mixin
    SettingOptions settings;

    @Mixin
    Output output;

    @Override
    public void run() {
        Path log = out.resolve("generated-clicks.csv");
        Path model = out.resolve("model");
        Trainer trainer = settings.applyTo(Trainer.on(log)).label("label");
        output.err()
                .println("This demo trains on a generated log, not on real clicks: " + Wording.count(LOG.rows())
                        + " rows in " + log + ".");
        output.err().flush();
        LOG.write(log);
        TrainCommand.train(resume ? trainer.resume() : trainer, model, output);
        Path command = Path.of(System.getProperty("sparrow-cli.command", "./sparrow"));
        output.err()
                .println("Next, score rows with it: " + shellWord(command) + " predict " + shellWord(model) + " "
                        + shellWord(log));
    }

    private static String shellWord(Path path) {
        String text = path.toString();
        return text.matches("[\\w./][\\w./-]*") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
