package dev.sparrow.actors.internal.behavior;

import static java.util.Objects.requireNonNull;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.sparrow.actors.internal.protocol.DeviceCommand;
import dev.sparrow.actors.internal.protocol.PrefetcherCommand;
import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.pipeline.Work;
import dev.sparrow.engine.internal.table.ShardTables;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Issues P for a step once both the shard's request and the batch itself are there. */
public final class Prefetcher extends Actor<PrefetcherCommand> {
    private final ShardTables tables;
    private final StepSlots slots;
    private final ActorRef<DeviceCommand> device;
    private final Map<Long, PrefetcherCommand.Prefetch> requests = new HashMap<>();
    private final Set<Long> arrivals = new HashSet<>();

    private Prefetcher(
            ActorContext<PrefetcherCommand> context,
            ShardTables tables,
            StepSlots slots,
            ActorRef<DeviceCommand> device) {
        super(context);
        this.tables = tables;
        this.slots = slots;
        this.device = device;
    }

    public static Behavior<PrefetcherCommand> create(
            ShardTables tables, StepSlots slots, ActorRef<DeviceCommand> device) {
        return Behaviors.setup(context -> new Prefetcher(context, tables, slots, device));
    }

    @Override
    void on(PrefetcherCommand command) {
        long step = switch (command) {
            case PrefetcherCommand.Prefetch request -> {
                requests.put(request.step(), request);
                yield request.step();
            }
            case PrefetcherCommand.Arrived arrived -> {
                arrivals.add(arrived.step());
                yield arrived.step();
            }
        };
        if (requests.containsKey(step) && arrivals.remove(step)) {
            PrefetcherCommand.Prefetch request = requireNonNull(requests.remove(step));
            List<Op> ops = tables.prefetch(
                    step, slots.format().lists(slots.payload(step), request.examples()), request.examples());
            device.tell(new DeviceCommand.RunStage(
                    new Work(Work.Stage.PREFETCH, step), request.after(), ops, request.shard()));
        }
    }
}
