package dev.sparrow.runtime.internal.report;

import dev.sparrow.actors.internal.timeline.Span;
import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.device.Device;
import dev.sparrow.model.internal.schema.SchemaText;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The timeline in the Trace Event format, with a process for each device and a thread for each of its streams. */
final class TraceJson {
    private TraceJson() {}

    static String of(RunReport report) {
        Timeline timeline = report.history().timeline();
        List<Map<String, @Nullable Object>> events = new ArrayList<>();
        events.add(Json.object(
                "ph",
                "i",
                "s",
                "g",
                "name",
                "run",
                "ts",
                0,
                "pid",
                processOf(0),
                "tid",
                threadOf(0, Device.Priority.COMPUTE),
                "args",
                Json.object("limit", new Bottleneck(timeline).line(), "columns", SchemaText.describe(report.model()))));
        for (int device : timeline.devices()) {
            events.add(naming("process_name", device, Device.Priority.COMPUTE, "device " + device));
            EnumSet.allOf(Device.Priority.class)
                    .forEach(stream -> events.add(naming("thread_name", device, stream, Wording.spelling(stream))));
        }
        for (Span span : timeline.spans()) {
            events.add(Json.object(
                    "ph",
                    "X",
                    "name",
                    span.activity().label(),
                    "ts",
                    micros(span.startNanos() - timeline.spans().getFirst().startNanos()),
                    "dur",
                    micros(span.nanos()),
                    "pid",
                    processOf(span.device()),
                    "tid",
                    threadOf(span.device(), span.activity().stream()),
                    "args",
                    Json.object("step", span.step())));
        }
        return Json.render(Json.object("traceEvents", events));
    }

    private static Map<String, @Nullable Object> naming(String kind, int device, Device.Priority stream, String name) {
        return Json.object(
                "ph",
                "M",
                "name",
                kind,
                "pid",
                processOf(device),
                "tid",
                threadOf(device, stream),
                "args",
                Json.object("name", name));
    }

    /** Viewers take 0 for the idle process, and want each thread's id to be unique in the whole trace. */
    private static int processOf(int device) {
        return 10 * (device + 1);
    }

    private static int threadOf(int device, Device.Priority stream) {
        return processOf(device) + (stream == Device.Priority.PREFETCH ? 1 : 2);
    }

    private static double micros(long nanos) {
        return (double) nanos / 1e3;
    }
}
