package dev.sparrow.runtime.internal.control;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Carries a value that is too large for a message between the members and the leader. The message holds its name. */
public sealed interface SideChannel {
    /** {@code write} makes a file of the value in a folder, and returns its name. */
    <T> String put(T value, BiFunction<T, Path, String> write);

    /** Takes the value of each member, once. {@code read} joins their files. */
    <T> T take(List<String> names, Class<T> type, BiFunction<Path, List<String>, T> read);

    /** Between processes. */
    record InFolder(Path folder) implements SideChannel {
        @Override
        public <T> String put(T value, BiFunction<T, Path, String> write) {
            return write.apply(value, folder);
        }

        @Override
        public <T> T take(List<String> names, Class<T> type, BiFunction<Path, List<String>, T> read) {
            return read.apply(folder, names);
        }
    }

    /** For a group of one, on one thread. */
    final class InMemory implements SideChannel {
        private final Map<String, Object> values = new HashMap<>();
        private long count;

        @Override
        public <T> String put(T value, BiFunction<T, Path, String> write) {
            String name = String.valueOf(count++);
            values.put(name, value);
            return name;
        }

        @Override
        public <T> T take(List<String> names, Class<T> type, BiFunction<Path, List<String>, T> read) {
            return type.cast(requireNonNull(values.remove(names.getFirst())));
        }
    }
}
