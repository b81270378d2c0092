package dev.sparrow.runtime.internal.train;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.ClusterSettings;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.NodeSettings;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.Devices;
import dev.sparrow.runtime.internal.protocol.GroupReport;
import dev.sparrow.runtime.internal.protocol.GroupVerdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A cluster to plan for: so many nodes, dealt out in order to so many hosts that are like this one. */
public record PlannedCluster(int nodes, int hosts) {
    public PlannedCluster {
        if (hosts < 1 || hosts > nodes || nodes > ClusterSettings.MAX_NODES) {
            throw new BadInputException("A cluster has 1 to " + Wording.count(ClusterSettings.MAX_NODES)
                    + " nodes, and one at least on each host, so it cannot have " + nodes + " on " + hosts
                    + ". Change --nodes or --hosts.");
        }
    }

    /** Those that the nodes of such a run would report. */
    List<DeviceSettings> devices(Settings run) {
        List<Integer> hostOfNode =
                IntStream.range(0, nodes).mapToObj(node -> node * hosts / nodes).toList();
        List<GroupReport.Devices> reports = new ArrayList<>();
        for (Integer host : hostOfNode) {
            int rank = reports.size();
            var seat = new NodeSettings.Seat(
                    rank, nodes, rank - hostOfNode.indexOf(host), Collections.frequency(hostOfNode, host));
            Settings own = NodeSettings.of(Overrides.NONE, run.tree().toConfig(), seat);
            reports.add(new GroupReport.Devices(host.toString(), Devices.sized(own.devices())));
        }
        return GroupVerdict.Devices.of(reports).all();
    }
}
