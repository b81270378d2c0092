package dev.sparrow.actors.internal.protocol;

import akka.actor.typed.ActorRef;
import dev.sparrow.engine.internal.device.Event;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Asks of an optimizer manager. */
public sealed interface OptimizerCommand {

    /** Updates the dense weights, and tells the shard the rates for its rows. Updates count from 1. */
    record Update(long step, long update, List<Event> after, ActorRef<ShardCommand> shard)
            implements OptimizerCommand {}

    record Move(Transfer.Dense transfer, CompletableFuture<Void> done) implements OptimizerCommand {}
}
