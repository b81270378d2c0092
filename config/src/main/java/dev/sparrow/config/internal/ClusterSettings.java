package dev.sparrow.config.internal;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How one process of a cluster is reached, and how long it waits for the others.
 *
 * @param host the address that the others use
 * @param bindHost the address that its sockets bind to
 * @param port for control messages; 0 for any that is free
 * @param dataPorts for UDP; empty for any that are free
 */
public record ClusterSettings(
        String name,
        String host,
        String bindHost,
        int port,
        Optional<Ports> dataPorts,
        Transport transport,
        int mtu,
        Duration joinTimeout,
        Duration failureTimeout,
        Duration replacementTimeout,
        Duration callTimeout,
        Optional<Tls> tls) {
    public static final int LAST_PORT = 65_535;
    public static final int MAX_NODES = 1024;
    private static final Pattern RANGE = Pattern.compile("(\\d{1,5}) ?- ?(\\d{1,5})");
    private static final int FRAME_ALIGNMENT = 32;

    public enum Transport {
        AUTO,
        IPC,
        UDP
    }

    /** Both ends count. */
    public record Ports(int first, int last) {}

    /** The password is not a setting, because a saved model keeps those. */
    public record Tls(Path keyStore, Path trustStore) {}

    /** For a second member in the same process. */
    public ClusterSettings atAnyPort() {
        return new ClusterSettings(
                name,
                host,
                bindHost,
                0,
                dataPorts,
                transport,
                mtu,
                joinTimeout,
                failureTimeout,
                replacementTimeout,
                callTimeout,
                tls);
    }

    static ClusterSettings read(Section cluster) {
        int mtu = cluster.integer("mtu", 256, 65_504);
        if (mtu % FRAME_ALIGNMENT != 0) {
            throw cluster.invalid("mtu", "a multiple of " + FRAME_ALIGNMENT);
        }
        return new ClusterSettings(
                cluster.text("name"),
                cluster.text("host"),
                cluster.optionalText("bind-host").orElse(cluster.text("host")),
                cluster.integer("port", 0, LAST_PORT),
                cluster.isAuto("data-ports") ? Optional.empty() : Optional.of(ports(cluster)),
                cluster.choice("transport", Transport.class),
                mtu,
                cluster.duration("join-timeout", Duration.ofSeconds(1)),
                cluster.duration("failure-timeout", Duration.ofSeconds(1)),
                cluster.duration("replacement-timeout", Duration.ZERO),
                cluster.duration("call-timeout", Duration.ofSeconds(1)),
                tls(cluster.section("tls").allowing(Defaults.keysOf("cluster.tls"))));
    }

    private static Ports ports(Section cluster) {
        Matcher range = RANGE.matcher(cluster.text("data-ports"));
        Ports ports = range.matches()
                ? new Ports(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)))
                : new Ports(0, 0);
        if (ports.first() < 1 || ports.last() < ports.first() || ports.last() > LAST_PORT) {
            throw cluster.invalid("data-ports", "auto, or a range of ports such as 40000-40099");
        }
        return ports;
    }

    private static Optional<Tls> tls(Section tls) {
        if (tls.has("key-store") != tls.has("trust-store")) {
            throw tls.invalid(tls.has("key-store") ? "trust-store" : "key-store", "set as well");
        }
        return tls.optionalPath("key-store")
                .map(keys -> new Tls(keys, tls.optionalPath("trust-store").orElseThrow()));
    }
}
