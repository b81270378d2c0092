package dev.sparrow.actors.internal.protocol;

import akka.actor.Address;
import akka.actor.typed.ActorRef;
import java.util.List;
import java.util.Map;

/** How a process finds its cluster, before Akka is asked to join it. */
public sealed interface DoorCommand {
    /**
     * Asks to be let in, or tells a stray seed of the cluster.
     *
     * @param badge all that two members have to agree on
     * @param weight that of the sender's cluster; 0 if it is in none
     */
    record Knock(ActorRef<DoorCommand> from, Map<String, String> badge, int weight) implements DoorCommand, Remote {}

    record Welcome(ActorRef<DoorCommand> from, int weight) implements DoorCommand, Remote {}

    record Refusal(ActorRef<DoorCommand> from, String reason) implements DoorCommand, Remote {}

    /** The seeds, as their names resolve now, and the members that were last known. */
    record Contacts(List<Address> addresses, boolean mayFound) implements DoorCommand {}

    record Tick() implements DoorCommand {}
}
