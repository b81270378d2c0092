package dev.sparrow.embedding.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.embedding.internal.count.Counters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HostCacheTest {
    private final Map<List<Long>, Long> stored = new HashMap<>();

    private final RowStore.Stripe stripe = new RowStore.Stripe() {
        @Override
        public void read(int table, long row, long address, long found) {
            Memory.setLong(address, 0, stored.getOrDefault(List.of((long) table, row), 0L));
            Memory.setInt(found, 0, stored.containsKey(List.of((long) table, row)) ? 1 : 0);
        }

        @Override
        public void write(int table, long row, long address, int period) {
            stored.put(List.of((long) table, row), Memory.longAt(address, 0));
        }

        @Override
        public void beginSnapshot() {}

        @Override
        public void sealSnapshot() {}

        @Override
        public int endBatch() {
            return 0;
        }
    };

    @Test
    void rowsOfTwoTablesThatComeToOneKeyStayApart() {
        long row = (1L << RowStore.ROW_BITS) - 5;
        long twin = HostCache.keyOf(7, row);
        assertThat(HostCache.keyOf(0, twin)).isEqualTo(twin);
        try (var memory = new HostAllocator(Long.MAX_VALUE)) {
            var cache = new HostCache(stripe, Long.BYTES, 64, memory::allocate, new Counters());
            long record = memory.allocate(Long.BYTES).address();
            long found = memory.allocate(Integer.BYTES).address();
            Memory.setLong(record, 0, 11);
            cache.write(7, row, record, 0);
            cache.read(0, twin, record, found);
            assertThat(Memory.intAt(found, 0)).isZero();

            cache.readAhead(new int[] {0}, new long[] {twin}, 1);
            cache.read(7, row, record, found);
            assertThat(Memory.longAt(record, 0)).isEqualTo(11);

            Memory.setLong(record, 0, 22);
            cache.write(0, twin, record, 0);
            assertThat(cache.drain(1, 64)).isTrue();
            assertThat(stored).isEqualTo(Map.of(List.of(7L, row), 11L, List.of(0L, twin), 22L));
        }
    }
}
