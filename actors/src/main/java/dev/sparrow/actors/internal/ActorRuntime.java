package dev.sparrow.actors.internal;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.sparrow.actors.internal.behavior.ActorSetup;
import dev.sparrow.actors.internal.behavior.Conductor;
import dev.sparrow.actors.internal.behavior.DeviceParts;
import dev.sparrow.actors.internal.behavior.PayloadReceiver;
import dev.sparrow.actors.internal.behavior.StepSlots;
import dev.sparrow.actors.internal.protocol.ConductorCommand;
import dev.sparrow.actors.internal.protocol.OptimizerCommand;
import dev.sparrow.actors.internal.system.ActorThreads;
import dev.sparrow.actors.internal.system.HostSystem;
import dev.sparrow.actors.internal.system.Interrupts;
import dev.sparrow.actors.internal.transport.DataPlane;
import dev.sparrow.actors.internal.transport.PeerNetwork;
import dev.sparrow.actors.internal.transport.RunId;
import dev.sparrow.actors.internal.transport.Sent;
import dev.sparrow.actors.internal.transport.SharedMemory;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.embedding.internal.batch.Piece;
import dev.sparrow.embedding.internal.exchange.Payload;
import dev.sparrow.embedding.internal.exchange.Router;
import dev.sparrow.embedding.internal.pipeline.StateView;
import dev.sparrow.embedding.internal.table.RowTransfer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Drives the actors of one process, from one thread. All processes of a run make the same calls, and each numbers its own
 * devices from 0.
 *
 * <p>A step is {@link #send}, {@link #prefetch}, {@link #forward}, then {@link #backward} or {@link #release}. The next step's
 * prefetch may come at any point after this one's, and batches may be sent further ahead. The calls only enqueue. Once anything
 * has failed, every call and every wait throws that cause. Closing it stops the devices; their owner frees them afterwards.
 */
public final class ActorRuntime implements AutoCloseable {
    private record OpenStep(long number, int examples, CompletableFuture<Long> done) {}

    /** Initialised on first use, or by {@link #prepare}. */
    private static final class Akka {
        static final Config SETTINGS = ConfigFactory.parseResources(ActorRuntime.class, "alone.conf")
                .withFallback(ActorThreads.SETTINGS)
                .resolve();
    }

    private final List<DeviceParts> devices;
    private final int node;
    private final int allDevices;
    private final List<StepSlots> slots;
    private final Replies replies = new Replies();

    private final HostAllocator staging = new HostAllocator(Long.MAX_VALUE);
    private final Router router;
    private final DataPlane plane;
    private final ActorRef<ConductorCommand> conductor;
    private final Deque<OpenStep> sent = new ArrayDeque<>();
    private final Deque<OpenStep> prefetched = new ArrayDeque<>();
    private final Deque<OpenStep> ending = new ArrayDeque<>();
    private Runnable stopActors = () -> {};
    private long nextStep;

    public ActorRuntime(ActorSetup setup, Optional<PeerNetwork> network, Optional<HostSystem> host) {
        devices = setup.devices();
        node = setup.spread().node();
        allDevices = setup.topology().devices();
        slots = devices.stream().map(DeviceParts::slots).toList();
        CompletableFuture<Conductor.Addresses> started = replies.expect();
        try {
            router = new Router(setup.topology(), setup.spread().nodes(), staging::allocate);
            RunId id = network.map(PeerNetwork::id).orElseGet(RunId::fresh);
            plane = new DataPlane(
                    SharedMemory.root(),
                    id,
                    network,
                    new PayloadReceiver(setup, staging::allocate, started),
                    replies::fail);
        } catch (RuntimeException | Error e) {
            staging.close();
            throw e;
        }
        try {
            Behavior<Void> guardian = Conductor.guarded(setup, plane, started, replies::fail);
            if (host.isPresent()) {
                stopActors = host.get().start(guardian, replies::fail);
            } else {
                var threads = new ActorThreads();
                stopActors = threads::stop;
                threads.start(guardian, Akka.SETTINGS, replies::fail);
            }
            conductor = Threads.await(started).conductor();
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** Reads Akka's settings on a new thread, so that the caller can read its input meanwhile. */
    public static Thread prepare() {
        return Thread.ofPlatform().daemon().name("sparrow-prepare").start(() -> {
            // Akka adds the defaults once more, from a cache that this fills.
            var _ = Akka.SETTINGS.withFallback(ConfigFactory.defaultReference());
        });
    }

    /** Whether another batch may be sent before the oldest step has been awaited. */
    public boolean hasRoom() {
        return sent.size() + prefetched.size() + ending.size()
                < slots.getFirst().count();
    }

    /** Sends every device of the run its part of what this process has of the batch. The buffer is free again on return. */
    public void send(Piece batch) {
        if (!hasRoom()) {
            throw new IllegalStateException("send is out of order: await the oldest step first.");
        }
        var step = new OpenStep(nextStep++, batch.examplesInAll(), replies.expect());
        sent.add(step);
        for (int device = 0; device < allDevices; device++) {
            plane.send(Payload.BATCH, node, device, step.number(), router.partOf(batch, device));
        }
    }

    /** Prefetches the oldest batch that was sent. A step that {@code learns} gives new ids rows in collision-free tables. */
    public void prefetch(boolean learns) {
        OpenStep step = advance(sent, prefetched);
        conductor.tell(new ConductorCommand.Prefetch(step.examples(), learns));
    }

    public void forward() {
        replies.throwIfFailed();
        conductor.tell(new ConductorCommand.Forward());
    }

    public void backward() {
        conductor.tell(new ConductorCommand.Backward(advance(prefetched, ending).done()));
    }

    /** Ends the step with no update. */
    public void release() {
        conductor.tell(new ConductorCommand.Release(advance(prefetched, ending).done()));
    }

    /** The steps that were ended and not yet awaited. */
    public int endingSteps() {
        return ending.size();
    }

    /** Waits for the oldest of them. */
    public StepResult awaitStep() {
        OpenStep step = ending.remove();
        return new StepResult(slots, step.number(), Threads.await(step.done()), step.examples());
    }

    /** Moves rows between two steps, and waits for it. */
    public void move(int device, RowTransfer transfer) {
        this.<Void>ask(done -> new ConductorCommand.MoveRows(device, transfer, done));
    }

    /** Starts a transfer that may come at any time. Any thread may call it. */
    public CompletableFuture<Void> moveBehindSteps(int device, RowTransfer transfer) {
        CompletableFuture<Void> done = replies.expect();
        conductor.tell(new ConductorCommand.MoveRows(device, transfer, done));
        return done;
    }

    /** The dense weights are the same on every device. */
    public void readDense(Buffer host) {
        this.<Void>ask(done -> new ConductorCommand.AskOptimizer(0, new OptimizerCommand.ReadDense(host, done)));
    }

    public void writeDense(Buffer host) {
        for (int index = 0; index < devices.size(); index++) {
            int device = index;
            this.<Void>ask(
                    done -> new ConductorCommand.AskOptimizer(device, new OptimizerCommand.WriteDense(host, done)));
        }
    }

    /** The optimizer state of one device's tables, by name. */
    public Map<String, StateView> optimizerState(int device) {
        return ask(views -> new ConductorCommand.AskOptimizer(device, new OptimizerCommand.ListState(views)));
    }

    /** An answer for the caller to wait for, which any failure ends. */
    public <T> CompletableFuture<T> expect() {
        return replies.expect();
    }

    public Sent sent() {
        return plane.sent();
    }

    /** Ends every wait and every later call with this cause. Any thread may call it. */
    public void fail(Throwable cause) {
        replies.fail(cause);
        plane.halt();
    }

    /** How long the compute streams have waited for rows, on average. */
    public long stalledNanos() {
        long total = 0;
        for (DeviceParts parts : devices) {
            total += parts.compute().stalledNanos();
        }
        return total / devices.size();
    }

    @Override
    public void close() {
        Interrupts.putAsideFor(() -> {
            try (staging;
                    plane) {
                // Streams write into Aeron's memory, so they stop before it goes.
                plane.halt();
                devices.forEach(parts -> parts.device().stop());
                stopActors.run();
            }
        });
    }

    private <T> T ask(Function<CompletableFuture<T>, ConductorCommand> question) {
        if (!ending.isEmpty()) {
            throw new IllegalStateException(
                    "Weights can be moved only once every step that has ended has been awaited.");
        }
        CompletableFuture<T> answer = replies.expect();
        conductor.tell(question.apply(answer));
        return Threads.await(answer);
    }

    private OpenStep advance(Deque<OpenStep> from, Deque<OpenStep> to) {
        replies.throwIfFailed();
        if (from.isEmpty()) {
            throw new IllegalStateException(
                    "There is no such step. A step is send, prefetch, forward, then backward or release.");
        }
        to.add(from.remove());
        return to.getLast();
    }
}
