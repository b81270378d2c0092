package dev.sparrow.embedding.internal.exchange;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.HostEvent;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.sparse.Gradients;
import dev.sparrow.device.internal.sparse.ReplicaSums;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.embedding.internal.batch.Share;
import dev.sparrow.embedding.internal.batch.Topology;
import dev.sparrow.embedding.internal.pipeline.DenseStage;
import dev.sparrow.embedding.internal.table.StepRows;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * One device's part in the traffic of a step, as operations for its compute stream. With one device there are none. Payloads go
 * through host memory and a {@link Link}, or else by {@link PeerCopies}.
 *
 * <p>Every device sends to every other in each round, if only an empty payload. So a device that sends in one round
 * knows that all others have finished the round before, and which of their buffers are free. Only pooled vectors need
 * two sets of buffers, since steps with no backward have no other round between them.
 */
public final class Exchange {
    /** What the other devices pooled for this one's share, and later its gradient on the way back. */
    private record Inbound(List<Matrix> bySource, List<Op.Columns> gather, List<Op.Columns> scatter) {}

    private final Topology topology;
    private final int device;
    private final int[] others;
    private final DenseStage dense;

    private final Arrivals arrivals;
    private final Optional<PeerCopies> peers;

    /** What this shard pooled for the other devices, by example, and later its gradient. */
    private final Matrix outbound;

    private final List<Inbound> inbound = new ArrayList<>();

    /** The dense gradient, then the replicas' sums. Each device sums one stretch of it for all. */
    private final Buffer summed;

    private final Buffer terms;
    private final long stretchFloats;
    private final ReplicaSums replicaSums;

    private Exchange(
            LongFunction<Buffer> memory, Topology topology, int device, DenseStage dense, Optional<PeerCopies> peers) {
        this.peers = peers;
        this.topology = topology;
        this.device = device;
        this.dense = dense;

        others = IntStream.range(0, topology.devices())
                .filter(other -> other != device)
                .toArray();
        arrivals = new Arrivals(others.length);
        ShardLayout layout = topology.shards().get(device);
        outbound = matrix(memory, others.length == 0 ? 0 : topology.format().maxExamples(), layout.sentColumns());
        for (int set = 0; set < 2; set++) {
            inbound.add(inbound(memory));
        }
        long denseBytes = others.length == 0 ? 0 : dense.weightGradient().bytes();
        summed = memory.apply(
                denseBytes + ReplicaSums.floatsFor(layout, topology.format().maxIds()) * Float.BYTES);
        replicaSums = new ReplicaSums(layout, topology.format().maxIds(), summed.from(denseBytes));
        stretchFloats = Math.ceilDiv(summed.bytes() / Float.BYTES, topology.devices());
        terms = memory.apply(others.length == 0 ? 0 : stretchFloats * topology.devices() * Float.BYTES);
    }

    /** Only what a link carries has to lie in host memory. */
    public static Exchange allocate(
            Device memory, Topology topology, int device, DenseStage dense, Optional<PeerCopies> peers) {
        boolean linked = topology.devices() > 1 && peers.isEmpty();
        var exchange = new Exchange(linked ? memory::allocateHost : memory::allocate, topology, device, dense, peers);
        peers.ifPresent(all -> all.join(device, exchange));
        return exchange;
    }

    public Gradients gradients() {
        return new Gradients(share().first(), dense.pooledGradient(share().size()), outbound);
    }

    public ReplicaSums replicaSums() {
        return replicaSums;
    }

    /** F on all shards, as far as this device has a part in it. It leaves the pooled vectors of its share with the dense model. */
    public List<Op> lookup(Link link, StepRows rows, long step, int examples) {
        int from = share().from(examples);
        int to = share().to(examples);
        Op own = rows.lookup(examples, from, dense.pooled(to - from), true);
        if (others.length == 0) {
            return List.of(own);
        }
        List<Op> ops = new ArrayList<>();
        ops.add(rows.lookup(examples, 0, outbound.firstRows(from), false));
        ops.add(rows.lookup(examples, to, outbound.rowRange(to, examples - to), false));
        ops.addAll(send(link, Payload.POOLED, step, other -> rowsOf(other, examples)));
        ops.add(own);
        ops.addAll(receive(link, Payload.POOLED, step));
        ops.add(new Op.MoveColumns(inboundOf(step).gather(), to - from));
        return ops;
    }

