package dev.sparrow.embedding.internal.exchange;

import dev.sparrow.device.internal.HostEvent;
import dev.sparrow.device.internal.memory.Buffer;

/** Carries payloads to devices. Any thread may call it. */
@FunctionalInterface
public interface Link {
    /** Returns once the bytes have been copied out. Those from one source to one target arrive in order. */
    void send(Payload kind, int source, int target, long step, Buffer bytes);

    /** Says that a stream can go on only after this arrival, for a link that has to look out for payloads. */
    default void expect(HostEvent arrival) {}
}
