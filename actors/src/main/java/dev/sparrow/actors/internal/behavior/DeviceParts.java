package dev.sparrow.actors.internal.behavior;

import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Stream;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.embedding.internal.exchange.Exchange;
import dev.sparrow.embedding.internal.exchange.PeerCopies;
import dev.sparrow.embedding.internal.pipeline.DenseOptimizer;
import dev.sparrow.embedding.internal.pipeline.DenseStage;
import dev.sparrow.embedding.internal.table.RowResolver;
import dev.sparrow.embedding.internal.table.ShardSetup;
import java.util.Optional;

/** The parts of one device, which the conductor hands out to their owners. They are all allocated before they start, so that none of them has to wait. */
public record DeviceParts(
        Device device,
        Stream compute,
        Stream prefetch,
        ShardLayout layout,
        RowResolver resolver,
        Exchange exchange,
        DenseStage dense,
        DenseOptimizer optimizer,
        StepSlots slots) {
    public static DeviceParts allocate(
            Device device,
            ShardSetup shard,
            DenseStage dense,
            ModelSettings learning,
            int prefetchDepth,
            Optional<PeerCopies> peers) {
        var exchange = Exchange.allocate(device, shard.topology(), shard.device(), dense, peers);
        return new DeviceParts(
                device,
                device.newStream(Device.Priority.COMPUTE),
                device.newStream(Device.Priority.PREFETCH),
                shard.layout(),
                new RowResolver(device, shard, exchange.gradients(), exchange.replicaSums()),
                exchange,
                dense,
                new DenseOptimizer(device, dense, learning),
                new StepSlots(device, shard.topology(), shard.device(), prefetchDepth));
    }
}
