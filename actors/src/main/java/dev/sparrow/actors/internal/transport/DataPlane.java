package dev.sparrow.actors.internal.transport;

import static java.util.Objects.requireNonNull;

import dev.sparrow.actors.internal.system.Interrupts;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.ClusterSettings;
import dev.sparrow.device.internal.HostEvent;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.embedding.internal.exchange.Link;
import dev.sparrow.embedding.internal.exchange.Payload;
import io.aeron.Publication;
import io.aeron.exceptions.AeronEvent;
import io.aeron.exceptions.AeronException;
import io.aeron.logbuffer.BufferClaim;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/**
 * Carries payloads of any size over Aeron: IPC to the devices of this process and of others on its host, and UDP to the
 * rest. Every process sends straight to every other. Any thread may send. It lives for one generation.
 */
public final class DataPlane implements Link, AutoCloseable {
    private static final long BACK_OFF_NANOS = 50_000;
    private static final Duration LEAST_SILENCE = Duration.ofSeconds(15);

    private enum Way {
        OWN,
        IPC,
        UDP
    }

    private record Route(Publication publication, Way way, String host) {}

    private final RunId id;
    private final Consumer<Throwable> onFailure;
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private final Resources resources = new Resources();
    private final Driver driver;
    private final Poller poller;
    private final List<Route> routesByNode = new ArrayList<>();
    private final IntUnaryOperator nodeOfDevice;
    private final AtomicReference<Sent> sent = new AtomicReference<>(Sent.NOTHING);
    private volatile boolean connected;

    /** With no network, all devices are in this process. With one, it returns once it can reach all of the others. */
    public DataPlane(
            Path root, RunId id, Optional<PeerNetwork> network, Receiver receiver, Consumer<Throwable> onFailure) {
        this.id = id;
        this.onFailure = onFailure;
        int[] nodes = network.map(all -> all.spread().nodesByDevice()).orElse(new int[0]);
        nodeOfDevice = device -> nodes.length == 0 ? 0 : nodes[device];
        // Membership is the one to notice a dead node. This is for a network that drops only UDP.
        Duration silence = network.map(all -> all.settings().failureTimeout().multipliedBy(3))
                .orElse(Duration.ZERO)
                .plus(LEAST_SILENCE);
        try {
            driver = Interrupts.heedAfter(() ->
                    resources.own(new Driver(root, silence, network.map(PeerNetwork::sockets), this::onAeronError)));
            poller = resources.own(
                    new Poller(driver, new Reassembler(id, receiver, this::fail), network.isEmpty(), this::fail));
            ask(() -> poller.listenTo(driver.client().addSubscription(Driver.IPC, stream())));
            var own = new Route(ask(() -> driver.client().addPublication(Driver.IPC, stream())), Way.OWN, "");
            network.ifPresentOrElse(all -> connect(all, own), () -> routesByNode.add(own));
            connected = true;
        } catch (Exception | Error e) {
            halt();
            Interrupts.putAsideFor(resources::closeQuietly);
            // A visit may wait long, so it can be interrupted. Aeron then throws a fault, or an undeclared IOException.
            Interrupts.cancelIfSet();
            throw e;
        }
    }

    /** Blocks while the receiver is behind. */
    @Override
    public void send(Payload kind, int source, int target, long step, Buffer payload) {
        Route route = routesByNode.get(nodeOfDevice.applyAsInt(target));
        var claim = new BufferClaim();
        int room = route.publication().maxPayloadLength() - Frame.BYTES;
        var first = new Frame(id.run(), id.generation(), step, kind, source, target, 0, 0, payload.bytes());
        long offset = 0;
        do {
            int length = (int) Math.min(room, payload.bytes() - offset);
            claim(route, Frame.BYTES + length, claim);
            first.write(claim.buffer(), claim.offset(), offset, length);
            Memory.copy(
                    payload.address() + offset, claim.buffer().addressOffset() + claim.offset() + Frame.BYTES, length);
            claim.commit();
            offset += length;
        } while (offset < payload.bytes());
        if (route.way() != Way.OWN) {
            long overIpc = route.way() == Way.IPC ? offset : 0;
            sent.accumulateAndGet(new Sent(1, overIpc, offset - overIpc), Sent::plus);
        }
        // Another process on this host has a poller of its own.
        if (route.way() != Way.IPC) {
            poller.ring();
        }
    }

    @Override
    public void expect(HostEvent arrival) {
        poller.watchUntil(arrival);
    }

    public Sent sent() {
        return requireNonNull(sent.get());
    }

    /** Frees every sender that is blocked, and reports no failure from here on. */
    public void halt() {
        failure.complete(new CancellationException("The data plane has been closed."));
    }

