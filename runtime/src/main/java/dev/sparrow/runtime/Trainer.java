package dev.sparrow.runtime;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.actors.internal.cluster.Seeds;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.network.Inputs;
import dev.sparrow.network.Network;
import dev.sparrow.runtime.internal.assignment.CustomNetwork;
import dev.sparrow.runtime.internal.assignment.RunFiles;
import dev.sparrow.runtime.internal.cluster.Nodes;
import dev.sparrow.runtime.internal.process.JvmOptions;
import dev.sparrow.runtime.internal.shard.Instruments;
import dev.sparrow.runtime.internal.train.TrainingRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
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
        return new Trainer(List.of(files));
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

    /** Asks between steps whether to stop. If so, {@link #train} saves a checkpoint and throws a {@link CancellationException}. */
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
        Thread preparation = ActorRuntime.prepare();
        try {
            return new TrainingRun(
                            overrides,
                            new RunFiles(
                                    inputs,
                                    List.copyOf(validation),
                                    List.copyOf(tests),
                                    List.copyOf(items),
                                    initialWeights,
                                    parent),
                            network,
                            resume,
                            nodes,
                            listener,
                            stopWanted,
                            Instruments.NONE)
                    .run(modelFolder);
        } catch (BadInputException e) {
            // An interrupt closes the file that is being read, which is no fault of the file.
            throw Thread.currentThread().isInterrupted() ? Threads.interrupted() : e;
        } finally {
            Threads.joinFully(preparation);
        }
    }
}
