package dev.sparrow.actors.internal.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.sparrow.actors.internal.ActorThreads;
import dev.sparrow.actors.internal.transport.Hosts;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.ClusterSettings;
import dev.sparrow.config.internal.Wording;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The settings of a member's actor system. What no user chooses is in {@code cluster.conf}. */
public final class AkkaSettings {
    /** All members share it. Akka would drop the messages of another name without a word, so the door compares {@code cluster.name}. */
    public static final String SYSTEM = "sparrow-cluster";

    private static final String PASSWORD = "SPARROW_TLS_PASSWORD";

    private AkkaSettings() {}

    public static Config of(ClusterSettings settings, Role role, int port) {
        InetAddress bound = Hosts.resolve(settings.bindHost(), "cluster.bind-host");
        InetAddress advertised = Hosts.resolve(settings.host(), "cluster.host");
        if (advertised.isAnyLocalAddress()) {
            throw new BadInputException(
                    "cluster.host is " + settings.host() + ", at which no other node can reach this one."
                            + " Give this host's own address, and set cluster.bind-host to listen on all.");
        }
        requireFree(bound, port);
        Map<String, Object> values = new HashMap<>();
        values.put("remote.artery.canonical.hostname", Hosts.literal(advertised));
        values.put("remote.artery.canonical.port", port);
        values.put("remote.artery.bind.hostname", Hosts.literal(bound));
        values.put("cluster.roles", List.of(role.tag()));
        values.put("cluster.failure-detector.acceptable-heartbeat-pause", settings.failureTimeout());
        values.put("cluster.split-brain-resolver.stable-after", settings.failureTimeout());
        settings.tls().ifPresent(tls -> addTls(tls, values));
        return ConfigFactory.parseMap(values)
                .atKey("akka")
                .withFallback(ConfigFactory.parseResources(AkkaSettings.class, "cluster.conf"))
                .withFallback(ActorThreads.SETTINGS)
                .resolve();
    }

    /** Akka's own errors come late, and name neither the setting nor the remedy. */
    private static void requireFree(InetAddress host, int port) {
        try (var probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(host, port));
        } catch (IOException e) {
            throw new BadInputException(
                    "Cannot listen on " + Hosts.literal(host) + ":" + port + ": " + e.getMessage() + ". "
                            + (String.valueOf(e.getMessage()).contains("in use")
                                    ? "Choose another --port."
                                    : "Give --host an address of this machine, or set cluster.bind-host."),
                    e);
        }
    }

    private static void addTls(ClusterSettings.Tls tls, Map<String, Object> values) {
        String password = System.getenv(PASSWORD);
        if (password == null) {
            throw new BadInputException("cluster.tls is set, so the environment variable " + PASSWORD
                    + " has to hold the password of its stores.");
        }
        values.put("remote.artery.transport", "tls-tcp");
        String engine = "remote.artery.ssl.config-ssl-engine.";
        values.put(engine + "key-store", opened(tls.keyStore(), password));
        values.put(engine + "trust-store", opened(tls.trustStore(), password));
        List.of("key-store-password", "key-password", "trust-store-password")
                .forEach(key -> values.put(engine + key, password));
    }

    private static String opened(Path store, String password) {
        try (InputStream bytes = Files.newInputStream(store)) {
            KeyStore.getInstance(KeyStore.getDefaultType()).load(bytes, password.toCharArray());
            return store.toString();
        } catch (IOException e) {
            throw Wording.cannot("open the key store", store, e);
        } catch (GeneralSecurityException e) {
            throw Wording.cannot("open the key store", store, new IOException(e.getMessage(), e));
        }
    }
}
