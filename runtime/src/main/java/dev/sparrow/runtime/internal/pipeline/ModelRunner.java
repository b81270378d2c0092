package dev.sparrow.runtime.internal.pipeline;

import dev.sparrow.actors.internal.StepResult;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.data.internal.input.BatchReader;
import dev.sparrow.data.internal.input.BatchSource;
import dev.sparrow.data.internal.input.BlockEncoder;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.EncodedBatches;
import dev.sparrow.data.internal.input.ExampleBlocks;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.runtime.internal.checkpoint.ModelWeights;
import dev.sparrow.runtime.internal.shard.LocalShards;
import dev.sparrow.runtime.internal.shard.RuntimeSpec;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A model on its devices, fed from logs. For one thread. */
public final class ModelRunner implements AutoCloseable {
    private final ModelSpec spec;
    private final int prefetchDepth;
    private final HostAllocator memory = new HostAllocator(Long.MAX_VALUE);
    private final LocalShards shards;
    private final Buffer staging;
    private final ModelWeights weights;

    public ModelRunner(ModelSpec spec, Map<String, TableLoad> loads, Settings settings, LocalShards.Start start) {
        this.spec = spec;
        prefetchDepth = settings.prefetchDepth();
        shards = new LocalShards(RuntimeSpec.of(spec, loads, settings), settings, start);
        try {
            staging = memory.allocate(shards.topology().format().maxBytes());
            weights = new ModelWeights(spec, shards, memory::allocate);
        } catch (RuntimeException | Error e) {
            free();
            throw e;
        }
    }

    public LocalShards shards() {
        return shards;
    }

    public ModelWeights weights() {
        return weights;
    }

    /** The training rows. Close it before this. */
    public BatchReader reader(ExampleBlocks examples, InputOrder order, InputOrder.Cursor start) {
        return reader(examples, order, start, List.of());
    }

    /** For training on a stream. */
    public EncodedBatches encodedBatches() {
        return new EncodedBatches(shards.topology().format(), shards.spread(), staging);
    }

    /** Trains on the reader's next batches, up to so many. It leaves no step prefetched. */
    public void train(BatchSource reader, long steps, Consumer<StepResult> onStep, StepLoop.Pause pause) {
        new StepLoop(shards.actors(), reader, steps, prefetchDepth, true, onStep).run(pause);
    }

    /** Hands over the outputs and targets of this process's share of the rows, in file order, and changes no weight. */
    public void score(Dataset dataset, Split split, BiConsumer<float[], float[]> scores) {
        score(new BlockEncoder(dataset, spec, true, split), List.of(), scores);
    }

    /** The same for the encoder's rows. A batch ends early rather than give a bag more ids than it has room for, if that is given. */
    public void score(BlockEncoder encoder, List<Integer> roomByBag, BiConsumer<float[], float[]> scores) {
        InputOrder order = inFileOrder(encoder.dataset());
        long windows = order.windows();
        try (var reader = reader(encoder, order, InputOrder.Cursor.START, roomByBag)) {
            Consumer<StepResult> onStep = step -> {
                step.forEachExample(scores);
                report("scoring", encoder.dataset(), reader.cursor(), windows);
            };
            new StepLoop(shards.actors(), reader, Long.MAX_VALUE, prefetchDepth, false, onStep)
                    .run(StepLoop.Pause.NEVER);
        }
    }

    /** Reads the whole log as evaluation will, so that a fault in it costs no training time. */
    public void check(Dataset dataset) {
        InputOrder order = inFileOrder(dataset);
        long windows = order.windows();
        try (var reader =
                reader(new BlockEncoder(dataset, spec, true, Split.ALL), order, InputOrder.Cursor.START, List.of())) {
            while (reader.next().isPresent()) {
                report("checking rows", dataset, reader.cursor(), windows);
            }
        }
    }

    @Override
    public void close() {
        try {
            weights.close();
        } finally {
            free();
        }
    }

    private void free() {
        try (memory) {
            shards.close();
        }
    }

    private static void report(String pass, Dataset dataset, InputOrder.Cursor cursor, long windows) {
        dataset.report(pass, cursor.epoch() * windows + cursor.window(), windows);
    }

    private InputOrder inFileOrder(Dataset dataset) {
        return InputOrder.once(dataset, shards.topology().format());
    }

    private BatchReader reader(
            ExampleBlocks encoder, InputOrder order, InputOrder.Cursor start, List<Integer> roomByBag) {
        return new BatchReader(
                encoder, order, start, shards.spread(), shards.topology().format(), roomByBag, shards.hostExecutor());
    }
}
