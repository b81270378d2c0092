package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Consecutive operations that take each example by itself, such as a lookup, the layers and the loss. A thread takes a tile of examples
 * through them all while it is in the cache, and no thread waits for another in between. Sums over the examples, such as a weight's
 * gradient, run beside the tiles. Each operation gives the bits that it would alone.
 */
public final class TileChain {
    private static final int SMALLEST_TILE = 32;
    private static final int USUAL_TILE = 64;

    /** Each operation is held against all before it. */
    private static final int MOST_OPERATIONS = 24;

    private final Kernels kernels;
    private final int threads;
    private final Scratch shared;
    private final List<Op> ops = new ArrayList<>();
    private final List<Footprint> footprints = new ArrayList<>();

    private boolean isClosed;

    TileChain(Kernels kernels, int threads, Scratch shared) {
        this.kernels = kernels;
        this.threads = threads;
        this.shared = shared;
    }

    /** Returns whether the operation has joined, as the first always does. */
    public boolean add(Op op) {
        if (isClosed) {
            return false;
        }
        // With few rows, a product is better shared out by its columns.
        Optional<Footprint> footprint =
                Footprint.of(op).filter(own -> own.isSum() || own.rows() >= SMALLEST_TILE * threads);
        if (!ops.isEmpty() && !footprint.map(this::allows).orElse(false)) {
            return false;
        }
        ops.add(op);
        footprint.ifPresent(footprints::add);
        isClosed = footprint.isEmpty() || op instanceof Op.Loss || ops.size() == MOST_OPERATIONS;
        return true;
    }

    /** As {@link Kernels#tasksOf}, for all that have joined. */
    public List<Task> tasks() {
        if (ops.size() == 1) {
            return kernels.tasksOf(ops.getFirst());
        }
        List<Task> packs = new ArrayList<>();
        List<Task> sums = new ArrayList<>();
        List<Task.RangeBody> links = new ArrayList<>();
        List<Task> after = new ArrayList<>();
        long room = shared.address(Scratch.Use.RIGHT, packedFloats());
        int rows = 0;
        for (int at = 0; at < ops.size(); at++) {
            boolean isSum = footprints.get(at).isSum();
            rows = Math.max(rows, footprints.get(at).rows());
            if (ops.get(at) instanceof Op.MatMul product) {
                var panels = new Panels(product.b(), room);
                room += Panels.floatsFor(product.b()) * Float.BYTES;
                packs.add(panels.pack());
                if (isSum) {
                    sums.add(new MatMulKernel(product, panels, threads).multiply());
                } else {
                    links.add(new MatMulKernel(product, panels, 1)::multiplyRows);
                }
            } else if (isSum) {
                sums.addAll(kernels.tasksOf(ops.get(at)));
            } else {
                List<Task> own = kernels.tasksOf(ops.get(at));
                links.add(((Task.Ranges) own.getFirst().body()).range());
                after.addAll(own.subList(1, own.size()));
            }
        }
        sums.add(tiles(rows, links));
        after.addAll(0, List.of(Task.together(packs), Task.together(sums)));
        return after;
    }

    private boolean allows(Footprint next) {
        for (Footprint earlier : footprints) {
            if (!earlier.allowsNext(next)) {
                return false;
            }
        }
        return true;
    }

    private long packedFloats() {
        long floats = 0;
        for (Op op : ops) {
            floats += op instanceof Op.MatMul product ? Panels.floatsFor(product.b()) : 0;
        }
        return floats;
    }

    private Task tiles(int rows, List<Task.RangeBody> links) {
        // A tile reads all weights, so it should not be small. But each thread should get a few, to even their times
        // out.
        int most = rows >= 4 * threads * MatMulKernel.MAX_BLOCK_ROWS ? MatMulKernel.MAX_BLOCK_ROWS : USUAL_TILE;
        int tile = Integer.highestOneBit(Math.clamp(rows / (2 * threads), SMALLEST_TILE, most));
        return Task.ranges(rows, tile, (from, to, scratch) -> {
            for (Task.RangeBody link : links) {
                link.run(from, to, scratch);
            }
        });
    }
}
