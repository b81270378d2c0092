package dev.sparrow.actors.internal.transport;

import dev.sparrow.engine.internal.memory.Buffer;

/** Where payloads go. It is called on the data plane's thread, and must not block. */
public interface Receiver {

    /** Host memory for the payload that this frame belongs to. */
    Buffer destination(Frame frame);

    /** The payload that ends with this frame is whole. */
    void arrived(Frame last);
}
