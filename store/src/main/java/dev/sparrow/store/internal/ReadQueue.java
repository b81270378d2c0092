package dev.sparrow.store.internal;

import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.embedding.internal.count.Counters;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Small reads that go to the disk together, and cost one wait. For one thread at a time. */
final class ReadQueue {
    static final int MOST_READS = 128;

    private static final int REQUEST_BYTES = 64;
    private static final int EVENT_BYTES = 32;
    private static final int CONTROL_BYTES = REQUEST_BYTES + Long.BYTES + EVENT_BYTES;

    /** To end a context takes the kernel tens of milliseconds, so the process keeps them. */
    private static final Queue<Long> IDLE_CONTEXTS = new ConcurrentLinkedQueue<>();

    private final Workspace space;
    private final Alignment alignment;
    private final Counters counters;
    private final int cellBytes;
    private final int cells;
    private final long requests;
    private final long pointers;
    private final long events;
    private final StoreFile[] files;
    private final long[] positions;
    private final int[] lengths;
    private final long[] results;
    private int count;

    ReadQueue(Workspace space, int depth, int longest, Alignment alignment, Counters counters) {
        this.space = space;
        this.alignment = alignment;
        this.counters = counters;
        cellBytes = cellBytes(longest, alignment);
        cells = space.take(depth * bytesPerRead(longest, alignment));
        requests = space.address(cells + depth * cellBytes);
        pointers = requests + (long) depth * REQUEST_BYTES;
        events = pointers + (long) depth * Long.BYTES;
        files = new StoreFile[depth];
        positions = new long[depth];
        lengths = new int[depth];
        results = new long[depth];
    }

    static int bytesPerRead(int longest, Alignment alignment) {
        return cellBytes(longest, alignment) + CONTROL_BYTES;
    }

    int depth() {
        return files.length;
    }

    /** Returns the offset in the workspace at which the bytes lie after {@link #run}. */
    int add(StoreFile file, long position, int length) {
        int skip = (int) (position & (alignment.sector() - 1));
        files[count] = file;
        positions[count] = position - skip;
        lengths[count] = Workspace.roundUp(skip + length, alignment.sector());
        results[count] = Linux.FAILED;
        return cell(count++) + skip;
    }

    void run() {
        if (count == 0) {
            return;
        }
        if (alignment.isDirect()) {
            readPastCache();
        } else {
            readCached();
        }
        long bytes = 0;
        for (int read = 0; read < count; read++) {
            if (results[read] != lengths[read]) {
                readAlone(read);
            }
            bytes += lengths[read];
        }
        counters.add(Count.BYTES_READ, bytes);
        count = 0;
    }

    /** A read may begin anywhere in a sector. */
    private static int cellBytes(int longest, Alignment alignment) {
        return Workspace.roundUp(longest + alignment.sector() - 1, Math.max(Long.BYTES, alignment.sector()));
    }

    /** What is not cached is on its way by the time that it is read alone. */
    private void readCached() {
        for (int read = 0; read < count; read++) {
            Memory.setLong(requests, 0, space.address(cell(read)));
            Memory.setLong(requests, 1, lengths[read]);
            results[read] = Linux.readCached(files[read].descriptor(), requests, positions[read]);
        }
    }

    private void readPastCache() {
        Long idle = IDLE_CONTEXTS.poll();
        long context = idle == null ? Linux.newContext(MOST_READS) : idle;
        if (context == Linux.FAILED) {
            return;
        }
        Memory.clear(requests, (long) count * REQUEST_BYTES);
        for (int read = 0; read < count; read++) {
            long request = requests + (long) read * REQUEST_BYTES;
            Memory.setLong(request, 0, read);
            Memory.setInt(request, 5, files[read].descriptor());
            Memory.setLong(request, 3, space.address(cell(read)));
            Memory.setLong(request, 4, lengths[read]);
            Memory.setLong(request, 5, positions[read]);
            Memory.setLong(pointers, read, request);
        }
        for (int open = Linux.submit(context, pointers, count); open > 0; ) {
            int ended = Math.max(0, Linux.awaitEvents(context, events, open));
            for (long event = events; event < events + (long) ended * EVENT_BYTES; event += EVENT_BYTES) {
                results[(int) Memory.longAt(event, 0)] = Memory.longAt(event, 2);
            }
            open -= ended;
        }
        IDLE_CONTEXTS.add(context);
    }

    /** Waits for it, and names what is wrong. */
    private void readAlone(int read) {
        StoreFile file = files[read];
        long result = Linux.read(file.descriptor(), space.address(cell(read)), lengths[read], positions[read]);
        if (result == lengths[read]) {
            return;
        }
        if (alignment.sector() < alignment.block()) {
            throw result < 0 ? file.unreadable(new IOException("the disk has refused a read")) : file.cutShort();
        }
        file.readUncounted(positions[read], space, cell(read), lengths[read]);
    }

    private int cell(int read) {
        return cells + read * cellBytes;
    }
}
