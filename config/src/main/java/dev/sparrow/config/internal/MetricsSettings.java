package dev.sparrow.config.internal;

import java.util.OptionalInt;

/** Where Prometheus finds the meters of this process. With no port, nothing listens. */
public record MetricsSettings(String host, OptionalInt port) {
    static MetricsSettings read(Section metrics) {
        return new MetricsSettings(
                metrics.text("host"),
                metrics.has("port")
                        ? OptionalInt.of(metrics.integer("port", 0, ClusterSettings.LAST_PORT))
                        : OptionalInt.empty());
    }
}
