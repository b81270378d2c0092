package dev.sparrow.actors.internal;

/** For shutdowns, which Akka and Aeron would cut short for an interrupt, and swallow it. */
public final class Interrupts {
    private Interrupts() {}

    /** Does the work with the thread's interrupt put aside, and then sets it again. */
    public static void putAsideFor(Runnable work) {
        boolean interrupted = Thread.interrupted();
        try {
            work.run();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
