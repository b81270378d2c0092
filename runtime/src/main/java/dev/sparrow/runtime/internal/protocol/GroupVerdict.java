package dev.sparrow.runtime.internal.protocol;

import dev.sparrow.actors.internal.protocol.Verdict;
import dev.sparrow.actors.internal.transport.Endpoint;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.embedding.internal.exchange.Spread;
import java.util.List;
import java.util.stream.IntStream;

/** The answers that every kind of run has. */
public sealed interface GroupVerdict extends Verdict {
    record Proceed() implements GroupVerdict {}

    record Devices(List<List<DeviceSettings>> byNode) implements GroupVerdict {
        /** Numbers the nodes by their reports, and the hosts by their first nodes. */
        public static Devices of(List<GroupReport.Devices> reports) {
            List<String> hosts =
                    reports.stream().map(GroupReport.Devices::host).distinct().toList();
            return new Devices(IntStream.range(0, reports.size())
                    .mapToObj(node -> reports.get(node).devices().stream()
                            .map(device ->
                                    device.at(hosts.indexOf(reports.get(node).host()), node))
                            .toList())
                    .toList());
        }

        public List<DeviceSettings> all() {
            return byNode.stream().flatMap(List::stream).toList();
        }

        public Spread spread(int node) {
            return new Spread(byNode.stream().map(List::size).toList(), node);
        }
    }

    record Endpoints(List<Endpoint> byNode) implements GroupVerdict {}

    /** What was asked for cannot be done. The message is for the user. */
    record Refused(String message) implements GroupVerdict {}
}
