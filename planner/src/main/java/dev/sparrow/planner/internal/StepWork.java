package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.ClusterSettings;
import dev.sparrow.config.internal.StoreSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Counts the work that a step of a plan waits for: that of its busiest host or device, divided by the cores that share it. */
public final class StepWork {
    /** Pooled vectors, their gradients, and the dense gradient out to be summed and back. */
    private static final int PAYLOADS_PER_PEER = 4;

    /** What the threads that feed a process's workers keep busy, where cores are left for them. */
    private static final double FEEDING_CORES = 0.5;

    /** A line of L2 takes so much more than its record. */
    private static final int L2_LINE_BYTES = 16;

    private final Plan plan;
    private final Pipeline pipeline;
    private final int devices;
    private final Links links;
    private final Map<Integer, List<Integer>> devicesByHost;
    private final Map<Integer, List<Integer>> devicesByNode;
    private final List<Tally> byDevice;

    private StepWork(Plan plan, Pipeline pipeline) {
        this.plan = plan;
        this.pipeline = pipeline;
        devices = plan.devices().size();
        ClusterSettings cluster = pipeline.settings().cluster();
        boolean onlyUdp = cluster.transport() == ClusterSettings.Transport.UDP;
        links = new Links(
                plan.devices().stream()
                        .map(device -> onlyUdp ? device.node() : device.host())
                        .toList(),
                cluster.mtu());
        devicesByHost = devicesBy(Plan.DevicePlan::host);
        devicesByNode = devicesBy(Plan.DevicePlan::node);
        byDevice = IntStream.range(0, devices).mapToObj(this::withoutTables).toList();
        addTables();
    }

    public static Tally of(Plan plan, Pipeline pipeline) {
        return new StepWork(plan, pipeline).slowest();
    }

    private Tally slowest() {
        List<Tally> bounds = new ArrayList<>();
        for (List<Integer> onHost : devicesByHost.values()) {
            long nodes = onHost.stream()
                    .map(device -> plan.devices().get(device).node())
                    .distinct()
                    .count();
            // Each device has one thread at least.
            double threads = (double)
                    Math.max(onHost.size(), nodes * pipeline.settings().train().threads());
            double cores = Math.min(pipeline.cores(), threads + FEEDING_CORES * (double) nodes);
            bounds.add(new Tally().add(sumOf(onHost), 1 / cores));
            onHost.forEach(device ->
                    bounds.add(new Tally().add(byDevice.get(device), Math.min(1, onHost.size() / cores))));
        }
        // One thread carries all packets of a process.
        devicesByNode
                .values()
                .forEach(onNode ->
                        bounds.add(new Tally().add(Work.PACKET, sumOf(onNode).of(Work.PACKET))));
        return Collections.max(bounds, Comparator.comparingDouble(Tally::nanos))
                .add(Work.STEP, 1)
                .add(Work.CLUSTER_STEP, devicesByNode.size() > 1 ? 1 : 0);
    }

    private Tally withoutTables(int device) {
        double ids = plan.tables().stream()
                .mapToDouble(table -> table.load().idsPerExample())
                .sum();
        double examples = (double) pipeline.batchSize() / devices;
        // It sends each peer a stretch of the dense gradient and of its sum, and gets as much.
        double denseBytes = 4 * pipeline.dense().of(Work.DENSE_WEIGHT) * Float.BYTES / devices;
        return new Tally()
                .add(pipeline.dense(), 1)
                .add(Work.INPUT_CELL, examples * (ids + pipeline.numbers()))
                .add(Work.PAYLOAD, PAYLOADS_PER_PEER * (devices - 1) + devicesByNode.size() - 1)
                .add(links.atDevice(device, denseBytes), devices - 1);
    }

    /** A process's L2 fills with the rows that leave its caches, so each shard has a part in proportion to its own. */
    private void addTables() {
        List<ShardWork> shards = plan.tables().stream()
                .flatMap(table -> table.work(devices, pipeline.maxIds()).stream())
                .toList();
        Map<Integer, Double> evictedByNode = shards.stream()
                .collect(Collectors.groupingBy(this::nodeOf, Collectors.summingDouble(ShardWork::evictedBytes)));
        StoreSettings store = pipeline.settings().store();
        double[] bytesPerPeer = new double[devices];
        for (ShardWork shard : shards) {
            double l2Share = shard.evictedBytes() / Math.max(1, evictedByNode.getOrDefault(nodeOf(shard), 0.0));
            double l2Rows = l2Share * (double) store.l2Bytes() / (shard.recordBytes() + L2_LINE_BYTES);
            byDevice.get(shard.shard().device()).add(shard.onDevice(l2Rows, store.directIo()), 1);
            bytesPerPeer[shard.shard().device()] += shard.bytesPerPeer();
        }
        double ofAll = Arrays.stream(bytesPerPeer).sum();
        for (int device = 0; device < devices; device++) {
            double bytes = bytesPerPeer[device] * (devices - 1) + ofAll - bytesPerPeer[device];
            byDevice.get(device).add(links.atDevice(device, bytes), 1);
        }
    }

    private int nodeOf(ShardWork shard) {
        return plan.devices().get(shard.shard().device()).node();
    }

    private Tally sumOf(List<Integer> some) {
        var sum = new Tally();
        some.forEach(device -> sum.add(byDevice.get(device), 1));
        return sum;
    }

    private Map<Integer, List<Integer>> devicesBy(ToIntFunction<Plan.DevicePlan> place) {
        return IntStream.range(0, devices)
                .boxed()
                .collect(Collectors.groupingBy(
                        device -> place.applyAsInt(plan.devices().get(device))));
    }
}
