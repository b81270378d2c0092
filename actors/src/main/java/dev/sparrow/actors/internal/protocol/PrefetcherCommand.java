package dev.sparrow.actors.internal.protocol;

import akka.actor.typed.ActorRef;
import dev.sparrow.engine.internal.device.Event;
import java.util.List;

/** Asks of a prefetcher. A step's request and its payload may come in either order. */
public sealed interface PrefetcherCommand {
    record Prefetch(long step, int examples, List<Event> after, ActorRef<ShardCommand> shard)
            implements PrefetcherCommand {}

    /** From the data plane: the step's batch is whole. */
    record Arrived(long step) implements PrefetcherCommand {}
}