    /** After the dense backward: pooled gradients go back to their shards, and all else is summed over the devices, in their order. */
    public List<Op> shareGradients(Link link, long step, int examples) {
        if (others.length == 0) {
            return List.of();
        }
        int own = share().count(examples);
        Inbound returning = inboundOf(step);
        List<Buffer> allTerms = IntStream.range(0, topology.devices())
                .mapToObj(source -> source == device ? stretchOf(device) : termOf(source))
                .toList();
        List<Op> ops = new ArrayList<>();
        ops.add(new Op.Copy(dense.weightGradient(), summed));
        ops.addAll(send(link, Payload.TERM, step, this::stretchOf));
        ops.add(new Op.MoveColumns(returning.scatter(), own));
        ops.addAll(send(
                link,
                Payload.GRADIENT,
                step,
                other -> returning.bySource().get(other).firstRows(own).bytes()));
        ops.addAll(receive(link, Payload.TERM, step));
        ops.add(new Op.Sum(allTerms, stretchOf(device)));
        ops.addAll(send(link, Payload.SUM, step, _ -> stretchOf(device)));
        ops.addAll(receive(link, Payload.GRADIENT, step));
        ops.addAll(receive(link, Payload.SUM, step));
        ops.add(new Op.Copy(summed.slice(0, dense.weightGradient().bytes()), dense.weightGradient()));
        return ops;
    }

    /** Where a payload from another device goes. Any thread may ask. */
    public Buffer destination(Payload kind, int source, long step) {
        return switch (kind) {
            case POOLED -> inboundOf(step).bySource().get(source).bytes();
            case GRADIENT -> rowsOf(source, topology.format().maxExamples());
            case TERM -> termOf(source);
            case SUM -> stretchOf(source);
            case BATCH -> throw new IllegalArgumentException("A batch does not come from a device");
        };
    }

    public void arrived(Payload kind, long step) {
        arrivals.count(kind, step);
    }

    private List<Op> send(Link link, Payload kind, long step, IntFunction<Buffer> payloadFor) {
        return peers.isPresent()
                ? peers.get().send(kind, device, others, step, payloadFor)
                : List.of(new Op.Host(
                        "send",
                        others.length,
                        i -> link.send(kind, device, others[i], step, payloadFor.apply(others[i]))));
    }

    private List<Op> receive(Link link, Payload kind, long step) {
        return peers.isPresent()
                ? peers.get().receive(kind, others, step)
                : List.of(new Op.Wait("receive", () -> {
                    HostEvent whole = arrivals.count(kind, step);
                    link.expect(whole);
                    return whole;
                }));
    }

    /** Where several shards pool the same columns, this one's own sum comes first, and the others add to it in order. */
    private Inbound inbound(LongFunction<Buffer> memory) {
        int size = share().size();
        var set = new Inbound(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Set<Integer> filled = new HashSet<>();
        topology.shards().get(device).features().forEach(feature -> filled.add(feature.modelColumn()));
        for (int source = 0; source < topology.devices(); source++) {
            ShardLayout layout = topology.shards().get(source);
            Matrix received = matrix(memory, size, source == device ? 0 : layout.sentColumns());
            set.bySource().add(received);
            for (ShardLayout.Piece feature : layout.features()) {
                int columns = layout.sliceOf(feature).columns();
                if (source != device && !layout.sliceOf(feature).replicated()) {
                    Matrix theirs = received.columnRange(feature.shardColumn(), columns);
                    Matrix pooled = dense.pooled(size).columnRange(feature.modelColumn(), columns);
                    Matrix gradient = dense.pooledGradient(size).columnRange(feature.modelColumn(), columns);
                    set.gather().add(new Op.Columns(theirs, pooled, !filled.add(feature.modelColumn())));
                    set.scatter().add(new Op.Columns(gradient, theirs, false));
                }
            }
        }
        return set;
    }

    private Inbound inboundOf(long step) {
        return inbound.get(Math.floorMod(step, inbound.size()));
    }

    private Buffer rowsOf(int other, int examples) {
        Share share = topology.share(other);
        return outbound.rowRange(share.from(examples), share.count(examples)).bytes();
    }

    private Buffer stretchOf(int owner) {
        long floats = summed.bytes() / Float.BYTES;
        long first = Math.min(floats, owner * stretchFloats);
        return summed.floats(first, Math.min(stretchFloats, floats - first));
    }

    private Buffer termOf(int source) {
        return terms.floats(source * stretchFloats, stretchFloats)
                .slice(0, stretchOf(device).bytes());
    }

    private Share share() {
        return topology.share(device);
    }

    private static Matrix matrix(LongFunction<Buffer> memory, int rows, int columns) {
        return Matrix.of(memory.apply((long) rows * columns * Float.BYTES), rows, columns);
    }
}
