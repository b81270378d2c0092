package dev.sparrow.store.internal;

import static java.util.Objects.requireNonNull;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.embedding.internal.batch.RowSink;
import dev.sparrow.embedding.internal.cache.RowStore;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Keeps rows of any length in fixed memory and, beyond that, in a scratch file. All are added before any is read. For one thread at a time. */
public final class RowSpool implements RowSink {
    /** It takes any block of rows. */
    public static final int BUFFER_BYTES = 1 << 20;

    /** A frame is a checksum, its length, and groups of rows: a table, a count, a record's length, the rows and the records. */
    private static final int FRAME_HEADER = 2 * Integer.BYTES;

    private static final int GROUP_HEADER = 3 * Integer.BYTES;

    private final ScratchFiles files;
    private final Workspace space;
    private final Set<Integer> recordSizes = new TreeSet<>();
    private @Nullable StoreFile file;
    private long written;
    private int filled = FRAME_HEADER;

    public RowSpool(ScratchFiles files, Buffer buffer) {
        this.files = files;
        space = new Workspace(buffer, 1);
    }

    @Override
    public void add(int table, Buffer rows, Buffer records) {
        int count = (int) (rows.bytes() / Long.BYTES);
        if (filled + GROUP_HEADER + rows.bytes() + records.bytes() > space.free()) {
            writeFrame();
        }
        long group = space.address(filled);
        Memory.setInt(group, 0, table);
        Memory.setInt(group, 1, count);
        Memory.setInt(group, 2, (int) (records.bytes() / count));
        Memory.copy(rows.address(), group + GROUP_HEADER, rows.bytes());
        Memory.copy(records.address(), group + GROUP_HEADER + rows.bytes(), records.bytes());
        recordSizes.add(Memory.intAt(group, 2));
        filled += (int) (GROUP_HEADER + rows.bytes() + records.bytes());
    }

    /** The rows as they were added. It ends any earlier cursor. */
    public RowStore.Cursor replay() {
        return new Replay();
    }

    /** The rows of each length of record, in order. They lie in this memory, and beyond that in scratch files. */
    public Map<Integer, RowStore.Cursor> sorted(LongFunction<Buffer> memory, long bytes) {
        Map<Integer, SlotSorter> sorters = new HashMap<>();
        for (int size : recordSizes) {
            long own = Math.max(bytes / recordSizes.size(), SlotSorter.leastMemory(size, Workspace.PAGE));
            sorters.put(size, new SlotSorter(files::create, size, new Workspace(memory.apply(own), Workspace.PAGE)));
        }
        for (var rows = new Replay(); rows.table() != RowStore.Cursor.END; ) {
            long slot = requireNonNull(sorters.get(rows.recordBytes())).add();
            Slot.fill(slot, 0, rows.table(), rows.row(), rows.record(), rows.recordBytes());
            rows.moveOn();
        }
        sorters.values().forEach(SlotSorter::finish);
        return Map.copyOf(sorters);
    }

    private void writeFrame() {
        if (file == null) {
            file = files.create();
        }
        Memory.setInt(space.address(0), 1, filled);
        space.seal(0, filled, file.identity(written));
        file.write(written, space, 0, filled);
        written += filled;
        filled = FRAME_HEADER;
    }

    private final class Replay implements RowStore.Cursor {
        private long position;
        private long group = space.address(FRAME_HEADER);
        private long frameEnd;
        private int index;

        Replay() {
            if (file != null && filled > FRAME_HEADER) {
                writeFrame();
            }
            frameEnd = space.address(filled);
            readFrameIfDue();
        }

        @Override
        public int table() {
            return group == frameEnd ? END : Memory.intAt(group, 0);
        }

        @Override
        public long row() {
            return Memory.longAt(group + GROUP_HEADER, index);
        }

        @Override
        public void take(long address) {
            Memory.copy(record(), address, recordBytes());
            moveOn();
        }

        int recordBytes() {
            return Memory.intAt(group, 2);
        }

        long record() {
            return group + GROUP_HEADER + (long) Memory.intAt(group, 1) * Long.BYTES + (long) index * recordBytes();
        }

        void moveOn() {
            if (++index == Memory.intAt(group, 1)) {
                group = record();
                index = 0;
                readFrameIfDue();
            }
        }

        private void readFrameIfDue() {
            if (group < frameEnd || position == written) {
                return;
            }
            StoreFile own = requireNonNull(file);
            own.read(position, space, 0, (int) Math.min(space.free(), written - position));
            int length = Memory.intAt(space.address(0), 1);
            if (length < FRAME_HEADER || length > space.free() || !space.isSound(0, length, own.identity(position))) {
                throw own.damaged("the checksum of some rows does not match");
            }
            position += length;
            group = space.address(FRAME_HEADER);
            frameEnd = space.address(length);
        }
    }
}
