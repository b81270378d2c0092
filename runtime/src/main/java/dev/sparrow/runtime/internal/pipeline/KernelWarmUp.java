package dev.sparrow.runtime.internal.pipeline;

import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Event;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.Stream;
import dev.sparrow.device.internal.cpu.Background;
import dev.sparrow.device.internal.cpu.SteppedDevice;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.Share;
import dev.sparrow.embedding.internal.pipeline.DenseOptimizer;
import dev.sparrow.embedding.internal.pipeline.DenseStep;
import dev.sparrow.embedding.internal.pipeline.StepOutput;
import dev.sparrow.embedding.internal.table.RowResolver;
import dev.sparrow.embedding.internal.table.StepRows;
import dev.sparrow.model.internal.dense.NetworkStage;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import dev.sparrow.model.internal.schema.Targets;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Trains a toy model while a run reads its input, so that the JIT has compiled the kernels by the first step. Until it has, each of their
 * vectors is an object on the heap, and a real step takes a hundred times as long.
 */
public final class KernelWarmUp {
    private static final long FEWEST_CELLS = 20_000_000;
    private static final int STEPS = 300;
    private static final int EXAMPLES = 64;
    private static final int FEATURES = 6;
    private static final int NUMBERS = 3;

    /** With AVX-512, a whole vector and a narrow one. */
    private static final int DIM = 24;

    private static final int ROWS = 1 << 16;
    private static final AtomicBoolean HAS_RUN = new AtomicBoolean();

    private final SplittableRandom random = new SplittableRandom(1);
    private final BatchFormat format = new BatchFormat(1, NUMBERS, FEATURES, EXAMPLES, FEATURES * EXAMPLES);
    private final NetworkStage network;
    private final DenseOptimizer optimizer;
    private final RowResolver tables;
    private final Buffer batch;
    private final StepOutput output;

    private KernelWarmUp(Device device) {
        ModelSpec model = model();
        network = new NetworkStage(device, model, format);
        optimizer = new DenseOptimizer(device, network, model.dense());
        var layout = new ShardLayout(
                List.of(TableSlice.whole(model.tables().getFirst(), 0)), model.tables(), model.features());
        tables = RowResolver.alone(device, layout, format, network.pooledGradient(EXAMPLES));
        batch = device.allocate(format.maxBytes());
        output = StepOutput.allocate(device, format);
        draw(network.weights(), -0.3f, 0.3f);
    }

    /** A smaller log has been read before the JIT could gain anything. */
    public static boolean paysFor(Dataset log, Settings settings) {
        return log.rows() * log.header().columns().size() >= FEWEST_CELLS
                && !settings.devices().stream().allMatch(DeviceSettings::isGpu);
    }

    /** For a try-with-resources. It is null, and no thread starts, unless it pays and is the first in this JVM. */
    public static @Nullable Background<Event> startIf(boolean pays) {
        return pays && !HAS_RUN.getAndSet(true) ? new Background<>("sparrow-warm-up", () -> run(STEPS)) : null;
    }

    /** Returns the event after the last step, which has the failure of any. */
    static Event run(int steps) throws InterruptedException {
        try (var device = new SteppedDevice()) {
            var toy = new KernelWarmUp(device);
            Stream stream = device.newStream(Device.Priority.COMPUTE);
            for (int step = 1; step <= steps; step++) {
                long start = System.nanoTime();
                toy.operations(step).forEach(stream::submit);
                device.drain(Device.Priority.COMPUTE);
                // Steps are slow while the compiler is at work, and more of them would only take its core.
                TimeUnit.NANOSECONDS.sleep(2 * (System.nanoTime() - start));
            }
            Event end = stream.record();
            device.drain(Device.Priority.COMPUTE);
            return end;
        }
    }

    private List<Op> operations(int step) {
        draw(format.targets(batch, EXAMPLES), 0, 1);
        draw(format.numbers(batch, EXAMPLES), -1, 1);
        InputLists.Builder lists = format.lists(batch).build(FEATURES);
        for (int feature = 0; feature < FEATURES; feature++) {
            InputLists.Entry list =
                    lists.add(new InputLists.Form(EXAMPLES, EXAMPLES, Long.BYTES, InputLists.Bounds.LENGTHS, false));
            for (int example = 0; example < EXAMPLES; example++) {
                Memory.setLong(list.ids().address(), example, random.nextInt(1 << random.nextInt(16)));
                Memory.setInt(list.bounds().address(), example, 1);
            }
        }
        var dense = new DenseStep(step, new Share(0, EXAMPLES), EXAMPLES);
        Rates rates = Rates.ofUpdate(step, Schedule.CONSTANT);
        List<Op> ops = new ArrayList<>(tables.prefetch(step, step, format.lists(batch), EXAMPLES));
        StepRows rows = tables.rowsOf(step);
        ops.addAll(network.beforeLookup(dense, batch));
        ops.add(rows.lookup(EXAMPLES, 0, network.pooled(EXAMPLES), true));
        ops.addAll(network.forward(dense, batch, output));
        ops.addAll(network.backward(dense));
        ops.addAll(optimizer.update(rates));
        ops.addAll(rows.update(rates));
        return ops;
    }

    private void draw(Buffer floats, float least, float most) {
        for (long at = 0; at < floats.bytes() / Float.BYTES; at++) {
            Memory.setFloat(floats.address(), at, random.nextFloat(least, most));
        }
    }

    private static ModelSpec model() {
        List<Column> columns = new ArrayList<>();
        for (int number = 0; number < NUMBERS; number++) {
            columns.add(new Column.Numeric("n" + number, Transform.NONE, 0, 1, new Column.Embedding.None()));
        }
        for (int feature = 0; feature < FEATURES; feature++) {
            columns.add(new Column.Category("c" + feature, "t", "", Pooling.SUM, 1));
        }
        return new ModelSpec(
                new Schema(Targets.of(new Label.Binary("y", "1", "0")), columns),
                List.of(new TableSpec("t", ROWS, DIM, IdMapping.HASH, Optimizer.ADAGRAD, 0.02f, 0.1f)),
                DIM,
                new ModelSettings(List.of(64), List.of(64, 32), Optimizer.ADAM, 0.001f, 0),
                1);
    }
}
