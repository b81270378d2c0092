package dev.sparrow.planner.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Constraints;
import dev.sparrow.config.internal.Sharding;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tables that are placed as one: a table alone, or a group. */
record Unit(List<Request> requests, List<Split> splits) {
    /** A sharding over these devices. A whole table goes to any one of them, at the same cost. */
    record Split(Sharding sharding, List<Integer> devices) {}

    /** Refuses constraints that no plan can meet. */
    static List<Unit> of(List<Request> requests, Estimator estimator) {
        Map<Object, List<Request>> groups = new LinkedHashMap<>();
        for (Request request : requests) {
            Object key = request.constraints().group().isPresent()
                    ? request.constraints().group()
                    : request.table().name();
            groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(request);
        }
        List<Integer> all =
                IntStream.range(0, estimator.job().devices().size()).boxed().toList();
        return groups.values().stream()
                .map(group -> unit(group, all, estimator))
                .toList();
    }

    private static Unit unit(List<Request> group, List<Integer> all, Estimator estimator) {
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
        return new Unit(group, splitsOf(first, devices, estimator));
    }

    private static List<Split> splitsOf(Request request, List<Integer> devices, Estimator estimator) {
        Optional<Sharding> set = request.constraints().sharding();
        if (set.isPresent()) {
            return splitsOf(set.get(), devices, estimator).toList();
        }
        if (request.constraints().group().isPresent()) {
            return splitsOf(Sharding.TABLE_WISE, devices, estimator).toList();
        }
        return Stream.of(Sharding.values())
                .flatMap(sharding -> splitsOf(sharding, devices, estimator))
                .filter(split -> isWorthTrying(
                        request.table(),
                        split,
                        devices.size(),
                        estimator.job().devices().size()))
                .toList();
    }

    private static Stream<Split> splitsOf(Sharding sharding, List<Integer> devices, Estimator estimator) {
        Function<Integer, Object> kind = switch (sharding) {
            case TABLE_WISE -> estimator::costKey;
            case TABLE_ROW_WISE, TABLE_COLUMN_WISE ->
                device -> estimator.job().devices().get(device).host();
            case ROW_WISE, COLUMN_WISE, REPLICATED -> _ -> 0;
        };
        return devices.stream()
                .collect(Collectors.groupingBy(kind, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(some -> new Split(sharding, some));
    }

    private static boolean isWorthTrying(TableSpec table, Split split, int allowed, int allDevices) {
        int devices = split.devices().size();
        // A narrower shard would not fill a vector.
        boolean isWide = !table.optimizer().hasRowState() && table.dim() >= 8 * devices;
        return switch (split.sharding()) {
            case TABLE_WISE -> true;
            case ROW_WISE -> devices > 1;
            case COLUMN_WISE -> devices > 1 && isWide;
            case TABLE_ROW_WISE -> devices > 1 && devices < allowed;
            case TABLE_COLUMN_WISE -> devices > 1 && devices < allowed && isWide;
            case REPLICATED -> devices > 1 && devices == allDevices;
        };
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
        if (sharding.splitsColumns() && request.table().optimizer().hasRowState()) {
            throw new BadInputException(
                    table + " cannot be " + Wording.spelling(sharding) + ": rowwise-adagrad needs the mean over all "
                            + request.table().dim()
                            + " columns of a row, and a shard would see only its own. Change " + request.key("sharding")
                            + ", or set "
                            + request.key("optimizer") + " = adagrad.");
        }
    }
}
