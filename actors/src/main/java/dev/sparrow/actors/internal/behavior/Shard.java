package dev.sparrow.actors.internal.behavior;

import static java.util.Objects.requireNonNull;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.sparrow.actors.internal.protocol.DeviceCommand;
import dev.sparrow.actors.internal.protocol.OptimizerCommand;
import dev.sparrow.actors.internal.protocol.PrefetcherCommand;
import dev.sparrow.actors.internal.protocol.ShardCommand;
import dev.sparrow.device.internal.Op;
import dev.sparrow.embedding.internal.exchange.Exchange;
import dev.sparrow.embedding.internal.exchange.Link;
import dev.sparrow.embedding.internal.pipeline.DenseStage;
import dev.sparrow.embedding.internal.pipeline.DenseStep;
import dev.sparrow.embedding.internal.pipeline.OrderedWork;
import dev.sparrow.embedding.internal.pipeline.StepOrder;
import dev.sparrow.embedding.internal.table.StepRows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Owns the order of one device's steps, and its forward and backward passes: the lookups, the exchange with other devices, and
 * the dense stage. A request waits, with all that came after it, until the prefetcher has sent the rows that it needs.
 */
public final class Shard extends Actor<ShardCommand> {
    public record Peers(
            ActorRef<DeviceCommand> device,
            ActorRef<PrefetcherCommand> prefetcher,
            ActorRef<OptimizerCommand> optimizer,
            Link link) {}

    /** A request that has its place in the order, and is submitted once the step's rows are there. */
    private record Waiting(long step, Consumer<StepRows> submit) {}

    private final Exchange exchange;
    private final DenseStage dense;
    private final StepSlots slots;
    private final Peers peers;
    private final StepOrder order = new StepOrder();
    private final Map<Long, DenseStep> steps = new HashMap<>();
    private final Map<Long, StepRows> resolved = new HashMap<>();
    private final Deque<Waiting> waiting = new ArrayDeque<>();

    /** 0 before the first training step. Rows that had expired by then were not loaded. */
    private long lastTurn;

    private Shard(
            ActorContext<ShardCommand> context, Exchange exchange, DenseStage dense, StepSlots slots, Peers peers) {
        super(context);
        this.exchange = exchange;
        this.dense = dense;
        this.slots = slots;
        this.peers = peers;
    }

    public static Behavior<ShardCommand> create(Exchange exchange, DenseStage dense, StepSlots slots, Peers peers) {
        return Behaviors.setup(context -> new Shard(context, exchange, dense, slots, peers));
    }

    @Override
    protected void on(ShardCommand command) {
        switch (command) {
            case ShardCommand.Prefetch(long turn, int examples) -> prefetch(order.prefetch(), turn, examples);
            case ShardCommand.Forward _ -> {
                OrderedWork forward = order.forward();
                withRows(forward, rows -> forward(forward, rows));
            }
            case ShardCommand.Backward request -> {
                StepOrder.Backward backward = order.backward();
                withRows(backward.gradients(), rows -> backward(backward, rows, request));
            }
            case ShardCommand.Release(CompletableFuture<Void> done) -> {
                OrderedWork release = order.release();
                withRows(release, rows -> release(release, rows, done));
            }
            case ShardCommand.Move move ->
                peers.prefetcher()
                        .tell(new PrefetcherCommand.Move(
                                move.transfer().isBehindSteps() ? order.transferBehindSteps() : order.transfer(),
                                move.transfer(),
                                order.prefetched(),
                                move.done()));
            case ShardCommand.Resolved(long step, StepRows rows) -> resolved.put(step, rows);
        }
        for (StepRows rows;
                !waiting.isEmpty() && (rows = resolved.get(waiting.getFirst().step())) != null; ) {
            waiting.remove().submit().accept(rows);
        }
    }

    private void prefetch(OrderedWork prefetch, long turn, int examples) {
        steps.put(prefetch.work().step(), new DenseStep(turn, slots.share(), examples));
        peers.prefetcher()
                .tell(new PrefetcherCommand.Prefetch(
                        prefetch, turn, examples, getContext().getSelf()));
    }

    private void forward(OrderedWork forward, StepRows rows) {
        long number = forward.work().step();
        DenseStep step = requireNonNull(steps.get(number));
        boolean learns = step.turn() > 0;
        List<Op> ops = new ArrayList<>(rows.beforeLookup().ops(learns ? step.turn() - 1 : lastTurn, learns));
        lastTurn = Math.max(lastTurn, step.turn());
        ops.addAll(dense.beforeLookup(step, slots.payload(number)));
        ops.addAll(exchange.lookup(peers.link(), rows, number, step.examplesInAll()));
        ops.addAll(dense.forward(step, slots.payload(number), slots.output(number)));
        peers.device().tell(new DeviceCommand.Enqueue(forward.with(ops)));
    }

    private void backward(StepOrder.Backward backward, StepRows rows, ShardCommand.Backward request) {
        long number = backward.gradients().work().step();
        DenseStep step = end(number);
        List<Op> ops = new ArrayList<>(dense.backward(step));
        ops.addAll(rows.sumReplicas());
        ops.addAll(exchange.shareGradients(peers.link(), number, step.examplesInAll()));
        peers.device().tell(new DeviceCommand.Enqueue(backward.gradients().with(ops)));
        peers.optimizer().tell(new OptimizerCommand.Update(request.update(), backward, rows, request.done()));
    }

    private void release(OrderedWork release, StepRows rows, CompletableFuture<Void> done) {
        boolean learns = end(release.work().step()).turn() > 0;
        peers.device().tell(new DeviceCommand.Enqueue(release.with(rows.release(learns), done)));
    }

    private void withRows(OrderedWork stage, Consumer<StepRows> submit) {
        waiting.add(new Waiting(stage.work().step(), submit));
    }

    private DenseStep end(long number) {
        resolved.remove(number);
        return requireNonNull(steps.remove(number));
    }
}
