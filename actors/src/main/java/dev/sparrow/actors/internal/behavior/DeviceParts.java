package dev.sparrow.actors.internal.behavior;

import dev.sparrow.engine.internal.batch.BatchFormat;
import dev.sparrow.engine.internal.batch.ShardLayout;
import dev.sparrow.engine.internal.batch.TableSlice;
import dev.sparrow.engine.internal.device.Device;
import dev.sparrow.engine.internal.device.Stream;
import dev.sparrow.engine.internal.pipeline.DenseOptimizer;
import dev.sparrow.engine.internal.pipeline.DenseStage;
import dev.sparrow.engine.internal.table.ShardTables;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.planner.internal.Plan;
import java.util.List;

/** What one device's actors are given. It is all allocated before they start, so that none of them has to wait. */
public record DeviceParts(
        Stream compute,
        Stream prefetch,
        ShardTables tables,
        DenseStage dense,
        DenseOptimizer optimizer,
        StepSlots slots) {

    public static DeviceParts allocate(
            Device device, Plan plan, ModelSpec model, BatchFormat format, DenseStage dense) {
        List<TableSlice> slices =
                plan.tables().stream().map(DeviceParts::firstShard).toList();
        return new DeviceParts(
                device.newStream(Device.Priority.COMPUTE),
                device.newStream(Device.Priority.PREFETCH),
                new ShardTables(
                        device,
                        new ShardLayout(slices, model.features()),
                        model.seed(),
                        format.maxExamples(),
                        format.maxIds()),
                dense,
                new DenseOptimizer(
                        device, dense, model.dense().optimizer(), model.dense().learningRate()),
                new StepSlots(device, format));
    }

    private static TableSlice firstShard(Plan.TablePlan table) {
        Plan.Placement shard = table.shards().getFirst();
        return new TableSlice(table.table(), shard.rowOffset(), shard.rows(), shard.columnOffset(), shard.columns());
    }
}
