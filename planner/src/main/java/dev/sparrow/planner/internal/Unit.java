package dev.sparrow.planner.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Constraints;
import dev.sparrow.config.internal.Sharding;
import dev.sparrow.config.internal.Wording;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Tables that are placed as one: a table alone, or a group.
 *
 * @param devices those that may hold it
 */
record Unit(List<Request> requests, List<Sharding> shardings, List<Integer> devices) {
    /** Refuses constraints that no plan can meet. */
    static List<Unit> of(List<Request> requests, int deviceCount) {
        Map<Object, List<Request>> groups = new LinkedHashMap<>();
        for (Request request : requests) {
            Object key = request.constraints().group().isPresent()
                    ? request.constraints().group()
                    : request.table().name();
            groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(request);
        }
        List<Integer> all = IntStream.range(0, deviceCount).boxed().toList();
        return groups.values().stream().map(group -> unit(group, all)).toList();
    }

    private static Unit unit(List<Request> group, List<Integer> all) {
        List<Integer> devices = all;
        for (Request request : group) {
            requireConsistent(request, all.size());
            List<Integer> pinned = request.constraints().devices();
            devices = pinned.isEmpty()
                    ? devices
                    : devices.stream().filter(pinned::contains).toList();
        }
        Request first = group.getFirst();
        if (devices.isEmpty()) {
            String pins = group.stream()
                    .filter(request -> !request.constraints().devices().isEmpty())
                    .map(request -> request.key("devices") + " is "
                            + request.constraints().devices())
                    .collect(Collectors.joining(", and "));
            throw new BadInputException("The tables of the group "
                    + Wording.quote(first.constraints().group().orElseThrow()) + " have to share a device, but " + pins
                    + ". Change one of those, or " + first.key("group") + ".");
        }
        return new Unit(group, shardingsOf(first, devices.size(), all.size()), devices);
    }

    private static List<Sharding> shardingsOf(Request request, int devices, int allDevices) {
        if (request.constraints().sharding().isPresent()) {
            return List.of(request.constraints().sharding().get());
        }
        if (devices == 1 || request.constraints().group().isPresent()) {
            return List.of(Sharding.TABLE_WISE);
        }
        List<Sharding> shardings = new ArrayList<>(List.of(Sharding.TABLE_WISE, Sharding.ROW_WISE));
        // A narrower shard would not fill a vector.
        if (!request.table().optimizer().hasRowState() && request.table().dim() >= 8 * devices) {
            shardings.add(Sharding.COLUMN_WISE);
        }
        if (devices == allDevices) {
            shardings.add(Sharding.REPLICATED);
        }
        return shardings;
    }

    private static void requireConsistent(Request request, int deviceCount) {
        Constraints constraints = request.constraints();
        String table = "The table " + Wording.quote(request.table().name());
        Sharding sharding = constraints.sharding().orElse(Sharding.TABLE_WISE);
        List<Integer> pinned = constraints.devices();
        if (!pinned.isEmpty() && pinned.getLast() >= deviceCount) {
            throw new BadInputException(
                    table + " is pinned to device " + pinned.getLast() + ", but devices count from 0, and the last is "
                            + (deviceCount - 1) + ". Change " + request.key("devices") + ", or raise devices.");
        }
        if (constraints.group().isPresent() && sharding != Sharding.TABLE_WISE) {
            throw new BadInputException(table + " is in a group, which stays whole on one device, so it cannot be "
                    + Wording.spelling(sharding) + ". Leave out " + request.key("group") + " or "
                    + request.key("sharding") + ".");
        }
        if (sharding == Sharding.REPLICATED && !pinned.isEmpty() && pinned.size() < deviceCount) {
            throw new BadInputException(
                    table + " is replicated, which takes all " + deviceCount + " devices, but is pinned to " + pinned
                            + ". Leave out " + request.key("devices") + " or " + request.key("sharding") + ".");
        }
        if (sharding == Sharding.COLUMN_WISE && request.table().optimizer().hasRowState()) {
            throw new BadInputException(table + " cannot be column-wise: rowwise-adagrad needs the mean over all "
                    + request.table().dim()
                    + " columns of a row, and a shard would see only its own. Change " + request.key("sharding")
                    + ", or set "
                    + request.key("optimizer") + " = adagrad.");
        }
    }
}
