package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.DeviceSettings;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Which devices reach each other through memory, and which over the network. */
final class Links {
    /** That of {@code cluster.mtu} by default. The setting itself must change no plan. */
    private static final int USUAL_PACKET_BYTES = 1408;

    private final double[] farShares;
    private final double meanFarShare;
    private final int packetBytes;

    /** Whether GPUs copy to each other themselves. */
    private final boolean peerCopies;

    /** Devices with the same island share memory. */
    Links(List<Integer> islands, int packetBytes) {
        this(islands, packetBytes, false);
    }

    private Links(List<Integer> islands, int packetBytes, boolean peerCopies) {
        this.peerCopies = peerCopies;
        this.packetBytes = packetBytes;
        Map<Integer, Long> sizes =
                islands.stream().collect(Collectors.groupingBy(island -> island, Collectors.counting()));
        farShares = islands.stream()
                .mapToDouble(island ->
                        (double) (islands.size() - sizes.getOrDefault(island, 0L)) / Math.max(1, islands.size() - 1))
                .toArray();
        meanFarShare = Arrays.stream(farShares).average().orElseThrow();
    }

    /**
     * As the search sees them. Where each host has one device, no link is nearer than another, and all count as near. So
     * such a cluster makes the plan, and the bits, that one process makes with as many devices.
     */
    static Links forSearch(List<DeviceSettings> devices) {
        List<Integer> hosts = devices.stream().map(DeviceSettings::host).toList();
        boolean allApart = Set.copyOf(hosts).size() == hosts.size();
        boolean oneProcess = allApart
                || devices.stream().map(DeviceSettings::node).distinct().count() == 1;
        return new Links(
                allApart ? Collections.nCopies(hosts.size(), 0) : hosts,
                USUAL_PACKET_BYTES,
                oneProcess && devices.stream().allMatch(DeviceSettings::isGpu));
    }

    /** The share of the other devices that this one reaches over the network. */
    double farShare(int device) {
        return farShares[device];
    }

    /** The work at this device's end for so many bytes between it and one other. */
    Tally atDevice(int device, double bytes) {
        return atOneEnd(farShares[device], bytes);
    }

    /** Likewise for the mean of all devices. */
    Tally atAnyDevice(double bytes) {
        return atOneEnd(meanFarShare, bytes);
    }

    private Tally atOneEnd(double farShare, double bytes) {
        return new Tally()
                .add(Work.SENT_BYTE, bytes / 2 / (peerCopies ? Work.CORES_A_GPU : 1))
                .add(Work.PACKET, farShare * bytes / 2 / packetBytes);
    }
}
