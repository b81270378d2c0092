package dev.sparrow.device.internal;

/**
 * Work that runs in the order it was submitted. One thread at a time may call it, and no call blocks. After a failure
 * nothing more runs, and every later event carries that failure.
 */
public interface Stream {
    void submit(Op op);

    /** Holds back later work until the event is done. */
    void await(Event event);

    /** An event that is done once everything submitted so far has run. */
    Event record();

    /**
     * Like {@link #record}, for a point that only this stream waits for. The work before it need not start, nor the event be done,
     * until the next {@link #record}, unless the stream fails.
     */
    default Event recordLazily() {
        return record();
    }

    /** How long a compute stream has stood still at events of other streams. Any thread may ask. */
    long stalledNanos();
}
