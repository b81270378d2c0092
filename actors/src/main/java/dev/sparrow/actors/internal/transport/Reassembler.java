package dev.sparrow.actors.internal.transport;

import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Memory;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.Header;
import java.util.HashMap;
import java.util.Map;
import org.agrona.DirectBuffer;

/** Copies frames straight from Aeron's log to their place in a payload, once they have been checked. For one thread. */
final class Reassembler implements FragmentHandler {
    private final RunId id;
    private final Receiver receiver;
    private final Map<Integer, Long> receivedBySource = new HashMap<>();

    Reassembler(RunId id, Receiver receiver) {
        this.id = id;
        this.receiver = receiver;
    }

    @Override
    public void onFragment(DirectBuffer buffer, int offset, int length, Header header) {
        Frame frame = Frame.read(buffer, offset, length);
        if (frame.run() != id.run() || frame.generation() != id.generation()) {
            return;
        }
        if (frame.offset() != receivedBySource.getOrDefault(frame.source(), 0L)) {
            throw new IllegalStateException("A frame is out of sequence: " + frame);
        }
        Buffer target = receiver.destination(frame).slice(0, frame.total()).slice(frame.offset(), frame.length());
        Memory.copy(buffer.addressOffset() + offset + Frame.BYTES, target.address(), frame.length());
        long received = frame.offset() + frame.length();
        receivedBySource.put(frame.source(), received == frame.total() ? 0 : received);
        if (received == frame.total()) {
            receiver.arrived(frame);
        }
    }
}
