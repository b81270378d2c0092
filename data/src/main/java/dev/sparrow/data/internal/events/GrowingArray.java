package dev.sparrow.data.internal.events;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.events.TemporaryMemory;
import java.lang.foreign.MemorySegment;

/** Bytes that are added to at their end. For one thread. */
final class GrowingArray {
    private static final int FIRST_BYTES = 1 << 16;

    private final TemporaryMemory memory;
    private Buffer room;
    private long bytes;

    GrowingArray(TemporaryMemory memory) {
        this.memory = memory;
        room = memory.allocate(FIRST_BYTES);
    }

    long bytes() {
        return bytes;
    }

    void addLong(long value) {
        Memory.setLong(extend(Long.BYTES).address(), 0, value);
    }

    void addFloat(float value) {
        Memory.setFloat(extend(Float.BYTES).address(), 0, value);
    }

    void add(byte[] values) {
        extend(values.length).onHost().copyFrom(MemorySegment.ofArray(values));
    }

    Buffer contents() {
        return room.slice(0, bytes);
    }

    private Buffer extend(int more) {
        if (bytes + more > room.bytes()) {
            Buffer larger = memory.allocate(2 * (bytes + more));
            Memory.copy(room.address(), larger.address(), bytes);
            room = larger;
        }
        bytes += more;
        return room.slice(bytes - more, more);
    }
}
