package dev.sparrow.actors.internal;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import dev.sparrow.actors.internal.behavior.Coordinator;
import dev.sparrow.actors.internal.behavior.DeviceParts;
import dev.sparrow.actors.internal.behavior.StepSlots;
import dev.sparrow.actors.internal.protocol.CoordinatorCommand;
import dev.sparrow.actors.internal.protocol.PrefetcherCommand;
import dev.sparrow.actors.internal.protocol.Transfer;
import dev.sparrow.actors.internal.transport.DataPlane;
import dev.sparrow.actors.internal.transport.Frame;
import dev.sparrow.actors.internal.transport.Receiver;
import dev.sparrow.actors.internal.transport.RunId;
import dev.sparrow.actors.internal.transport.SharedMemory;
import dev.sparrow.engine.internal.batch.Batch;
import dev.sparrow.engine.internal.cpu.Threads;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.pipeline.StepOutput;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/**
 * Drives the actors, from one thread. A step is {@link #prefetch}, {@link #forward}, then {@link #backward} or
 * {@link #release}; the next step's prefetch may come at any point after this one's. The calls only enqueue. Once
 * anything has failed, every call and every wait throws that cause. Close it before the device.
 */
public final class ActorRuntime implements AutoCloseable {
    /** How many steps may have been prefetched and not yet awaited. */
    public static final int MAX_OPEN_STEPS = StepSlots.COUNT;

    /** A step that has ended. Its buffers hold until {@link #MAX_OPEN_STEPS} later steps have been prefetched. */
    public record StepResult(long updates, int examples, Buffer labels, StepOutput output) {}

    private record OpenStep(long number, int examples, CompletableFuture<Long> done) {}

    private final DeviceParts parts;
    private final Replies replies = new Replies();
    private final ActorThreads threads = new ActorThreads();
    private final ActorSystem<Void> system;
    private final ActorRef<CoordinatorCommand> coordinator;
    private final DataPlane plane;
    private final Deque<OpenStep> prefetched = new ArrayDeque<>();
    private final Deque<OpenStep> ending = new ArrayDeque<>();
    private long nextStep;

    public ActorRuntime(DeviceParts parts) {
        this.parts = parts;
        CompletableFuture<Coordinator.Addresses> started = replies.expect();
        system = threads.start(Coordinator.guarded(parts, started, replies::fail));
        var _ = system.getWhenTerminated()
                .whenComplete((_, cause) -> replies.fail(new IllegalStateException("The actors have stopped.", cause)));
        try {
            Coordinator.Addresses addresses = Threads.await(started);
            coordinator = addresses.coordinator();
            plane = new DataPlane(
                    SharedMemory.root(),
                    RunId.fresh(),
                    new Inbox(parts.slots(), addresses.prefetcher()),
                    replies::fail);
        } catch (RuntimeException | Error e) {
            threads.stop(system);
            throw e;
        }
    }

    /** Sends the batch to the device. Its buffer is free again on return. */
    public void prefetch(Batch batch) {
        if (openSteps() == MAX_OPEN_STEPS) {
            throw new IllegalStateException("prefetch is out of order: await the oldest step first.");
        }
        var step = new OpenStep(nextStep++, batch.examples(), replies.expect());
        prefetched.add(step);
        plane.send(Frame.Kind.BATCH, 0, step.number(), batch.payload());
        coordinator.tell(new CoordinatorCommand.Prefetch(step.number(), step.examples()));
    }

    public void forward() {
        replies.throwIfFailed();
        coordinator.tell(new CoordinatorCommand.Forward());
    }

    public void backward() {
        coordinator.tell(new CoordinatorCommand.Backward(end()));
    }

    /** Ends the step with no update. */
    public void release() {
        coordinator.tell(new CoordinatorCommand.Release(end()));
    }

    public int openSteps() {
        return prefetched.size() + ending.size();
    }

    /** Waits for the oldest step that was ended and not yet awaited. */
    public StepResult awaitStep() {
        OpenStep step = ending.remove();
        long updates = Threads.await(step.done());
        StepSlots slots = parts.slots();
        return new StepResult(
                updates,
                step.examples(),
                slots.format().labels(slots.payload(step.number()), step.examples()),
                slots.output(step.number()));
    }

    /** Moves weights and waits for it. No step may be open. */
    public void move(Transfer transfer) {
        if (openSteps() > 0) {
            throw new IllegalStateException("Weights can be moved only once every step has been awaited.");
        }
        CompletableFuture<Void> done = replies.expect();
        coordinator.tell(new CoordinatorCommand.Move(transfer, done));
        Threads.await(done);
    }

    /** How long the compute stream has waited for rows. */
    public long stalledNanos() {
        return parts.compute().stalledNanos();
    }

    @Override
    public void close() {
        // Akka and Aeron would cut their shutdown short for an interrupt, and swallow it.
        boolean interrupted = Thread.interrupted();
        try (plane) {
            threads.stop(system);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private CompletableFuture<Long> end() {
        replies.throwIfFailed();
        if (prefetched.isEmpty()) {
            throw new IllegalStateException(
                    "There is no step to end. A step is prefetch, forward, then backward or release.");
        }
        ending.add(prefetched.remove());
        return ending.getLast().done();
    }

    private record Inbox(StepSlots slots, ActorRef<PrefetcherCommand> prefetcher) implements Receiver {
        @Override
        public Buffer destination(Frame frame) {
            return slots.payload(frame.step());
        }

        @Override
        public void arrived(Frame last) {
            prefetcher.tell(new PrefetcherCommand.Arrived(last.step()));
        }
    }
}
