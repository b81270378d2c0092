package dev.sparrow.runtime.internal.protocol;

import dev.sparrow.actors.internal.protocol.Report;
import dev.sparrow.actors.internal.transport.Endpoint;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.model.internal.saved.Segment;
import java.util.List;

/** What the members of every kind of run report. All report the same kinds, in the same order. */
public sealed interface GroupReport extends Report {
    /** Members with the same {@code host} are on one machine. */
    record Devices(String host, List<DeviceSettings> devices) implements GroupReport {}

    record Listening(Endpoint endpoint) implements GroupReport {}

    /** A plan may be too large for a message. It is a pure function, so each member makes it, and reports its hash. */
    record Planned(long hash) implements GroupReport {}

    /**
     * Segments that are on disk, and not yet part of any checkpoint. The first member's first one holds what is not rows.
     *
     * @param finished whether they make the finished model
     * @param state what else this kind of run keeps in a manifest, or said when it took the snapshot
     */
    record Saved(List<Segment> segments, boolean finished, Report state) implements GroupReport {}
}
