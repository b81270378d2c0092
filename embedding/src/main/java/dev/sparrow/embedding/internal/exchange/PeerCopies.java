package dev.sparrow.embedding.internal.exchange;

import static java.util.Objects.requireNonNull;

import dev.sparrow.device.internal.Event;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The traffic of a run whose devices are all GPUs of one process. Each copies its payloads straight to their places on the others, and
 * events order that, so no stream waits for the host. Thread-safe.
 */
public final class PeerCopies {
    private record Round(Payload kind, int source, long step) {}

    private static final class Point {
        final CompletableFuture<Event> event = new CompletableFuture<>();
        int takers;
    }

    private final int devices;
    private final Map<Integer, Exchange> members = new ConcurrentHashMap<>();
    private final Map<Round, Point> points = new HashMap<>();

    public PeerCopies(int devices) {
        this.devices = devices;
    }

    /** All join before the first step. */
    void join(int device, Exchange exchange) {
        members.put(device, exchange);
    }

    List<Op> send(Payload kind, int source, int[] targets, long step, IntFunction<Buffer> payloadFor) {
        List<Op> ops = new ArrayList<>();
        for (int target : targets) {
            ops.add(new Op.Copy(
                    payloadFor.apply(target),
                    requireNonNull(members.get(target)).destination(kind, source, step)));
        }
        ops.add(new Op.Signal(take(new Round(kind, source, step))));
        return ops;
    }

    List<Op> receive(Payload kind, int[] sources, long step) {
        return IntStream.of(sources)
                .<Op>mapToObj(source -> new Op.Await(take(new Round(kind, source, step))))
                .toList();
    }

    /** Every device takes a point once: its source to signal it, and the others to await it. */
    private synchronized CompletableFuture<Event> take(Round round) {
        Point point = points.computeIfAbsent(round, _ -> new Point());
        if (++point.takers == devices) {
            points.remove(round);
        }
        return point.event;
    }
}
