package dev.sparrow.serve.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.model.internal.follow.CurrentModel;
import dev.sparrow.model.internal.follow.Follower;
import dev.sparrow.model.internal.follow.ModelSource;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.HostPort;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Serves one model over HTTP, and follows its versions. */
public final class ModelServer implements AutoCloseable {
    /** Besides those that score or wait to: for accepting, selecting, reading bodies, probes and refusals. */
    private static final int SPARE_THREADS = 24;

    /** A few reads take a body of hundreds of candidates. */
    private static final int READ_BYTES = 64 << 10;

    private final Consumer<String> log;
    private final CurrentModel<ServedModel> current = new CurrentModel<>("server");
    private final Follower<ServedModel> follower;
    private final ScoringQueue queue;
    private final Server jetty;
    private final ServerConnector connector;
    private final GracefulHandler requests;
    private final InetSocketAddress address;

    private ModelServer(ServerOptions options, Consumer<String> log) {
        this.log = log;
        address = options.address();
        ServerLimits limits = options.limits();
        Path path = options.path();

        var meters = new ServerMeters(log);
        follower = new Follower<>(
                path,
                ModelSource.at(path, options.copies()),
                current,
                export -> ServedModel.of(export, path, limits),
                options.poll(),
                meters);
        meters.gauge(
                "versions.held.back",
                "Versions that the trainer has not published because they were bad",
                follower::heldBack);
        queue = new ScoringQueue(limits);

        var threads = new QueuedThreadPool(limits.threads() + limits.waiting() + SPARE_THREADS);
        threads.setName("sparrow-http");
        jetty = new Server(threads);
        connector = connectorFor(jetty, address);
        jetty.addConnector(connector);
        var connections = new NetworkConnectionLimit(ServerLimits.CONNECTIONS, connector);
        connections.setEndPointIdleTimeout(ServerLimits.PATIENCE_WHEN_FULL.toMillis());
        jetty.addBean(connections);
        requests = new GracefulHandler(new Router(options, current, queue, meters, log));
        jetty.setHandler(requests);
        jetty.setErrorHandler(new JsonErrors());
    }

    /**
     * Returns once it listens. If the path has a version, it is ready then.
     *
     * @param log takes a line for the user, from any thread
     * @throws BadInputException if that version or the address cannot be used
     */
    public static ModelServer start(ServerOptions options, Consumer<String> log) {
        var server = new ModelServer(options, log);
        try {
            server.follower.start();
            server.listen();
            if (server.current.peek().isEmpty()) {
                log.accept(
                        options.path() + " has no version yet. Requests get status 503 until a trainer publishes one.");
            }
            return server;
        } catch (RuntimeException | Error e) {
            server.stop();
            throw e;
        }
    }

    public String url() {
        return "http://" + HostPort.normalizeHost(address.getHostString()) + ":" + connector.getLocalPort();
    }

    /** Answers new requests and probes with 503, lets those in flight finish, and stops. */
    @Override
    public void close() {
        try {
            CompletableFuture<Void> drained = requests.shutdown();
            log.accept("Stopping once the requests in flight are answered.");
            drained.get(ServerLimits.DRAIN.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException | ExecutionException _) {
            log.accept("Cutting off " + requests.getCurrentRequestCount() + " that did not end within "
                    + ServerLimits.DRAIN.toSeconds() + " seconds.");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            stop();
        }
    }

    ScoringQueue queue() {
        return queue;
    }

    private void listen() {
        try {
            connector.open();
        } catch (IOException e) {
            throw new BadInputException(
                    "Cannot listen on " + address.getHostString() + ", port " + address.getPort() + ": "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage()
                            + ". Choose another --host or --port.",
                    e);
        }
        LifeCycle.start(jetty);
    }

    private void stop() {
        try (follower) {
            LifeCycle.stop(jetty);
        }
    }

    private static ServerConnector connectorFor(Server jetty, InetSocketAddress address) {
        var http = new HttpConfiguration();
        http.setSendServerVersion(false);
        // The cache would match a token with an earlier one of the connection, in any letter case and not in constant
        // time.
        http.setHeaderCacheSize(0);
        http.setInputBufferSize(READ_BYTES);
        var connector = new ServerConnector(jetty, 1, -1, new HttpConnectionFactory(http));
        connector.setHost(address.getAddress().getHostAddress());
        connector.setPort(address.getPort());
        connector.setIdleTimeout(ServerLimits.PATIENCE.toMillis());
        connector.setAcceptQueueSize(ServerLimits.CONNECTIONS);
        return connector;
    }
}
