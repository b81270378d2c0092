package dev.sparrow.actors.internal.cluster;

import static java.util.Objects.requireNonNull;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.sparrow.actors.internal.behavior.Actor;
import dev.sparrow.actors.internal.protocol.CoordinatorCommand;
import dev.sparrow.actors.internal.protocol.NodeCommand;
import dev.sparrow.actors.internal.protocol.Verdict;
import dev.sparrow.actors.internal.transport.RunId;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Speaks for a node. It hands each duty to a thread, one at a time, and repeats that thread's reports until they are answered. */
public final class NodeAgent extends Actor<NodeCommand> {
    private record Open(CoordinatorCommand.Contribute part, CompletableFuture<Verdict> verdict, long tick) {}

    private final ActorRef<CoordinatorCommand> singleton;
    private final String machine;
    private final Consumer<Duty> worker;
    private final Map<Long, Open> open = new TreeMap<>();
    private @Nullable Duty duty;
    private @Nullable RunId last;
    /** Set once the duty's thread is done. */
    private NodeCommand.@Nullable Ended ending;

    private long rounds;
    private long ticks;

    private NodeAgent(
            ActorContext<NodeCommand> context,
            ActorRef<CoordinatorCommand> singleton,
            String machine,
            Consumer<Duty> worker) {
        super(context);
        this.singleton = singleton;
        this.machine = machine;
        this.worker = worker;
    }

    /** {@code worker} must not block. */
    public static Behavior<NodeCommand> create(
            ActorRef<CoordinatorCommand> singleton, String machine, Consumer<Duty> worker) {
        return Behaviors.setup(context -> new NodeAgent(context, singleton, machine, worker));
    }

    @Override
    protected void on(NodeCommand command) {
        switch (command) {
            case NodeCommand.Start start -> start(start);
            case NodeCommand.Stop(RunId id) ->
                dutyOf(id).ifPresent(unwanted -> {
                    unwanted.stopped().complete(null);
                    freeIfOver();
                });
            case NodeCommand.Tell tell ->
                dutyOf(tell.id()).ifPresent(own -> {
                    var part = new CoordinatorCommand.Contribute(
                            getContext().getSelf(), tell.id(), rounds++, tell.report());
                    open.put(part.round(), new Open(part, tell.verdict(), ticks));
                    own.coordinator().tell(part);
                });
            case NodeCommand.Decided decided ->
                dutyOf(decided.id())
                        .map(_ -> open.remove(decided.round()))
                        .ifPresent(asked -> asked.verdict().complete(decided.verdict()));
            case NodeCommand.Ended ended -> {
                ending = ended;
                offer();
                freeIfOver();
            }
            case NodeCommand.Tick _ -> tick();
        }
    }

    private void start(NodeCommand.Start start) {
        if (duty == null && !start.id().equals(last)) {
            last = start.id();
            rounds = 0;
            duty = new Duty(start, getContext().getSelf());
            worker.accept(duty);
        }
    }

    private void tick() {
        if (ticks++ % 2 == 0) {
            offer();
        }
        for (Open asked : open.values()) {
            if (ticks > asked.tick() + 2) {
                requireNonNull(duty).coordinator().tell(asked.part());
            }
        }
    }

    /** A fault is repeated until the coordinator has heard it, and says stop. */
    private void freeIfOver() {
        if (ending != null && requireNonNull(duty).stopped().isDone()) {
            duty = null;
            ending = null;
            open.clear();
            offer();
        }
    }

    private void offer() {
        singleton.tell(new CoordinatorCommand.Offer(
                getContext().getSelf(),
                machine,
                duty == null ? null : duty.id(),
                ending == null ? null : ending.fault().orElse(null)));
    }

    private Optional<Duty> dutyOf(RunId id) {
        return Optional.ofNullable(duty).filter(own -> own.id().equals(id));
    }
}
