package dev.sparrow.planner.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Constraints;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Sharding;
import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Says why a table is placed as it is, or why it cannot be. */
final class Reasons {
    private Reasons() {}

    static String of(Job job, Request request, Sharding sharding, List<Plan.Placement> shards) {
        Constraints constraints = request.constraints();
        double bytes = request.tableBytes();
        List<String> reasons = new ArrayList<>();
        if (constraints.sharding().isPresent()) {
            reasons.add(Wording.spelling(sharding) + " as set");
        } else if (constraints.group().isPresent()) {
            reasons.add(
                    "kept with the group " + Wording.quote(constraints.group().get()));
        } else if (job.devices().size() == 1) {
            reasons.add("there is one device");
        } else if (constraints.devices().size() != 1) {
            reasons.add(whyChosen(job, request, sharding, bytes));
        }
        if (!constraints.devices().isEmpty()) {
            reasons.add("pinned to " + constraints.devices());
        }
        if (request.table().isExact()) {
            reasons.add("its ids are exact, so it grows in memory, and then on SSD");
        } else if (constraints.storage().isPresent()) {
            reasons.add(constraints.storage().get() == Storage.SSD ? "on SSD as set" : "in memory as set");
        } else if (shards.stream().anyMatch(shard -> shard.storage() == Storage.SSD)) {
            reasons.add("on SSD, since its " + Wording.bytes(bytes) + " do not fit beside the rest");
        } else {
            reasons.add("its " + Wording.bytes(bytes) + " fit in memory");
        }
        return String.join("; ", reasons);
    }

    /** Names the largest shard on the device that is most over its budget. */
    static BadInputException noFit(Job job, Map<Request, List<Plan.Placement>> plan, Ledger ledger) {
        int device = IntStream.range(0, job.devices().size())
                .boxed()
                .min(Comparator.comparingDouble(ledger::free))
                .orElseThrow();
        double budget = (double) job.devices().get(device).memory();
        double needed = budget - ledger.free(device);
        String start = "No plan fits. Device " + device + " has " + Wording.bytes(budget) + ", but needs "
                + Wording.bytes(needed) + ". ";
        String raise = "raise device.memory, or the memory in devices.";
        Request largest = null;
        double largestBytes = 0;
        boolean onSsd = false;
        double tableBytes = 0;
        for (var entry : plan.entrySet()) {
            for (Plan.Placement shard : entry.getValue()) {
                double bytes = shard.device() == device
                        ? Estimator.storedBytes(entry.getKey().table(), shard)
                        : 0;
                tableBytes += bytes;
                if (bytes > largestBytes) {
                    largest = entry.getKey();
                    largestBytes = bytes;
                    onSsd = shard.storage() == Storage.SSD;
                }
            }
        }
        String buffers = "The dense model and the buffers take " + Wording.bytes(needed - tableBytes);
        if (largest == null || needed - tableBytes > budget) {
            return new BadInputException(start + buffers
                    + " of that, whatever the tables. Lower train.batch-size or train.max-ids-per-batch, or " + raise);
        }
        String table = "The table " + Wording.quote(largest.table().name()) + " needs " + Wording.bytes(largestBytes)
                + " there, and " + Wording.bytes(Math.max(0, budget - needed + largestBytes)) + " are free for it. ";
        return new BadInputException(start + table + remedy(largest, onSsd) + ", or " + raise);
    }

    private static String remedy(Request request, boolean onSsd) {
        if (!onSsd) {
            return "Set " + request.key("storage") + " = ssd, lower " + request.key("rows");
        }
        if (request.table().isCollisionFree()) {
            return "Its id map stays in memory, at 16 bytes a row: lower " + request.key("rows");
        }
        return request.constraints().cacheRows().isPresent()
                ? "Lower " + request.key("cache-rows")
                : "Lower train.batch-size or store.memory";
    }

    private static String whyChosen(Job job, Request request, Sharding sharding, double bytes) {
        long roomiest =
                job.devices().stream().mapToLong(DeviceSettings::memory).max().orElseThrow() - job.fixedBytes();
        return switch (sharding) {
            case TABLE_WISE -> "whole, which sends the least, on a device with time and room for it";
            case REPLICATED -> "so small that summing its gradient costs less than sending its vectors";
            case TABLE_ROW_WISE, TABLE_COLUMN_WISE -> "split within one host, which sends less than a split over all";
            case ROW_WISE, COLUMN_WISE ->
                bytes > (double) roomiest
                        ? "split, since it is larger than any device"
                        : Wording.format(
                                "split, to spread its memory and its %.1f ids an example",
                                request.load().idsPerExample());
        };
    }
}
