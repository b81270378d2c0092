package dev.sparrow.actors.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.PoisonPill;
import akka.actor.testkit.typed.javadsl.ActorTestKit;
import akka.actor.typed.ActorRef;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.javadsl.Adapter;
import dev.sparrow.actors.internal.behavior.ActorSetup;
import dev.sparrow.actors.internal.behavior.Clock;
import dev.sparrow.actors.internal.behavior.Conductor;
import dev.sparrow.actors.internal.behavior.DeviceParts;
import dev.sparrow.actors.internal.behavior.PayloadReceiver;
import dev.sparrow.actors.internal.protocol.ConductorCommand;
import dev.sparrow.actors.internal.transport.Frame;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.cpu.SteppedDevice;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.embedding.internal.batch.Batch;
import dev.sparrow.embedding.internal.batch.Piece;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.batch.Topology;
import dev.sparrow.embedding.internal.cache.Backing;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.embedding.internal.exchange.Payload;
import dev.sparrow.embedding.internal.exchange.PeerCopies;
import dev.sparrow.embedding.internal.exchange.Router;
import dev.sparrow.embedding.internal.exchange.Spread;
import dev.sparrow.embedding.internal.pipeline.DenseStage;
import dev.sparrow.embedding.internal.pipeline.DenseStep;
import dev.sparrow.embedding.internal.pipeline.NoDense;
import dev.sparrow.embedding.internal.pipeline.StepOutput;
import dev.sparrow.embedding.internal.table.RowTransfer;
import dev.sparrow.embedding.internal.table.ShardSetup;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * One run of a scenario on the real actors, streams, kernels and caches, with no thread but the caller's. The pooled
 * vectors are their own gradient, so one stale read shows in all that follows.
 */
final class Simulation implements AutoCloseable {
    /**
     * @param pooled for each step that ended, a hash of its pooled vectors on each device
     * @param saves for each save, the records and owners that it listed
     */
    record Outcome(
            List<List<Integer>> pooled,
            List<List<String>> saves,
            Optional<Throwable> failure,
            Map<Count, Long> counts,
            long held,
            long trace) {}

    private record Open(long step, CompletableFuture<Long> done) {}

    private final Scenario scenario;
    private final boolean inOrder;

    /** If not, the devices get the copies between host and device that a GPU does. */
    private final boolean sharesHostMemory;

    private final Optional<PeerCopies> peers;
    private final Topology topology;
    private final Scheduler scheduler;
    private final List<DeviceParts> devices = new ArrayList<>();
    private final Counters counters = new Counters();
    private final HostAllocator memory = new HostAllocator(Long.MAX_VALUE);
    private final CompletableFuture<Conductor.Addresses> started = new CompletableFuture<>();
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private final Map<List<Object>, Deque<Runnable>> routes = new HashMap<>();
    private final List<Runnable> deliveries = new ArrayList<>();
    private final List<Runnable> collecting = new ArrayList<>();
    private final List<CompletableFuture<Void>> collected = new ArrayList<>();
    private final Deque<Open> ending = new ArrayDeque<>();
    private final List<List<Integer>> pooled = new ArrayList<>();
    private final List<List<String>> saves = new ArrayList<>();
    private final Router router;
    private final PayloadReceiver inbox;
    private final Buffer staging;
    private final List<RowBlock> blocks = new ArrayList<>();
    private final List<OpenSnapshot> snapshots = new ArrayList<>();
    private final ActorRef<Void> guardian;
    private int turns;
    private int sent;
    private int prefetched;

    private Simulation(ActorTestKit kit, Scenario scenario, boolean inOrder, long seed, Sabotage sabotage) {
        this.scenario = scenario;
        this.inOrder = inOrder;
        sharesHostMemory = seed % 2 == 0;
        topology = scenario.topology();
        peers = seed % 4 == 1 ? Optional.of(new PeerCopies(topology.devices())) : Optional.empty();
        scheduler = new Scheduler(seed);
        router = new Router(topology, 1, memory::allocate);
        staging = memory.allocate(topology.format().maxBytes());

        List<Runnable> io = new ArrayList<>();
        var callsLeft = new AtomicLong(scenario.failingCall());
        while (devices.size() < topology.devices()) {
            addDevice(
                    () -> new Backing(new MapStore(callsLeft), io::add, memory::allocate, scenario.l2Bytes()),
                    sabotage);
        }
        List.of(io, deliveries, collecting, Mailboxes.READY).forEach(scheduler::addPool);
        var setup = new ActorSetup(topology, Spread.alone(devices.size()), devices, Schedule.CONSTANT, Clock.at(0));
        inbox = new PayloadReceiver(setup, memory::allocate, started);
        guardian = kit.spawn(
                Conductor.guarded(setup, this::send, started, failure::complete),
                DispatcherSelector.fromConfig(Mailboxes.DISPATCHER));
    }

