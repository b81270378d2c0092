package dev.sparrow.actors.internal.protocol;

import dev.sparrow.actors.internal.transport.Endpoint;
import dev.sparrow.config.internal.DeviceSettings;
import java.util.List;

/** The answer to a round of reports, which every process gets. */
public sealed interface Verdict {
    record Proceed() implements Verdict {}

    record Devices(List<List<DeviceSettings>> byNode) implements Verdict {}

    record Endpoints(List<Endpoint> byNode) implements Verdict {}

    /** Report again after so many steps; and first, if it says so, save a checkpoint. */
    record Go(int steps, boolean checkpoint) implements Verdict {}

    record Offset(double offset) implements Verdict {}

    /** There is no more to do with these weights. */
    record Halt() implements Verdict {}

    /** The name that the files of an embedded runtime's checkpoint have to carry. */
    record SaveAs(String run) implements Verdict {}

    record RestoreFrom(String manifest) implements Verdict {}

    /** What an embedded runtime asked for cannot be done. */
    record Refused(String message) implements Verdict {}
}
