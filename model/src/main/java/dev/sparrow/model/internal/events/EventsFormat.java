package dev.sparrow.model.internal.events;

import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.saved.Damage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** {@link Events} as a file: a header with the bytes of each array, and then the arrays, each at a multiple of 8 bytes. */
public final class EventsFormat {
    private static final long MAGIC = 0x0a54564557525053L; // "SPRWEVT\n", little-endian
    private static final int VERSION = 1;
    private static final int ARRAYS = 18;
    private static final int START_BYTES = 16;
    private static final int HEADER_BYTES = START_BYTES + ARRAYS * Long.BYTES;

    private EventsFormat() {}

    public static void write(Events events, FileChannel channel) throws IOException {
        List<Buffer> arrays = arraysOf(events);
        ByteBuffer header =
                FileIo.littleEndian(HEADER_BYTES).putLong(MAGIC).putInt(VERSION).putInt(ARRAYS);
        arrays.forEach(array -> header.putLong(array.bytes()));
        FileIo.writeFully(channel, header.flip());
        for (Buffer array : arrays) {
            for (ByteBuffer piece : array.pieces()) {
                FileIo.writeFully(channel, piece);
            }
            FileIo.writeFully(channel, ByteBuffer.allocate((int) (padded(array.bytes()) - array.bytes())));
        }
    }

    /** The bytes have passed their checksum. {@code place} is for messages. */
    public static Events read(Buffer bytes, Path place) {
        require(bytes.bytes() >= HEADER_BYTES && Memory.longAt(bytes.address(), 0) == MAGIC, place);
        Damage.checkVersion(place, Memory.intAt(bytes.address(), 2), VERSION);
        List<Buffer> arrays = new ArrayList<>();
        for (long offset = HEADER_BYTES;
                arrays.size() < ARRAYS;
                offset += padded(arrays.getLast().bytes())) {
            long length = Memory.longAt(bytes.address() + START_BYTES, arrays.size());
            require(length >= 0 && length <= bytes.bytes() - offset, place);
            arrays.add(bytes.slice(offset, length));
        }
        Iterator<Buffer> next = arrays.iterator();
        return new Events(
                new Vocabulary(next.next(), next.next(), next.next()),
                new Vocabulary(next.next(), next.next(), next.next()),
                next.next(),
                next.next(),
                next.next(),
                next.next(),
                next.next(),
                next.next(),
                next.next(),
                next.next(),
                new ItemColumns(next.next(), next.next(), next.next(), next.next()));
    }

    private static List<Buffer> arraysOf(Events events) {
        return List.of(
                events.users().byHash(),
                events.users().textEnds(),
                events.users().text(),
                events.items().byHash(),
                events.items().textEnds(),
                events.items().text(),
                events.keys(),
                events.counts(),
                events.trainingCounts(),
                events.byTrainingCount(),
                events.starts(),
                events.sequence(),
                events.examples(),
                events.heldOutUsers(),
                events.columns().rows(),
                events.columns().bagEnds(),
                events.columns().ids(),
                events.columns().weights());
    }

    private static long padded(long bytes) {
        return Math.ceilDiv(bytes, Long.BYTES) * Long.BYTES;
    }

    private static void require(boolean sound, Path place) {
        if (!sound) {
            throw Damage.in(place, "its events do not have the sizes that it states");
        }
    }
}
