package dev.sparrow.cli.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that place a process in a cluster. */
final class ClusterOptions {
    @Option(
            names = "--seed-nodes",
            paramLabel = "HOST:PORT",
            split = ",",
            description = "Nodes at which to find the cluster. The first one starts it.")
    List<String> seeds = new ArrayList<>();

    @Option(
            names = "--host",
            paramLabel = "HOST",
            description = "The address at which the nodes reach this process (default: 127.0.0.1).")
    @Nullable
    String host;

    @Option(names = "--port", paramLabel = "N", description = "Its port (default: any that is free).")
    @Nullable
    Integer port;

    Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        Optional.ofNullable(host).ifPresent(given -> settings.put("cluster.host", given));
        Optional.ofNullable(port).ifPresent(given -> settings.put("cluster.port", given.toString()));
        return settings;
    }
}
