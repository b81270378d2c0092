package dev.sparrow.config.internal;

import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The tiers behind the caches of tables on SSD.
 *
 * @param l2Bytes the host cache of the whole process
 * @param memory what the row store takes of each device's memory
 * @param threads how many stripes of the store work at once
 */
public record StoreSettings(
        Optional<Path> directory, long l2Bytes, OptionalLong memory, int threads, boolean directIo) {
    private static final long LEAST_AUTO_MEMORY = 1 << 20;
    private static final long MOST_AUTO_MEMORY = 256 << 20;

    static StoreSettings read(Section store) {
        return new StoreSettings(
                store.optionalPath("directory"),
                store.bytes("l2-size"),
                store.bytesOrAuto("memory"),
                store.integer("threads", 1, 256),
                store.flag("direct-io"));
    }

    public long memoryOn(DeviceSettings device) {
        return memory.orElse(Math.clamp(device.memory() / 8, LEAST_AUTO_MEMORY, MOST_AUTO_MEMORY));
    }
}