    static Outcome run(ActorTestKit kit, Scenario scenario, long seed, Sabotage sabotage) {
        try (var simulation = new Simulation(kit, scenario, false, seed, sabotage)) {
            return simulation.run();
        }
    }

    static Outcome runPlain(ActorTestKit kit, Scenario scenario) {
        try (var simulation = new Simulation(kit, scenario.plain(), true, 0, Sabotage.NONE)) {
            return simulation.run();
        }
    }

    @Override
    public void close() {
        Adapter.toClassic(guardian).tell(PoisonPill.getInstance(), null);
        while (!Mailboxes.READY.isEmpty()) {
            Mailboxes.READY.removeFirst().run();
        }
        devices.forEach(parts -> parts.device().close());
        memory.close();
    }

    private Outcome run() {
        await(started);
        try {
            prefetchNext();
            for (int step = 0; step < scenario.steps().size(); step++) {
                runStep(step, scenario.steps().get(step));
            }
            save();
            endSave();
            scheduler.runAll();
        } catch (CancellationException _) {
            assertThat(failure).isDone();
        }
        long held = devices.stream()
                .flatMap(parts -> parts.resolver().tiers().stream())
                .mapToLong(tiers -> tiers.held(prefetched - 1))
                .sum();
        return new Outcome(
                pooled, saves, Optional.ofNullable(failure.getNow(null)), counters.snapshot(), held, scheduler.trace());
    }

    private void runStep(int number, Scenario.Step step) {
        if (!inOrder && step.next() == Scenario.Timing.BEFORE_FORWARD) {
            prefetchNext();
        }
        tell(new ConductorCommand.Forward());
        turns += step.learns() ? 1 : 0;
        if (!inOrder && step.next() == Scenario.Timing.BEFORE_END) {
            prefetchNext();
        }
        var done = new CompletableFuture<Long>();
        ending.add(new Open(number, done));
        tell(step.learns() ? new ConductorCommand.Backward(done) : new ConductorCommand.Release(done));
        if (!inOrder && step.next() == Scenario.Timing.AFTER_END) {
            prefetchNext();
        }
        if (step.thenSave()) {
            save();
        }
        if (inOrder) {
            scheduler.runAll();
            prefetchNext();
        }
    }

    /** Batches go out as early as their slots allow. */
    private void prefetchNext() {
        while (sent < Math.min(scenario.steps().size(), prefetched + Math.max(1, scenario.depth()))) {
            if (sent - pooled.size() == devices.getFirst().slots().count()) {
                awaitStep();
            }
            Batch batch = batchOf(scenario.steps().get(sent));
            for (int device = 0; device < devices.size(); device++) {
                send(Payload.BATCH, 0, device, sent, router.partOf(Piece.whole(batch), device));
            }
            sent++;
        }
        if (prefetched < sent) {
            Scenario.Step step = scenario.steps().get(prefetched++);
            tell(new ConductorCommand.Prefetch(step.examples(), step.learns()));
        }
    }

    private void awaitStep() {
        Open oldest = ending.remove();
        await(oldest.done());
        pooled.add(devices.stream()
                .map(parts -> Memory.intAt(
                        parts.slots().output(oldest.step()).meanLoss().address(), 0))
                .toList());
    }

    /** The snapshots are collected behind the steps that follow, unless those are to run in order. */
    private void save() {
        while (!ending.isEmpty()) {
            awaitStep();
        }
        endSave();
        for (int device = 0; device < devices.size(); device++) {
            snapshots.add(new OpenSnapshot(
                    scenario.shards().get(device), blocks.get(device), device == 0 || saves.size() % 2 == 1, turns));
            move(device, snapshots.getLast().take());
            collected.add(new CompletableFuture<>());
            collect(device);
        }
        if (inOrder) {
            endSave();
        }
    }

    /** Each transfer is asked for at a moment of the scheduler's choice. */
    private void collect(int device) {
        OpenSnapshot snapshot = snapshots.get(device);
        snapshot.next()
                .ifPresentOrElse(
                        transfer -> collecting.add(() -> {
                            var done = new CompletableFuture<Void>();
                            var _ = done.thenRun(() -> {
                                snapshot.ended();
                                collect(device);
                            });
                            started.resultNow().conductor().tell(new ConductorCommand.MoveRows(device, transfer, done));
                        }),
                        () -> collected.get(device).complete(null));
    }

