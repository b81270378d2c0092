package dev.sparrow.cli.internal;

import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/**
 * Turns SIGINT and SIGTERM into a request to stop, while it is open. Before the first step there is nothing to save, so
 * they interrupt the run instead. A second signal ends the process at once.
 */
final class StopSignals implements AutoCloseable {
    private final Thread runner = Thread.currentThread();
    private final PrintWriter err;
    private final Map<Signal, SignalHandler> before = new HashMap<>();
    private final AtomicBoolean received = new AtomicBoolean();
    private volatile boolean training;

    StopSignals(PrintWriter err) {
        this.err = err;
        for (String name : List.of("INT", "TERM")) {
            var signal = new Signal(name);
            before.put(signal, Signal.handle(signal, _ -> receive()));
        }
    }

    /** The trainer asks after each step. */
    boolean stopWanted() {
        training = true;
        return received.get();
    }

    @Override
    public void close() {
        before.forEach(Signal::handle);
    }

    private void receive() {
        if (received.getAndSet(true)) {
            Runtime.getRuntime().exit(Main.FAILED);
        } else if (training) {
            err.println();
            err.println("Saving before the run stops. Send the signal again to stop at once.");
            err.flush();
        } else {
            runner.interrupt();
        }
    }
}
