package dev.sparrow.actors.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.embedding.internal.cache.RowStore;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** A row store in maps, which fails at a chosen read or write. Its reads end as late as they may. */
final class MapStore implements RowStore {
    static final class Broken extends RuntimeException {}

    private record Key(int table, long row) {}

    private static final Comparator<Key> ORDER =
            Comparator.comparingInt(Key::table).thenComparingLong(Key::row);

    private final Map<Key, byte[]> records = new HashMap<>();
    private final Map<Integer, Integer> stampOffsets = new HashMap<>();
    private final AtomicLong callsLeft;
    private final Map<Integer, Map<Key, byte[]>> byPeriod = new HashMap<>();
    private int period;

    MapStore(AtomicLong callsLeft) {
        this.callsLeft = callsLeft;
    }

    @Override
    public List<Stripe> stripes(int recordBytes) {
        return List.of(new MapStripe(recordBytes), new MapStripe(recordBytes));
    }

    @Override
    public void stamp(int table, int offset) {
        stampOffsets.put(table, offset);
    }

    /** It forgets as early as it may. */
    @Override
    public void expire(int table, int horizon) {
        for (Map<Key, byte[]> own : List.of(records, byPeriod.getOrDefault(period, new HashMap<>()))) {
            own.entrySet()
                    .removeIf(entry -> entry.getKey().table() == table
                            && ByteBuffer.wrap(entry.getValue())
                                            .order(ByteOrder.LITTLE_ENDIAN)
                                            .getInt(stampOffsets.get(table))
                                    < horizon);
        }
    }

    @Override
    public Snapshot snapshot() {
        Map<Key, byte[]> own = Map.copyOf(byPeriod.getOrDefault(period - 1, Map.of()));
        return new Snapshot() {
            @Override
            public Cursor list(int recordBytes) {
                return cursorOver(own, recordBytes);
            }

            @Override
            public void close() {}
        };
    }

    private Cursor cursorOver(Map<Key, byte[]> listed, int recordBytes) {
        Deque<Key> keys = listed.keySet().stream()
                .filter(key -> listed.get(key).length == recordBytes)
                .sorted(ORDER)
                .collect(Collectors.toCollection(ArrayDeque::new));
        return new Cursor() {
            @Override
            public int table() {
                return keys.isEmpty() ? END : keys.getFirst().table();
            }

            @Override
            public long row() {
                return keys.getFirst().row();
            }

            @Override
            public void take(long address) {
                copy(listed.get(keys.remove()), address);
            }
        };
    }

    private static void copy(byte[] record, long address) {
        new Buffer(address, record.length).onHost().copyFrom(MemorySegment.ofArray(record));
    }

    private void count() {
        if (callsLeft.decrementAndGet() == 0) {
            throw new Broken();
        }
    }

    private final class MapStripe implements Stripe {
        private final int recordBytes;
        private final List<Runnable> reads = new ArrayList<>();
        private int hits;
        private int periods;
        private int sealed;

        MapStripe(int recordBytes) {
            this.recordBytes = recordBytes;
        }

        @Override
        public void read(int table, long row, long address, long found) {
            count();
            reads.add(() -> {
                byte[] record = records.get(new Key(table, row));
                if (record != null) {
                    copy(record, address);
                    hits++;
                }
                Memory.setInt(found, 0, record == null ? 0 : 1);
            });
        }

        @Override
        public void write(int table, long row, long address, int period) {
            count();
            endReads();
            byte[] record = new Buffer(address, recordBytes).onHost().toArray(ValueLayout.JAVA_BYTE);
            records.put(new Key(table, row), record);
            assertThat(period).isBetween(sealed, periods);
            byPeriod.computeIfAbsent(period, _ -> new HashMap<>()).put(new Key(table, row), record);
        }

        @Override
        public void beginSnapshot() {
            period = ++periods;
        }

        @Override
        public void sealSnapshot() {
            sealed = periods;
        }

        @Override
        public int endBatch() {
            endReads();
            int all = hits;
            hits = 0;
            return all;
        }

        private void endReads() {
            reads.forEach(Runnable::run);
            reads.clear();
        }
    }
}
