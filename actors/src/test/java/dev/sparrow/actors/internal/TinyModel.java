package dev.sparrow.actors.internal;

import dev.sparrow.actors.internal.behavior.ActorSetup;
import dev.sparrow.actors.internal.behavior.Clock;
import dev.sparrow.actors.internal.behavior.DeviceParts;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.Batch;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.Piece;
import dev.sparrow.embedding.internal.batch.Topology;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.embedding.internal.exchange.Spread;
import dev.sparrow.embedding.internal.pipeline.DenseStage;
import dev.sparrow.embedding.internal.pipeline.DenseStep;
import dev.sparrow.embedding.internal.pipeline.NoDense;
import dev.sparrow.embedding.internal.pipeline.StepOutput;
import dev.sparrow.embedding.internal.table.ShardSetup;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A model of one table, with its parts on a device. */
final class TinyModel {
    static final int EXAMPLES = 4;
    static final long MEMORY = 1 << 20;
    private static final TableSpec TABLE =
            new TableSpec("user", 10, 4, IdMapping.IDENTITY, Optimizer.ADAGRAD, 0.1f, 0.5f);
    private static final ModelSettings LEARNING = new ModelSettings(List.of(), List.of(), Optimizer.SGD, 0.1f, 0);
    private static final BatchFormat FORMAT = BatchFormat.ofIds(1, EXAMPLES, EXAMPLES);
    private static final Topology TOPOLOGY = new Topology(
            List.of(new ShardLayout(
                    List.of(TableSlice.whole(TABLE, 0)), List.of(TABLE), List.of(new Feature(0, Pooling.SUM)))),
            FORMAT);

    /** Its loss is half the sum of the squares of the pooled vectors, so they are their own gradient. */
    private static final class Squares extends NoDense {
        Squares(Device device) {
            super(device, EXAMPLES, TABLE.dim());
        }

        @Override
        public List<Op> forward(DenseStep step, Buffer payload, StepOutput output) {
            Buffer vectors = pooled(step.examples()).bytes();
            return List.of(new Op.Host("loss", () -> {
                float loss = 0;
                for (float value : vectors.onHost().toArray(ValueLayout.JAVA_FLOAT)) {
                    loss += value * value / 2;
                }
                Memory.setFloat(output.meanLoss().address(), 0, loss);
            }));
        }
    }

    private TinyModel() {}

    static DeviceParts on(Device device) {
        return on(device, UnaryOperator.identity());
    }

    static DeviceParts on(Device device, UnaryOperator<DenseStage> wrapper) {

        return DeviceParts.allocate(
                device,
                new ShardSetup(TOPOLOGY, 0, 1, null, new Counters()),
                wrapper.apply(new Squares(device)),
                LEARNING,
                1,
                Optional.empty());
    }

    static ActorRuntime start(DeviceParts parts) {
        return new ActorRuntime(
                new ActorSetup(TOPOLOGY, Spread.alone(1), List.of(parts), Schedule.CONSTANT, Clock.at(0)),
                Optional.empty(),
                Optional.empty());
    }

    /** Examples of one user, written into the buffer. */
    static Piece batch(Buffer buffer, long user) {
        InputLists.Entry list = FORMAT.lists(buffer)
                .build(1)
                .add(new InputLists.Form(EXAMPLES, EXAMPLES, Long.BYTES, InputLists.Bounds.LENGTHS, false));
        for (int example = 0; example < EXAMPLES; example++) {

            Memory.setLong(list.ids().address(), example, user);
            Memory.setInt(list.bounds().address(), example, 1);
        }
        return Piece.whole(new Batch(buffer, EXAMPLES));
    }

    static Piece batch(Device device, long user) {
        return batch(device.allocateHost(FORMAT.maxBytes()), user);
    }
}
