package dev.sparrow.actors.internal.behavior;

import static java.util.Objects.requireNonNull;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.ChildFailed;
import akka.actor.typed.Terminated;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.sparrow.actors.internal.protocol.CoordinatorCommand;
import dev.sparrow.actors.internal.protocol.DeviceCommand;
import dev.sparrow.actors.internal.protocol.OptimizerCommand;
import dev.sparrow.actors.internal.protocol.PrefetcherCommand;
import dev.sparrow.actors.internal.protocol.ShardCommand;
import dev.sparrow.actors.internal.protocol.Transfer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Owns the step count and the other actors. When one of them fails, it fails with the same cause. */
public final class Coordinator extends Actor<CoordinatorCommand> {

    /** Where the caller and the data plane send their messages. */
    public record Addresses(ActorRef<CoordinatorCommand> coordinator, ActorRef<PrefetcherCommand> prefetcher) {}

    private record Ending(long updates, CompletableFuture<Long> done) {}

    private final ActorRef<ShardCommand> shard;
    private final ActorRef<OptimizerCommand> optimizer;
    private final Map<Long, Ending> endings = new HashMap<>();
    private long step;
    private long updates;

    private Coordinator(
            ActorContext<CoordinatorCommand> context, DeviceParts parts, CompletableFuture<Addresses> started) {
        super(context);
        ActorRef<DeviceCommand> device =
                child(context, DeviceActor.create(parts.compute(), parts.prefetch()), "device");
        ActorRef<PrefetcherCommand> prefetcher =
                child(context, Prefetcher.create(parts.tables(), parts.slots(), device), "prefetcher");
        optimizer = child(context, OptimizerManager.create(parts.optimizer(), device), "optimizer");
        shard = child(
                context,
                Shard.create(parts, new Shard.Peers(context.getSelf(), device, prefetcher, optimizer)),
                "shard");
        started.complete(new Addresses(context.getSelf(), prefetcher));
    }

    /** The coordinator, under a parent that reports why it stopped. */
    public static Behavior<Void> guarded(
            DeviceParts parts, CompletableFuture<Addresses> started, Consumer<Throwable> onFailure) {
        return Behaviors.setup(context -> {
            child(
                    context,
                    Behaviors.<CoordinatorCommand>setup(own -> new Coordinator(own, parts, started)),
                    "coordinator");
            return Behaviors.receiveSignal((_, signal) -> {
                if (signal instanceof ChildFailed failed) {
                    onFailure.accept(failed.getCause());
                }
                return signal instanceof Terminated ? Behaviors.stopped() : Behaviors.same();
            });
        });
    }

    @Override
    void on(CoordinatorCommand command) {
        switch (command) {
            case CoordinatorCommand.Prefetch prefetch ->
                shard.tell(new ShardCommand.Prefetch(prefetch.step(), prefetch.examples()));
            case CoordinatorCommand.Forward _ -> shard.tell(new ShardCommand.Forward());
            case CoordinatorCommand.Backward backward ->
                end(new ShardCommand.Backward(step, ++updates), backward.done());
            case CoordinatorCommand.Release release -> end(new ShardCommand.Release(), release.done());
            case CoordinatorCommand.Finished finished -> {
                Ending ending = requireNonNull(endings.remove(finished.step()));
                ending.done().complete(ending.updates());
            }
            case CoordinatorCommand.Move move -> move(move);
        }
    }

    private void end(ShardCommand command, CompletableFuture<Long> done) {
        endings.put(step++, new Ending(updates, done));
        shard.tell(command);
    }

    private void move(CoordinatorCommand.Move move) {

        switch (move.transfer()) {
            case Transfer.Rows rows -> shard.tell(new ShardCommand.Move(rows, move.done()));
            case Transfer.Dense dense -> optimizer.tell(new OptimizerCommand.Move(dense, move.done()));
        }
    }

    private static <T> ActorRef<T> child(ActorContext<?> context, Behavior<T> behavior, String name) {
        ActorRef<T> child = context.spawn(behavior, name);
        context.watch(child);
        return child;
    }
}
