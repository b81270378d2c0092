package dev.sparrow.actors.internal.behavior;

import dev.sparrow.actors.internal.protocol.PrefetcherCommand;
import dev.sparrow.actors.internal.transport.Frame;
import dev.sparrow.actors.internal.transport.Receiver;
import dev.sparrow.engine.internal.exchange.Payload;
import dev.sparrow.engine.internal.memory.Buffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Takes each payload to its place on its device, and says that it is there. */
public record Inbox(List<DeviceParts> devices, CompletableFuture<Coordinator.Addresses> addresses) implements Receiver {
    @Override
    public Buffer destination(Frame frame) {
        DeviceParts target = devices.get(frame.target());
        return frame.kind() == Payload.BATCH
                ? target.slots().payload(frame.step())
                : target.exchange().destination(frame.kind(), frame.source(), frame.step());
    }

    /** Nothing is sent before the actors have started. */
    @Override
    public void arrived(Frame last) {
        if (last.kind() == Payload.BATCH) {
            addresses.resultNow().prefetchers().get(last.target()).tell(new PrefetcherCommand.Arrived(last.step()));
        } else {
            devices.get(last.target()).exchange().arrived(last.kind(), last.step());
        }
    }
}
