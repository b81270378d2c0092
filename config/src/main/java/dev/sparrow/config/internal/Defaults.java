package dev.sparrow.config.internal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The tree in {@code reference.conf}, which also tells what keys exist. */
final class Defaults {
    static final Config ALL =
            ConfigFactory.defaultReference(Defaults.class.getClassLoader()).getConfig("sparrow");

    private Defaults() {}

    static Set<String> keysOf(String path) {
        return ALL.getObject(path).keySet();
    }

    /** Where a key that is spelled right but stands in the wrong group belongs. */
    static Optional<String> placeOf(String key) {
        return ALL.entrySet().stream()
                .map(Map.Entry::getKey)
                .filter(path -> path.endsWith("." + key) && !path.startsWith("device."))
                .sorted()
                .reduce((a, b) -> a + " or " + b);
    }
}
