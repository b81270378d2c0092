package dev.sparrow.runtime.internal;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.actors.internal.behavior.DeviceParts;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.input.BatchReader;
import dev.sparrow.data.internal.input.BlockEncoder;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.engine.internal.batch.Batch;
import dev.sparrow.engine.internal.batch.BatchFormat;
import dev.sparrow.engine.internal.cpu.CpuDevice;
import dev.sparrow.engine.internal.device.Device;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Memory;
import dev.sparrow.engine.internal.table.RowBlock;
import dev.sparrow.model.internal.dense.Dlrm;
import dev.sparrow.model.internal.dense.DlrmShape;
import dev.sparrow.model.internal.metrics.Metrics;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.planner.internal.Planner;
import java.util.Optional;
import java.util.function.Consumer;

/** A model on its device, with the actors that run it. For one thread. */
final class LiveModel implements AutoCloseable {
    private final ModelSpec spec;
    private final Settings settings;
    private final Plan plan;
    private final BatchFormat format;
    private final Device device;
    private final Buffer staging;
    private final ActorRuntime actors;
    private final Weights weights;

    LiveModel(ModelSpec spec, Settings settings) {
        this.spec = spec;
        this.settings = settings;
        DlrmShape shape = DlrmShape.of(spec);
        plan = Planner.plan(spec.tables(), settings.devices());
        format = spec.batchFormat(settings.train());
        device = new CpuDevice(
                settings.train().threads(), settings.devices().getFirst().memory());
        try {
            DeviceParts parts = DeviceParts.allocate(device, plan, spec, format, new Dlrm(device, shape, format));
            Buffer dense = device.allocateHost(parts.optimizer().recordBytes());
            staging = device.allocateHost(format.maxBytes());
            var rows = new RowBlock(device::allocateHost);
            actors = new ActorRuntime(parts);
            weights = new Weights(spec, actors, dense, rows);
        } catch (RuntimeException | Error e) {
            device.close();
            throw e;
        }
    }

    Plan plan() {
        return plan;
    }

    Weights weights() {
        return weights;
    }

    long stalledNanos() {
        return actors.stalledNanos();
    }

    void train(Log log, Split split, Consumer<ActorRuntime.StepResult> onStep) {
        run(
                new BlockEncoder(log, spec, true, split),
                InputOrder.of(log, settings.train(), spec.schema()),
                actors::backward,
                onStep);
    }

    /** Scores the rows in file order, and changes no weight. */
    void score(Log log, Split split, boolean withLabel, Consumer<ActorRuntime.StepResult> onStep) {
        run(new BlockEncoder(log, spec, withLabel, split), InputOrder.once(log), actors::release, onStep);
    }

    Metrics evaluate(Log log, Split split) {
        var metrics = new Metrics();
        score(log, split, true, step -> {
            for (int example = 0; example < step.examples(); example++) {
                metrics.add(
                        finiteLogit(step, example), Memory.floatAt(step.labels().address(), example) > 0);
            }
        });
        return metrics;
    }

    /** Reads the whole log as evaluation will, so that a fault in it costs no training time. */
    void check(Log log) {
        try (var reader = reader(new BlockEncoder(log, spec, true, Split.ALL), InputOrder.once(log))) {
            boolean more = true;
            while (more) {
                more = reader.next().isPresent();
            }
        }
    }

    static float finiteLogit(ActorRuntime.StepResult step, int example) {
        float logit = step.output().logit(example);
        if (!Float.isFinite(logit)) {
            throw new BadInputException(
                    "The model's score for a row is not finite. The row's numbers are too large for it: train with transform = log1p.");
        }
        return logit;
    }

    @Override
    public void close() {
        try (device) {
            actors.close();
        }
    }

    /** Keeps as many steps enqueued as there are slots, so that no stream waits for this thread. */
    private void run(
            BlockEncoder encoder, InputOrder order, Runnable endStep, Consumer<ActorRuntime.StepResult> onStep) {
        boolean overlap = settings.prefetchDepth() > 0;
        try (var reader = reader(encoder, order)) {
            boolean more = prefetchNext(reader);
            while (more) {
                actors.forward();
                if (overlap) {
                    more = prefetchNext(reader);
                }
                endStep.run();
                if (!overlap) {
                    more = prefetchNext(reader);
                }
                if (actors.openSteps() == ActorRuntime.MAX_OPEN_STEPS) {
                    onStep.accept(actors.awaitStep());
                }
            }
            while (actors.openSteps() > 0) {
                onStep.accept(actors.awaitStep());
            }
        }
    }

    private boolean prefetchNext(BatchReader reader) {
        Optional<Batch> batch = reader.next();
        batch.ifPresent(actors::prefetch);
        return batch.isPresent();
    }

    private BatchReader reader(BlockEncoder encoder, InputOrder order) {
        return new BatchReader(encoder, order, InputOrder.Cursor.START, format, staging, device.hostExecutor());
    }
}
