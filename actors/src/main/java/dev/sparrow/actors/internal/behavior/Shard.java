package dev.sparrow.actors.internal.behavior;

import static java.util.Objects.requireNonNull;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.sparrow.actors.internal.protocol.CoordinatorCommand;
import dev.sparrow.actors.internal.protocol.DeviceCommand;
import dev.sparrow.actors.internal.protocol.OptimizerCommand;
import dev.sparrow.actors.internal.protocol.PrefetcherCommand;
import dev.sparrow.actors.internal.protocol.ShardCommand;
import dev.sparrow.actors.internal.protocol.Transfer;
import dev.sparrow.engine.internal.batch.Batch;
import dev.sparrow.engine.internal.device.Event;
import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.device.Rates;
import dev.sparrow.engine.internal.pipeline.DenseStage;
import dev.sparrow.engine.internal.pipeline.StepOrder;
import dev.sparrow.engine.internal.pipeline.Work;
import dev.sparrow.engine.internal.table.ShardTables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Owns one device's part of every table. It runs the step order, and asks for each stage as its turn comes. */
public final class Shard extends Actor<ShardCommand> {

    public record Peers(
            ActorRef<CoordinatorCommand> coordinator,
            ActorRef<DeviceCommand> device,
            ActorRef<PrefetcherCommand> prefetcher,
            ActorRef<OptimizerCommand> optimizer) {}

    /** What is known of a step that is under way. */
    private static final class Step {
        final int examples;
        long update;

        @Nullable
        Rates rates;

        Step(int examples) {
            this.examples = examples;
        }
    }

    private final ShardTables tables;
    private final DenseStage dense;
    private final StepSlots slots;
    private final Peers peers;
    private final StepOrder order = new StepOrder(this::issue);
    private final Map<Long, Step> steps = new HashMap<>();

    private Shard(ActorContext<ShardCommand> context, DeviceParts parts, Peers peers) {
        super(context);
        tables = parts.tables();
        dense = parts.dense();
        slots = parts.slots();
        this.peers = peers;
    }

    public static Behavior<ShardCommand> create(DeviceParts parts, Peers peers) {
        return Behaviors.setup(context -> new Shard(context, parts, peers));
    }

    @Override
    void on(ShardCommand command) {
        switch (command) {
            case ShardCommand.Prefetch prefetch -> {
                steps.put(prefetch.step(), new Step(prefetch.examples()));
                order.prefetch();
            }
            case ShardCommand.Forward _ -> order.forward();
            case ShardCommand.Backward backward -> {
                step(backward.step()).update = backward.update();
                order.backward();
            }
            case ShardCommand.Release _ -> order.release();
            case ShardCommand.Recorded recorded -> order.recorded(recorded.work(), recorded.event());
            case ShardCommand.UseRates use -> step(use.step()).rates = use.rates();
            case ShardCommand.Finished finished -> {
                steps.remove(finished.step());
                peers.coordinator().tell(new CoordinatorCommand.Finished(finished.step()));
            }
            case ShardCommand.Move move ->
                peers.device().tell(new DeviceCommand.RunBetweenSteps(opsOf(move.transfer()), move.done()));
        }
    }

    private void issue(Work work, List<Event> after) {
        long number = work.step();
        Step step = step(number);
        ActorRef<ShardCommand> self = getContext().getSelf();
        switch (work.stage()) {
            case PREFETCH ->
                peers.prefetcher().tell(new PrefetcherCommand.Prefetch(number, step.examples, after, self));
            case FORWARD -> run(work, after, forward(number, step.examples));
            case DENSE_BACKWARD -> run(work, after, dense.backward(step.examples));
            case DENSE_UPDATE -> peers.optimizer().tell(new OptimizerCommand.Update(number, step.update, after, self));
            case BACKWARD ->
                run(
                        work,
                        after,
                        tables.update(number, dense.pooledGradient(step.examples), requireNonNull(step.rates)));
            case RELEASE -> run(work, after, List.of());
        }
    }

    private List<Op> forward(long step, int examples) {
        List<Op> ops = new ArrayList<>();
        ops.add(tables.lookup(step, dense.pooled(examples)));
        ops.addAll(dense.forward(new Batch(slots.payload(step), examples), slots.output(step)));
        return ops;
    }

    private List<Op> opsOf(Transfer.Rows transfer) {
        return switch (transfer) {
            case Transfer.ReadRows read -> tables.read(read.table(), read.firstRow(), read.block());
            case Transfer.WriteRows write -> tables.write(write.table(), write.block());
        };
    }

    private void run(Work work, List<Event> after, List<Op> ops) {
        peers.device()
                .tell(new DeviceCommand.RunStage(work, after, ops, getContext().getSelf()));
    }

    private Step step(long number) {
        return requireNonNull(steps.get(number), "The step was never prefetched");
    }
}
