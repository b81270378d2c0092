package dev.sparrow.config.internal;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What the user has said about where a table lives. The planner decides whatever is empty.
 *
 * @param devices the only devices that may hold the table
 * @param group the tables of one group stay whole on one device
 */
public record Constraints(
        Optional<Sharding> sharding,
        Optional<Storage> storage,
        OptionalLong cacheRows,
        List<Integer> devices,
        Optional<String> group) {
    public static final long MAX_CACHE_ROWS = 1 << 28;

    /** These settings change no weight beyond rounding, so a resumed run may choose them anew. */
    static final List<String> KEYS = List.of("sharding", "storage", "cache-rows", "devices", "group");

    static Constraints read(Section table) {
        List<Integer> devices =
                table.isAuto("devices") ? List.of() : table.integers("devices", 0, DeviceSettings.MAX_DEVICES - 1);
        if (devices.isEmpty() && !table.isAuto("devices")) {
            throw table.invalid("devices", "auto, or a list of one device or more, such as [0]");
        }
        return new Constraints(
                table.choiceOrAuto("sharding", Sharding.class),
                table.choiceOrAuto("storage", Storage.class),
                table.wholeOrAuto("cache-rows", 1, MAX_CACHE_ROWS),
                devices.stream().distinct().sorted().toList(),
                table.optionalText("group"));
    }
}
