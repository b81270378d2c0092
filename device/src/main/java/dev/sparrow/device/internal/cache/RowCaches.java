package dev.sparrow.device.internal.cache;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.TableSlice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/**
 * The L1 caches of a shard's tables on SSD.
 *
 * @param headers those of all caches, one after another
 * @param unlocked a long on the device: the steps whose locks have gone
 */
public record RowCaches(List<RowCache> all, Buffer headers, Buffer unlocked) {
    public static RowCaches allocate(
            LongFunction<Buffer> onDevice, LongFunction<Buffer> onHost, List<TableSlice> slices) {
        Buffer headers =
                onHost.apply(slices.stream().filter(TableSlice::isCached).count() * RowCache.HEADER_BYTES);
        List<RowCache> all = new ArrayList<>();
        for (int table = 0; table < slices.size(); table++) {
            if (slices.get(table).isCached()) {
                long header = headers.address() + (long) all.size() * RowCache.HEADER_BYTES;
                all.add(new RowCache(header, table, slices.get(table), onDevice));
            }
        }
        return new RowCaches(List.copyOf(all), headers, onDevice.apply(Long.BYTES));
    }

    /** How many steps up to this one hold locks. Only for code that can read the device's memory. */
    public int lockingSteps(long step) {
        return (int) (step + 1 - Memory.longAt(unlocked.address(), 0));
    }
}
