package dev.sparrow.device.internal.cache;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.ShardLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/**
 * The ids of a later batch, and those of their rows that L1 lacks. It lies in host memory, and {@code lookahead.cu} has the same layout.
 *
 * @param lines one for each feature of a cached table. Its header says where its ids are, and where its rows go
 * @param rows a long for each id
 */
public record Lookahead(List<Line> lines, Buffer headers, Buffer rows) {
    /** The header's longs. */
    private static final int IDS = 0;

    private static final int TABLE_ROWS = 1;

    /** Its ints. */
    private static final int ID_BYTES = 4;

    private static final int COUNT = 5;
    private static final int START = 6;
    private static final int MAPPING = 7;
    private static final int CACHE = 8;
    private static final int MISSING = 9;
    private static final int HEADER_BYTES = 40;

    /** One feature, by its place in the shard, which is that of its list in a batch. */
    public record Line(int feature, TableSpec table, RowCache cache, long header) {
        /** The ids of a collision-free table have been replaced with rows, and may lie where the missing ones go. */
        public void setIds(long ids, int idBytes, int count, int start) {
            Memory.setLong(header, IDS, ids);
            Memory.setInt(header, ID_BYTES, idBytes);
            Memory.setInt(header, COUNT, count);
            Memory.setInt(header, START, start);
        }

        public long id(int place) {
            long ids = Memory.longAt(header, IDS);
            return Memory.intAt(header, ID_BYTES) == Long.BYTES ? Memory.longAt(ids, place) : Memory.intAt(ids, place);
        }

        public int count() {
            return Memory.intAt(header, COUNT);
        }

        public int start() {
            return Memory.intAt(header, START);
        }

        /** How many rows lie from its start on. A row is there once for each use. */
        public int missing() {
            return Memory.intAt(header, MISSING);
        }

        public void setMissing(int count) {
            Memory.setInt(header, MISSING, count);
        }
    }

    @SuppressWarnings("EnumOrdinal")
    public static Lookahead allocate(LongFunction<Buffer> onHost, ShardLayout layout, RowCaches caches, long maxIds) {
        long count = caches.all().stream()
                .mapToLong(cache -> layout.featuresOf(cache.table()).size())
                .sum();
        Buffer headers = onHost.apply(count * HEADER_BYTES);
        List<Line> lines = new ArrayList<>();
        for (int place = 0; place < caches.all().size(); place++) {
            RowCache cache = caches.all().get(place);
            TableSpec table = layout.tables().get(cache.table()).table();
            for (int index : layout.featuresOf(cache.table())) {
                long header = headers.address() + (long) lines.size() * HEADER_BYTES;
                Memory.setLong(header, TABLE_ROWS, table.rows());
                Memory.setInt(header, MAPPING, table.ids().ordinal());
                Memory.setInt(header, CACHE, place);
                lines.add(new Line(index, table, cache, header));
            }
        }
        return new Lookahead(List.copyOf(lines), headers, onHost.apply(maxIds * Long.BYTES));
    }

    public int maxIds() {
        return (int) (rows.bytes() / Long.BYTES);
    }
}
