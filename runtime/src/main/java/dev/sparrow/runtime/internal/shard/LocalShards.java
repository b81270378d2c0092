package dev.sparrow.runtime.internal.shard;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.actors.internal.behavior.ActorSetup;
import dev.sparrow.actors.internal.behavior.Clock;
import dev.sparrow.actors.internal.behavior.DeviceParts;
import dev.sparrow.actors.internal.behavior.Topologies;
import dev.sparrow.actors.internal.system.HostSystem;
import dev.sparrow.actors.internal.timeline.Stopwatch;
import dev.sparrow.actors.internal.transport.PeerNetwork;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Devices;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.Topology;
import dev.sparrow.embedding.internal.cache.Backing;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.embedding.internal.exchange.PeerCopies;
import dev.sparrow.embedding.internal.exchange.Spread;
import dev.sparrow.embedding.internal.pipeline.DenseStage;
import dev.sparrow.embedding.internal.table.ShardSetup;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.store.internal.Backings;
import dev.sparrow.store.internal.StoreFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** One process's part of a plan at work: its devices, their stores, and the actors that run them. For one thread. */
public final class LocalShards implements AutoCloseable {
    /**
     * What differs from run to run of one model.
     *
     * @param storeFolder is asked only if a table is on SSD
     * @param plan empty unless it has been made already
     */
    public record Start(
            Schedule schedule,
            Clock clock,
            Supplier<StoreFolder> storeFolder,
            Instruments instruments,
            Optional<PeerNetwork> network,
            Optional<HostSystem> actorSystem,
            Optional<Plan> plan) {
        /** With all devices in this process. */
        public Start(Schedule schedule, long updates, Supplier<StoreFolder> storeFolder, Instruments instruments) {
            this(
                    schedule,
                    Clock.at(updates),
                    storeFolder,
                    instruments,
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty());
        }
    }

    private final Plan plan;
    private final Topology topology;
    private final Spread spread;
    private final Counters counters = new Counters();
    private final Stopwatch stopwatch = new Stopwatch();
    private final List<Device> devices = new ArrayList<>();
    private final List<DeviceParts> parts = new ArrayList<>();
    private final Optional<PeerCopies> peers;
    private final Backings backings;
    private final ActorRuntime actors;

    public LocalShards(RuntimeSpec runtimeSpec, Settings given, Start start) {
        Settings settings = given.withDevices(Devices.sized(given.devices()));
        plan = start.plan().orElseGet(() -> runtimeSpec.plan(settings));
        topology = Topologies.of(plan, runtimeSpec.features(), runtimeSpec.format());
        spread = start.network().map(PeerNetwork::spread).orElse(Spread.alone(topology.devices()));
        boolean arePeers = spread.nodes() == 1
                && topology.devices() > 1
                && settings.devices().stream().allMatch(DeviceSettings::isGpu);
        peers = arePeers ? Optional.of(new PeerCopies(topology.devices())) : Optional.empty();
        long tiered = ownShards().stream()
                .filter(shard -> shard.tables().stream().anyMatch(TableSlice::isCached))
                .count();
        backings = new Backings(settings.store(), start.storeFolder(), (int) tiered, counters);
        try {

            for (int index = 0; index < ownShards().size(); index++) {
                parts.add(timed(
                        addDevice(index, runtimeSpec, settings, start.instruments()), spread.firstDevice() + index));
            }
            if (arePeers) {
                Devices.gpus()
                        .connect(settings.devices().stream()
                                .map(DeviceSettings::ordinal)
                                .collect(Collectors.toSet()));
            }
            actors = new ActorRuntime(
                    new ActorSetup(topology, spread, parts, start.schedule(), start.clock()),
                    start.network(),
                    start.actorSystem());
        } catch (RuntimeException | Error e) {
            free();
            throw e;
        }
    }

    public ActorRuntime actors() {
        return actors;
    }

    public List<DenseStage> stages() {
        return parts.stream().map(DeviceParts::dense).toList();
    }

    public long planHash() {
        return hashOf(plan);
    }

    public static long hashOf(Plan plan) {
        return Hashes.text(
                plan.tables().stream().map(table -> table.shards().toString()).collect(Collectors.joining()));
    }

    public Topology topology() {
        return topology;
    }

    public Spread spread() {
        return spread;
    }

    public List<ShardLayout> ownShards() {
        return spread.own(topology.shards());
    }

    public Stopwatch stopwatch() {
        return stopwatch;
    }

    public Counters counters() {
        return counters;
    }

    /** Runs short host tasks on the threads of each device in turn. */
    public Executor hostExecutor() {
        var turn = new AtomicInteger();
        return task -> devices.get(Math.floorMod(turn.getAndIncrement(), devices.size()))
                .hostExecutor()
                .execute(task);
    }

    @Override
    public void close() {
        try {
            actors.close();
        } finally {
            free();
        }
    }

    private DeviceParts addDevice(int index, RuntimeSpec runtimeSpec, Settings settings, Instruments instruments) {
        DeviceSettings own = spread.own(settings.devices()).get(index);
        int count = ownShards().size();
        int threads = Math.max(1, (settings.train().threads() + count - 1 - index) / count);
        Device device = instruments.device().apply(Devices.open(own, threads));
        devices.add(device);
        Supplier<Backing> backing = () -> {
            Backing real = backings.open(
                    ownShards().get(index), device.allocateHost(settings.store().memoryOn(own)));
            return new Backing(instruments.store().apply(real.store()), real.io(), real.l2Memory(), real.l2Bytes());
        };
        return runtimeSpec.allocate(
                device,
                new ShardSetup(topology, spread.firstDevice() + index, runtimeSpec.seed(), backing, counters),
                settings,
                peers);
    }

    private DeviceParts timed(DeviceParts plain, int device) {
        return new DeviceParts(
                plain.device(),
                stopwatch.watch(plain.compute(), device),
                stopwatch.watch(plain.prefetch(), device),
                plain.layout(),
                plain.resolver(),
                plain.exchange(),
                plain.dense(),
                plain.optimizer(),
                plain.slots());
    }

    /** The store's threads write into the devices' memory, so they end before it goes. */
    private void free() {
        try {
            backings.close();
        } finally {
            devices.forEach(Device::close);
        }
    }
}
