package dev.sparrow.actors.internal.transport;

import dev.sparrow.engine.internal.exchange.Payload;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Memory;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.Header;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;

/** Copies frames straight from Aeron's log to their place in a payload, once they have been checked. For one thread. */
final class Reassembler implements FragmentHandler {
    private record Route(Payload kind, int source, int target) {}

    private final RunId id;
    private final Receiver receiver;
    private final Consumer<Throwable> onFailure;
    /** The payloads that are part of the way there. */
    private final Map<Route, Long> receivedByRoute = new HashMap<>();

    Reassembler(RunId id, Receiver receiver, Consumer<Throwable> onFailure) {
        this.onFailure = onFailure;
        this.id = id;
        this.receiver = receiver;
    }

    @Override
    public void onFragment(DirectBuffer buffer, int offset, int length, Header header) {
        try {
            if (Frame.belongsTo(id, buffer, offset, length)) {
                take(Frame.read(buffer, offset, length), buffer, offset);
            }
        } catch (RuntimeException e) {
            onFailure.accept(e);
        }
    }

    private void take(Frame frame, DirectBuffer buffer, int offset) {
        var route = new Route(frame.kind(), frame.source(), frame.target());
        if (frame.offset() != Objects.requireNonNullElse(receivedByRoute.remove(route), 0L)) {
            throw new IllegalStateException("A frame is out of sequence: " + frame);
        }
        Buffer target = receiver.destination(frame).slice(0, frame.total()).slice(frame.offset(), frame.length());
        Memory.copy(buffer.addressOffset() + offset + Frame.BYTES, target.address(), frame.length());
        long received = frame.offset() + frame.length();

        if (received == frame.total()) {
            receiver.arrived(frame);
        } else {
            receivedByRoute.put(route, received);
        }
    }
}