    private void endSave() {
        if (!snapshots.isEmpty()) {
            collected.forEach(this::await);
            saves.add(snapshots.stream()
                    .flatMap(snapshot -> snapshot.rows().stream())
                    .toList());
            snapshots.clear();
            collected.clear();
        }
    }

    private void move(int device, RowTransfer transfer) {
        var done = new CompletableFuture<Void>();
        tell(new ConductorCommand.MoveRows(device, transfer, done));
        await(done);
    }

    private void tell(ConductorCommand command) {
        started.resultNow().conductor().tell(command);
        scheduler.runSome();
    }

    private void await(CompletableFuture<?> answer) {
        scheduler.runUntil(() -> answer.isDone() || failure.isDone());
        if (!answer.isDone()) {
            throw new CancellationException();
        }
    }

    /** Payloads keep their order only between the same two ends. */
    private void send(Payload kind, int source, int target, long step, Buffer payload) {
        byte[] bytes = bytesOf(payload);
        var frame = new Frame(0, 0, step, kind, source, target, 0, bytes.length, bytes.length);

        Deque<Runnable> route =
                routes.computeIfAbsent(List.of(kind == Payload.BATCH, source, target), _ -> new ArrayDeque<>());
        route.add(() -> {
            inbox.destination(frame).onHost().copyFrom(MemorySegment.ofArray(bytes));
            inbox.arrived(frame);
        });
        deliveries.add(() -> route.remove().run());
    }

    private Batch batchOf(Scenario.Step step) {
        InputLists.Builder lists =
                topology.format().lists(staging).build(step.bags().size());
        for (long[][] bags : step.bags()) {
            long[] ids = Arrays.stream(bags).flatMapToLong(Arrays::stream).toArray();
            InputLists.Entry list = lists.add(
                    new InputLists.Form(bags.length, ids.length, Long.BYTES, InputLists.Bounds.LENGTHS, false));
            list.ids().onHost().copyFrom(MemorySegment.ofArray(ids));
            list.bounds()
                    .onHost()
                    .copyFrom(MemorySegment.ofArray(
                            Arrays.stream(bags).mapToInt(bag -> bag.length).toArray()));
        }
        return new Batch(staging, step.examples());
    }

    private void addDevice(Supplier<Backing> backing, Sabotage sabotage) {
        var device = new SteppedDevice(sharesHostMemory);
        blocks.add(new RowBlock(memory::allocate));
        int columns = scenario.features().stream()
                .mapToInt(feature -> scenario.tables().get(feature.table()).dim())
                .sum();
        var setup = new ShardSetup(topology, devices.size(), 1, backing, counters);
        DeviceParts real = DeviceParts.allocate(
                device,
                setup,
                new Witness(new NoDense(device, topology.share(0).size(), columns)),
                new ModelSettings(List.of(), List.of(), Optimizer.SGD, 0, 0),
                scenario.depth(),
                peers);
        devices.add(new DeviceParts(
                device,
                sabotage.on(real.compute(), real.resolver()),
                sabotage.on(real.prefetch(), real.resolver()),
                real.layout(),
                real.resolver(),
                real.exchange(),
                real.dense(),
                real.optimizer(),
                real.slots()));
        for (Device.Priority stream : Device.Priority.values()) {
            scheduler.add(() -> device.hasWork(stream), () -> device.step(stream));
        }
    }

    private static byte[] bytesOf(Buffer buffer) {
        return buffer.onHost().toArray(ValueLayout.JAVA_BYTE);
    }

    /** Reports a hash of the pooled vectors in the place of a loss. */
    private record Witness(NoDense stage) implements DenseStage {
        @Override
        public List<Op> forward(DenseStep step, Buffer payload, StepOutput output) {
            Buffer vectors = pooled(step.examples()).bytes();
            return List.of(new Op.Host(
                    "witness", () -> Memory.setInt(output.meanLoss().address(), 0, Arrays.hashCode(bytesOf(vectors)))));
        }

        @Override
        public Matrix pooled(int examples) {
            return stage.pooled(examples);
        }

        @Override
        public Matrix pooledGradient(int examples) {
            return stage.pooledGradient(examples);
        }

        @Override
        public List<Op> backward(DenseStep step) {
            return stage.backward(step);
        }

        @Override
        public Buffer weights() {
            return stage.weights();
        }

        @Override
        public Buffer weightGradient() {
            return stage.weightGradient();
        }
    }
}
