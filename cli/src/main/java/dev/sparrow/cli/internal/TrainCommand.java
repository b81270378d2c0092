package dev.sparrow.cli.internal;

import com.typesafe.config.ConfigUtil;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.TrainingResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "train", description = "Train a model on log files: to predict a label, or to recommend from events.")
final class TrainCommand implements Runnable {
    @Mixin
    TrainingInput input;

    @Mixin
    EventOptions events;

    @Option(names = "--init", paramLabel = "FILE", description = "Start from the weights in this safetensors file.")
    @Nullable
    Path init;

    @Option(names = "--from", paramLabel = "MODEL", description = "Go on from this finished model, with new files.")
    @Nullable
    Path parent;

    @Option(names = "--resume", description = "Go on from the last checkpoint in the model's folder, if there is one.")
    boolean resume;

    @Option(
            names = "--follow",
            description =
                    "Train until stopped, on a folder that gains files or on kafka://HOST:PORT/TOPIC. It always resumes.")
    boolean follow;

    @Option(
            names = "--publish",
            paramLabel = "DIR",
            description = "Publish the model here, for serve: at the end, and with --follow every publish.every.")
    @Nullable
    Path publish;

    @Option(
            names = "--replay",
            paramLabel = "MODEL",
            description = "With --follow: learn the very batches that this model has learnt, and end.")
    @Nullable
    Path replay;

    @Option(names = "--nodes", paramLabel = "N", description = "Train on N new processes on this machine.")
    @Nullable
    Integer nodes;

    @Option(
            names = "--min-nodes",
            paramLabel = "N",
            description =
                    "With --seed-nodes: wait for N nodes, and train on them (default: as many as there are seeds).")
    @Nullable
    Integer minNodes;

    @Mixin
    ClusterOptions cluster;

    @Mixin
    SettingOptions settings;

    @Mixin
    Output output;

    @Override
    public void run() {
        Trainer trainer = settings.applyTo(follow ? following() : Trainer.on(input.files));
        Optional.ofNullable(publish).ifPresent(trainer::publish);
        Optional.ofNullable(replay).ifPresent(trainer::replay);
        input.tests.forEach(trainer::test);
        input.validation.forEach(trainer::validation);
        Optional.ofNullable(parent).ifPresent(trainer::from);
        trainer.labels(input.labels.toArray(String[]::new));
        Optional.ofNullable(init).ifPresent(trainer::initialWeights);
        events.columns().forEach((key, column) -> trainer.set(key, ConfigUtil.quoteString(column)));
        events.items.forEach(trainer::items);
        place(trainer);
        train(resume ? trainer.resume() : trainer, input.out, output);
    }

    private Trainer following() {
        if (input.files.length > 1) {
            throw new BadInputException("--follow takes one folder or one topic, but " + input.files.length
                    + " are given. To follow files, name their folder.");
        }
        return Trainer.following(input.files[0].toString());
    }

    private void place(Trainer trainer) {
        cluster.settings().forEach(trainer::set);
        if (cluster.seeds.isEmpty() ? minNodes != null : nodes != null) {
            throw new BadInputException(
                    "Give either --nodes N, which starts nodes, or --seed-nodes and --min-nodes, which use those that are running.");
        }
        if (nodes != null) {
            trainer.nodes(nodes);
        } else if (!cluster.seeds.isEmpty()) {
            trainer.cluster(cluster.seeds, Objects.requireNonNullElse(minNodes, cluster.seeds.size()));
        }
    }

    private static String totalSteps(TrainingResult result) {
        return result.totalSteps() == result.steps()
                ? ""
                : ". With earlier runs, the model has had " + Wording.count(result.totalSteps(), "step");
    }

    static void train(Trainer trainer, Path folder, Output output) {
        TrainingResult result;
        try (var bar = ProgressBar.on(output.err());
                var signals = new StopSignals(output.err())) {
            result = trainer.listener(bar).stopWhen(signals::stopWanted).train(folder);
        }
        print(result, folder, output, result::toJson, List.of());
    }

    /** {@code more} are further lines about the folder. */
    static void print(TrainingResult result, Path folder, Output output, Supplier<String> json, List<String> more) {
        List<String> lines = new ArrayList<>(List.of(Output.field(
                "trained",
                Wording.format(
                                "%s in %s, at %,.0f examples/s; %.1f s in all",
                                Wording.count(result.examples(), "example"),
                                Wording.count(result.steps(), "step"),
                                result.examplesPerSecond(),
                                result.seconds())
                        + totalSteps(result))));
        result.labels().forEach((name, label) -> {
            if (result.labels().size() > 1) {
                lines.add(Output.field("label", Wording.printable(name)));
            }
            lines.addAll(
                    label.rmse().isPresent()
                            ? List.of(Output.amount("RMSE", label.rmse()), Output.amount("MAE", label.mae()))
                            : List.of(Output.metric("AUC", label.auc()), Output.metric("log loss", label.logLoss())));
        });
        result.ranking()
                .ifPresent(ranking -> lines.addAll(Output.ranking(ranking.top(), ranking.recall(), ranking.ndcg())));
        lines.addAll(List.of(Output.field("digest", result.weightsDigest()), Output.field("model", folder)));
        Path report = folder.resolve(ModelFolder.REPORT);
        if (Files.isRegularFile(report)) {
            lines.add(Output.field("report", report));
            if (output.json) {
                output.err().println("The report is in " + report + ".");
            }
        }
        lines.addAll(more);
        List<String> quality = result.quality().lines().toList();
        if (output.json) {
            quality.forEach(output.err()::println);
        }
        lines.addAll(quality);
        output.result(json, lines);
    }
}
