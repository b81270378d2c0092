package dev.sparrow.actors.internal.transport;

/** Payloads no longer pass between two processes. The run may go on in a new generation. */
public final class LinkLostException extends RuntimeException {
    public LinkLostException(String message) {
        super(message);
    }
}
