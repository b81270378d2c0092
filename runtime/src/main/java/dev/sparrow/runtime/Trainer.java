package dev.sparrow.runtime;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.actors.internal.cluster.Seeds;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.data.internal.stream.StreamSource;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.network.Inputs;
import dev.sparrow.network.Network;
import dev.sparrow.runtime.internal.assignment.CustomNetwork;
import dev.sparrow.runtime.internal.assignment.RunFiles;
import dev.sparrow.runtime.internal.cluster.Nodes;
import dev.sparrow.runtime.internal.process.JvmOptions;
import dev.sparrow.runtime.internal.shard.Instruments;
import dev.sparrow.runtime.internal.stream.Versions;
import dev.sparrow.runtime.internal.train.StreamRun;
import dev.sparrow.runtime.internal.train.TrainingRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Trains a click model from log files, or one that recommends from a log of events, and saves it.
 *
 * {@snippet :
 * TrainingResult result = Trainer.on(Path.of("clicks.csv"))
 *         .label("clicked")
 *         .set("train.epochs", "2")
 *         .train(Path.of("model"));
 * }
 *
 * <p>A trainer is set up by one thread. Each {@link #train} is a run of its own, and leaves no thread behind. The JVM
 * needs the options in {@code jvm.options}; if one is missing, {@code train} names it.
 */
public final class Trainer {
    private final List<Path> inputs;
    private final List<Path> tests = new ArrayList<>();
    private final List<Path> items = new ArrayList<>();
    private Overrides overrides = Overrides.NONE;
    private Optional<Path> initialWeights = Optional.empty();
    private final List<Path> validation = new ArrayList<>();
    private Optional<StreamSource> stream = Optional.empty();
    private Optional<Path> published = Optional.empty();
    private Optional<Path> replayed = Optional.empty();
    private Optional<Path> parent = Optional.empty();
    private Optional<CustomNetwork> network = Optional.empty();
    private boolean resume;
    private Optional<Nodes> nodes = Optional.empty();
    private BooleanSupplier stopWanted = () -> false;
    private TrainingListener listener = new TrainingListener() {};

    private Trainer(List<Path> inputs) {
        this.inputs = inputs;
    }

    /** A trainer for these CSV, JSON Lines or Parquet files, or folders of them, which share their columns. */
    public static Trainer on(Path... files) {
        if (files.length == 0) {
            throw new BadInputException("Give at least one file to train on.");
        }
        if (Arrays.stream(files).map(Path::toString).anyMatch(StreamSource::isTopic)) {
            throw new BadInputException(
                    "A Kafka topic has no end. To train on it until the run is stopped, add --follow.");
        }
        return new Trainer(List.of(files));
    }

    /**
     * A trainer that learns each event of a stream once, until {@link #stopWhen} says so. The source is a folder that gains files, or
     * {@code kafka://HOST:PORT/TOPIC} with a JSON object in each record. It always goes on from what the model's folder holds.
     */
    public static Trainer following(String source) {
        var trainer = new Trainer(List.of());
        trainer.stream = Optional.of(StreamSource.of(source));
        return trainer;
    }

    /** Publishes the model in this folder, for {@code sparrow serve} and {@code Scorer.follow}: at the end, and on a stream every {@code publish.every}. */
    public Trainer publish(Path folder) {
        published = Optional.of(FileIo.requireOnDisk(folder));
        return this;
    }

    /** On a stream: learns the very batches that the run in this folder has learnt, and then ends. With its settings, that gives its weights. */
    public Trainer replay(Path modelFolder) {
        if (stream.isEmpty()) {
            throw new BadInputException(
                    "--replay repeats a run on a stream. Give it with --follow, and that run's source.");
        }
        replayed = Optional.of(FileIo.requireOnDisk(modelFolder));
        return this;
    }

    /** Names the column to predict. This is the setting {@code data.label}. */
    public Trainer label(String column) {
        overrides = overrides.withText("data.label", column);
        return this;
    }

    /** Names several columns to predict together. The settings {@code data.labels.COLUMN} describe each. */
    public Trainer labels(String... columns) {
        overrides = overrides.withLabels(List.of(columns));
        return this;
    }

    /** Learns to recommend from events with no label: who had which item. These are the settings {@code data.user} and {@code data.item}. */
    public Trainer events(String userColumn, String itemColumn) {
        overrides = overrides.withText("data.user", userColumn).withText("data.item", itemColumn);
        return this;
    }

    /** Names the column that orders each user's events. This is the setting {@code data.time}. */
    public Trainer time(String column) {
        overrides = overrides.withText("data.time", column);
        return this;
    }

    /** Adds a file to the catalogue, which has a row for each item. Its other columns let a new item be recommended. */
    public Trainer items(Path file) {
        items.add(file);
        return this;
    }

    /**
     * Trains a network of your own in the place of the one that {@code model.kind} names. The function is called in this process, once
     * the columns are known, and perhaps again. Its result is saved with the model, so nodes and scorers need none of your code.
     */
    public Trainer network(Function<Inputs, Network> definition) {
        network = Optional.of(new CustomNetwork(definition));
        return this;
    }

    /** Adds a file to evaluate on. With none, the share {@code train.holdout} of the input is held out instead. */
    public Trainer test(Path file) {
        tests.add(file);
        return this;
    }

    /** Adds a file for {@code train.epochs = auto} to look at. With none, some training rows are set aside instead. */
    public Trainer validation(Path file) {
        validation.add(file);
        return this;
    }

    /** Goes on from the finished model in this folder, with its weights, optimizer state, schema and step count. The folder is only read. */
    public Trainer from(Path modelFolder) {
        parent = Optional.of(FileIo.requireOnDisk(modelFolder));
        return this;
    }

    /** Reads settings from a HOCON file. A later file wins over an earlier one. */
    public Trainer config(Path file) {
        overrides = overrides.withFile(file);
        return this;
    }

    /** Sets one key, such as {@code set("model.top", "[128, 64]")}. It wins over every file. */
    public Trainer set(String key, String value) {
        overrides = overrides.with(key, value);
        return this;
    }

    /** Starts from the weights in a safetensors file, which has to hold exactly the model's tensors. */
    public Trainer initialWeights(Path file) {
        initialWeights = Optional.of(FileIo.requireOnDisk(file));
        return this;
    }

    /**
     * Goes on from the last whole checkpoint in the folder, on whatever devices and tiers are set now. It is always safe:
     * with no checkpoint the run starts at step 0, and a finished run is only evaluated again.
     */
    public Trainer resume() {
        resume = true;
        return this;
    }

    /** Trains on so many new processes on this machine. They get this JVM's class path and options, and end with the run. */
    public Trainer nodes(int count) {
        nodes = Optional.of(new Nodes(count, Seeds.NONE));
        return this;
    }

    /** Trains on so many of the nodes that are running in the cluster at these seeds, each written as {@code HOST:PORT}. */
    public Trainer cluster(List<String> seedNodes, int count) {
        nodes = Optional.of(Nodes.at(seedNodes, count));
        return this;
    }

    /** Asks between steps whether to stop. If so, {@link #train} saves a checkpoint and throws a {@link CancellationException}. On a stream, it returns. */
    public Trainer stopWhen(BooleanSupplier condition) {
        stopWanted = condition;
        return this;
    }

    /** Reports on the run to this listener. */
    public Trainer listener(TrainingListener listener) {
        this.listener = listener;
        return this;
    }

    /**
     * Trains, saves the model in the folder, and evaluates it. A model that is already there is replaced only once the
     * new one is whole.
     *
     * @throws BadInputException if a file or a setting cannot be used
     * @throws CancellationException if the run was stopped, or the calling thread is interrupted, which saves nothing
     */
    public TrainingResult train(Path modelFolder) {
        JvmOptions.require();
        FileIo.requireOnDisk(modelFolder);
        requireApart(modelFolder);
        Thread preparation = ActorRuntime.prepare();
        Queue<String> notes = new ConcurrentLinkedQueue<>();
        try (Versions versions = published
                .map(folder -> new Versions(folder, overrides.settings().publish(), notes::add))
                .orElse(null)) {
            var paths = new RunFiles(
                    inputs, List.copyOf(validation), List.copyOf(tests), List.copyOf(items), initialWeights, parent);
            var run = new TrainingRun(overrides, paths, network, resume, nodes, listener, stopWanted, Instruments.NONE);
            if (stream.isPresent()) {
                return new StreamRun(run, stream.get(), Optional.ofNullable(versions), replayed, notes)
                        .run(modelFolder);
            }
            TrainingResult result = run.run(modelFolder);
            if (versions != null) {
                versions.publish(new ModelFiles(modelFolder).finished(), List.of());
                notes.forEach(listener::note);
            }
            return result;
        } catch (BadInputException e) {
            // An interrupt closes the file that is being read, which is no fault of the file.
            throw Thread.currentThread().isInterrupted() ? Threads.interrupted() : e;
        } finally {
            Threads.joinFully(preparation);
        }
    }

    private void requireApart(Path modelFolder) {
        Map<String, Path> folders = new LinkedHashMap<>(Map.of("--out", modelFolder));
        published.ifPresent(folder -> folders.put("--publish", folder));
        if (stream.orElse(null) instanceof StreamSource.Folder(Path followed)) {
            folders.put("the followed folder", followed);
        }
        Versions.requireApart(folders);
    }
}