    @Override
    public void close() {
        halt();
        resources.close();
    }

    private void connect(PeerNetwork network, Route own) {
        ClusterSettings settings = network.settings();
        UdpChannels udp = ask(() -> new UdpChannels(driver.client(), network, stream()));
        int port = settings.transport() == ClusterSettings.Transport.IPC
                ? 0
                : ask(() -> UdpChannels.portOf(poller.listenTo(
                        udp.listen(sender -> fail(new LinkLostException("no more data comes from " + sender))))));
        var self = new Endpoint(
                Hosts.literal(Hosts.resolve(settings.host(), "cluster.host")),
                driver.folder().toString(),
                port,
                PacketKey.random());
        List<Endpoint> all = network.introduce().apply(self);
        ask(() -> {
            network.sockets().introduce(network.spread().node(), all);
            return all;
        });
        List<Endpoint> distant = all.stream()
                .filter(peer -> !peer.equals(self) && !isNear(peer, self, settings))
                .toList();
        SharedMemory.requireRoomForUdp(driver.folder(), distant.size());
        if (!distant.isEmpty()) {
            // UDP moves only while the driver runs.
            poller.watchUntil(new HostEvent());
        }
        for (Endpoint peer : all) {
            if (peer.equals(self)) {
                routesByNode.add(own);
            } else if (distant.contains(peer)) {
                routesByNode.add(new Route(ask(() -> udp.sendTo(peer)), Way.UDP, peer.host() + ":" + peer.port()));
            } else {
                routesByNode.add(new Route(visit(peer, settings.joinTimeout()), Way.IPC, peer.host()));
            }
        }
        long deadline = System.nanoTime() + settings.joinTimeout().toNanos();
        routesByNode.forEach(route -> awaitAnswer(route, deadline));
    }

    private static boolean isNear(Endpoint peer, Endpoint self, ClusterSettings settings) {
        return switch (settings.transport()) {
            case UDP -> false;
            case AUTO -> peer.host().equals(self.host()) && Files.isWritable(Path.of(peer.folder()));
            case IPC -> {
                if (!Files.isWritable(Path.of(peer.folder()))) {
                    throw new BadInputException("cluster.transport is ipc, but the node on " + peer.host()
                            + " does not share its memory with this one. Set it to auto.");
                }
                yield true;
            }
        };
    }

    private Publication visit(Endpoint peer, Duration timeout) {
        try {
            return resources
                    .own(Driver.visit(Path.of(peer.folder()), timeout, this::fail))
                    .addPublication(Driver.IPC, stream());
        } catch (AeronException | UncheckedIOException e) {
            throw new LinkLostException("a node on this host does not answer: " + e.getMessage());
        }
    }

    private void awaitAnswer(Route route, long deadline) {
        while (!route.publication().isConnected()) {
            if (System.nanoTime() > deadline) {
                throw new BadInputException(
                        "No answer comes from UDP port " + route.host()
                                + ". Let UDP pass between the nodes; cluster.data-ports fixes the ports, and cluster.mtu the size of a packet.");
            }
            backOff();
        }
    }

    private void claim(Route route, int bytes, BufferClaim claim) {
        long result;
        while ((result = route.publication().tryClaim(bytes, claim)) < 0) {
            if (result == Publication.NOT_CONNECTED && route.way() != Way.OWN) {
                throw new LinkLostException("the node on " + route.host() + " takes no more data");
            }
            if (result == Publication.CLOSED || result == Publication.MAX_POSITION_EXCEEDED) {
                throw new IllegalStateException("Aeron takes no more data: " + Publication.errorString(result));
            }
            if (result != Publication.ADMIN_ACTION) {
                backOff();
            }
        }
    }

    private void backOff() {
        if (failure.isDone()) {
            throw Threads.unchecked(failure.resultNow());
        }
        Interrupts.cancelIfSet();
        poller.ring();
        LockSupport.parkNanos(BACK_OFF_NANOS);
    }

    private <T> T ask(Supplier<T> errand) {
        CompletableFuture<T> answer = poller.ask(errand);
        var _ = failure.thenAccept(answer::completeExceptionally);
        return Threads.await(answer);
    }

    /** The driver itself then ignores the packets of other runs and generations. */
    private int stream() {
        return id.hashCode();
    }

    /** A port in use is also thrown where it was asked for, and a stray packet or a failed send is nothing that Aeron does not mend. */
    private void onAeronError(Throwable cause) {
        boolean mended =
                cause instanceof AeronEvent || cause instanceof IOException || cause.getCause() instanceof IOException;
        if (connected && !mended) {
            fail(cause);
        }
    }

    private void fail(Throwable cause) {
        if (failure.complete(cause)) {
            onFailure.accept(cause);
        }
    }
}
