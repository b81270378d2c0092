package dev.sparrow.runtime.internal.train;

import dev.sparrow.actors.internal.transport.Sent;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.model.internal.saved.RunFigures;
import dev.sparrow.runtime.internal.protocol.TrainingReport;
import dev.sparrow.runtime.internal.report.Tier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/** How the training of a run went. A finished model keeps it, so that a resume can print it again. */
record TrainingStats(
        double examplesPerSecond, double stallFraction, double stallSeconds, Map<Count, Long> counts, Sent sent) {
    /** The processes of a run step together, so they have one rate. */
    static TrainingStats of(List<TrainingReport.Effort> efforts) {
        Map<Count, Long> counts = new EnumMap<>(Count.class);
        efforts.forEach(effort -> effort.counts().forEach((count, value) -> counts.merge(count, value, Long::sum)));
        return new TrainingStats(
                efforts.getFirst().examplesPerSecond(),
                efforts.stream().collect(Collectors.averagingDouble(TrainingReport.Effort::stallFraction)),
                efforts.stream().collect(Collectors.averagingDouble(TrainingReport.Effort::stallSeconds)),
                counts,
                efforts.stream().map(TrainingReport.Effort::sent).reduce(Sent.NOTHING, Sent::plus));
    }

    static TrainingStats of(RunFigures saved) {
        Map<Count, Long> counts = new EnumMap<>(Count.class);
        EnumSet.allOf(Count.class)
                .forEach(count -> counts.put(count, saved.counter(keyOf(count)).longValue()));
        return new TrainingStats(
                saved.examplesPerSecond(),
                saved.stallFraction(),
                saved.counter("stall_seconds").doubleValue(),
                counts,
                new Sent(
                        saved.counter("payloads_sent").longValue(),
                        saved.counter("ipc_bytes_sent").longValue(),
                        saved.counter("udp_bytes_sent").longValue()));
    }

    /** The share of the rows that steps used which were in device memory already. Empty if no table is on SSD. */
    OptionalDouble cacheHitRate() {
        return Tier.rowsUsed(counts) == 0 ? OptionalDouble.empty() : OptionalDouble.of(Tier.L1.share(counts));
    }

    RunFigures figures() {
        Map<String, Number> counters = new HashMap<>();
        counts.forEach((count, value) -> counters.put(keyOf(count), value));
        counters.put("stall_seconds", stallSeconds);
        counters.put("payloads_sent", sent.payloads());
        counters.put("ipc_bytes_sent", sent.ipcBytes());
        counters.put("udp_bytes_sent", sent.udpBytes());
        return new RunFigures(examplesPerSecond, cacheHitRate().stream().boxed().findAny(), stallFraction, counters);
    }

    List<String> notes(boolean collisionFree) {
        List<String> notes = new ArrayList<>();
        if (Tier.rowsUsed(counts) > 0) {
            notes.add(Wording.format(
                    "Rows came from L1 %.1f%%, a scratch pad %.1f%%, L2 %.1f%% and SSD %.1f%%; %.1f%% were new.",
                    Arrays.stream(Tier.values())
                            .map(tier -> 100 * tier.share(counts))
                            .toArray()));
            notes.add(Wording.format(
                    "The store read %s and wrote %s.%s Compute waited for rows %.0f%% of the time.",
                    Wording.bytes((double) of(Count.BYTES_READ)),
                    Wording.bytes((double) of(Count.BYTES_WRITTEN)),
                    of(Count.CONFLICT_MISSES) == 0
                            ? ""
                            : " " + Wording.count(of(Count.CONFLICT_MISSES), "row") + " found no free slot in L1.",
                    100 * stallFraction));
        }
        if (collisionFree) {
            notes.add(Wording.format(
                    "Collision-free tables evicted %s, and had no row for an id %s.",
                    Wording.count(of(Count.EVICTIONS), "id"), Wording.count(of(Count.COLLISIONS), "time")));
        }
        return notes;
    }

    private long of(Count count) {
        return counts.getOrDefault(count, 0L);
    }

    private static String keyOf(Count count) {
        return count.name().toLowerCase(Locale.ROOT);
    }
}
