package dev.sparrow.store.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.embedding.internal.cache.RowStore;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.embedding.internal.count.Counters;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A store of one stripe, whose records are one int over and over. */
final class StoreRig implements AutoCloseable {
    record RowKey(int table, long row) implements Comparable<RowKey> {
        @Override
        public int compareTo(RowKey other) {
            return Comparator.comparingInt(RowKey::table)
                    .thenComparingLong(RowKey::row)
                    .compare(this, other);
        }
    }

    static final int ABSENT = -1;

    /** Its index has room in memory for a few thousand rows. */
    static final int LITTLE_MEMORY = 260 << 10;

    final RowStore store;
    final RowStore.Stripe stripe;

    private final HostAllocator memory = new HostAllocator(Long.MAX_VALUE);
    private final Counters counters = new Counters();
    private final Path path;
    private final StoreFolder folder;
    private final int recordBytes;
    private final long records;
    private int period;

    StoreRig(Path path, int recordBytes, int bytes, Function<StoreFolder, Alignment> alignment) {
        this.path = path;
        this.recordBytes = recordBytes;
        folder = StoreFolder.claim(path);
        records = memory.allocate(1000L * (recordBytes + Integer.BYTES)).address();
        store = new FileStore(
                folder, Set.of(recordBytes), memory.allocate(bytes), 1, alignment.apply(folder), counters);
        stripe = store.stripes(recordBytes).getFirst();
    }

    StoreRig(Path path, int recordBytes, int bytes) {
        this(path, recordBytes, bytes, _ -> Alignment.NONE);
    }

    /** Rows are spread over all 62 bits, and three tables have the same ones. */
    static RowKey key(long number) {
        return new RowKey((int) (number % 3) * 1000, Hashes.at(0, number / 3) >>> 2);
    }

    static List<RowKey> keys(long from, long to) {
        return LongStream.range(from, to).mapToObj(StoreRig::key).toList();
    }

    /** One batch. */
    void write(List<RowKey> keys, int value) {
        write(keys, value, period);
    }

    /** For the snapshot that has begun. */
    void writeLate(List<RowKey> keys, int value) {
        write(keys, value, period - 1);
    }

    void beginSnapshot() {
        period++;
        stripe.beginSnapshot();
    }

    RowStore.Snapshot seal() {
        stripe.sealSnapshot();
        return store.snapshot();
    }

    RowStore.Snapshot snapshot() {
        beginSnapshot();
        return seal();
    }

    void write(List<RowKey> keys, int value, int itsPeriod) {
        IntStream.range(0, recordBytes / Integer.BYTES).forEach(i -> Memory.setInt(records, i, value));
        keys.forEach(key -> stripe.write(key.table(), key.row(), records, itsPeriod));
        stripe.endBatch();
    }

    /** One batch, of a thousand rows at most. */
    List<Integer> read(List<RowKey> keys) {
        for (int i = 0; i < keys.size(); i++) {
            stripe.read(keys.get(i).table(), keys.get(i).row(), record(i), record(i) + recordBytes);
        }
        int found = stripe.endBatch();
        List<Integer> values = IntStream.range(0, keys.size())
                .mapToObj(i -> Memory.intAt(record(i) + recordBytes, 0) == 1 ? valueAt(record(i)) : ABSENT)
                .toList();
        assertThat(values.stream().filter(value -> value != ABSENT).count()).isEqualTo(found);
        return values;
    }

    /** Closes the snapshot. */
    List<Map.Entry<RowKey, Integer>> list(RowStore.Snapshot snapshot) {
        try (snapshot) {
            List<Map.Entry<RowKey, Integer>> entries = new ArrayList<>();
            for (RowStore.Cursor cursor = snapshot.list(recordBytes); cursor.table() != RowStore.Cursor.END; ) {
                var key = new RowKey(cursor.table(), cursor.row());
                cursor.take(records);
                entries.add(Map.entry(key, valueAt(records)));
            }
            return entries;
        }
    }

    long count(Count count) {
        return counters.snapshot().get(count);
    }

    List<Path> files(String suffix) throws IOException {
        return FileIo.list(path).stream()
                .filter(file -> file.toString().endsWith(suffix))
                .toList();
    }

    long bytesIn(String suffix) throws IOException {
        return files(suffix).stream().mapToLong(file -> file.toFile().length()).sum();
    }

    @Override
    public void close() {
        try (memory) {
            folder.close();
        }
    }

    private long record(int index) {
        return records + (long) index * (recordBytes + Integer.BYTES);
    }

    private int valueAt(long record) {
        int value = Memory.intAt(record, 0);
        for (int i = 1; i < recordBytes / Integer.BYTES; i++) {
            value = Memory.intAt(record, i) == value ? value : Integer.MIN_VALUE;
        }
        return value;
    }
}
