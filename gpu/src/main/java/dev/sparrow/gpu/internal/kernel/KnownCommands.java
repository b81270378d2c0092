package dev.sparrow.gpu.internal.kernel;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * The commands of recent operations that describe every table. Each step has the same few, and laying their arguments out again
 * would be most of a feeder's work. For one stream.
 */
final class KnownCommands {
    /** Steps take two sets of buffers in turn, and have up to about ten such operations on a stream. */
    private static final int REMEMBERED = 32;

    private record Known(Object key, List<Command> commands) {}

    private final List<Command> held;

    /** The newest first. Hashing an operation would visit all of its tables, where comparing two stops at what they share. */
    private final Deque<Known> known = new ArrayDeque<>();

    /** {@code held} is where the stream's launches add their commands. */
    KnownCommands(List<Command> held) {
        this.held = held;
    }

    /** Adds the commands that {@code launches} would. Those depend on nothing but the key, and take no {@link Variables}. */
    void add(Object key, Runnable launches) {
        for (Known each : known) {
            if (each.key().equals(key)) {
                held.addAll(each.commands());
                return;
            }
        }
        int first = held.size();
        launches.run();
        known.addFirst(new Known(key, List.copyOf(held.subList(first, held.size()))));
        if (known.size() > REMEMBERED) {
            known.removeLast();
        }
    }
}
