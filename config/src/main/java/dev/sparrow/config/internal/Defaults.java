package dev.sparrow.config.internal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The tree in {@code reference.conf}, which also tells what keys exist. It lies in this package, apart from those of Akka and the host. */
public final class Defaults {
    static final Config ALL = ConfigFactory.parseResources(Defaults.class, "reference.conf");

    private static final Config FOR_EVENTS =
            ConfigFactory.parseResources(Defaults.class, "events.conf").withFallback(ALL);

    private Defaults() {}

    /** Those for the kind of run that these settings ask for. */
    static Config under(Config given) {
        return given.hasPath("data.item") ? FOR_EVENTS : ALL;
    }

    static Set<String> keysOf(String path) {
        return ALL.getObject(path).keySet();
    }

    /** Where a key that is spelled right but stands in the wrong group belongs. */
    public static Optional<String> placeOf(String key) {
        return ALL.entrySet().stream()
                .map(Map.Entry::getKey)
                .filter(path -> path.endsWith("." + key) && !path.startsWith("device."))
                .sorted()
                .reduce((a, b) -> a + " or " + b);
    }
}
