package dev.sparrow.device.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.device.internal.cache.Lookahead;
import dev.sparrow.device.internal.cache.RowCaches;
import dev.sparrow.device.internal.cache.ScratchPad;
import dev.sparrow.device.internal.cache.Traffic;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.sparse.Gradients;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.PackedRows;
import dev.sparrow.device.internal.sparse.ReplicaSums;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.RowMoves;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableMemory;
import dev.sparrow.device.internal.sparse.TableSlice;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** All that a device can do. Models only compose these, so they run on any device. Contents are read at run time. */
public sealed interface Op {

    /** Either end may be the memory of another device of the same kind in this process. */
    record Copy(Buffer from, Buffer to) implements Op {
        public Copy {
            require(from.bytes() <= to.bytes());
        }
    }

    record Clear(Buffer buffer) implements Op {}

    /** Host code at its place in a stream. Parts may run in parallel and in any order. */
    record Host(String name, int parts, IntConsumer part) implements Op {
        public Host(String name, Runnable code) {
            this(name, 1, _ -> code.run());
        }
    }

    /** Starts work outside the device, such as a read from the store. The stream goes on after its event, and no thread waits. */
    record Wait(String name, Supplier<HostEvent> start) implements Op {}

    /** Gives {@code point} an event for this place in the stream, perhaps before the stream is there. A stream that has failed gives none. */
    record Signal(CompletableFuture<Event> point) implements Op {}

    /** Holds the stream back until that of another device has passed its {@link Signal}, which may be submitted later. */
    record Await(CompletableFuture<Event> point) implements Op {
        /** The same, by way of the host. */
        public Wait onHost() {
            return new Wait("await", () -> {
                var passed = new HostEvent();
                var _ = point.thenAccept(event -> event.whenDone(passed::complete));
                return passed;
            });
        }
    }

    /** Copies as much of a buffer as its lists take. Only host code may have written them, since that size is read early. */
    record CopyLists(InputLists from, InputLists to) implements Op {
        /** Lists that are cut short here are refused by the combine. */
        public Copy usedPart() {
            return new Copy(
                    from.buffer()
                            .slice(0, Math.min(from.usedBytes(), to.buffer().bytes())),
                    to.buffer());
        }
    }

    /** Copies the ranges of some tables, and the entries in them. */
    record CopyEntries(RowList from, RowList to, List<Integer> tables) implements Op {}

    /** Joins lists, which hold this many bags in all, into one batch. */
    record Combine(InputLists lists, int bags, JaggedBatch result) implements Op {
        public Combine {
            require((bags + 1L) * Integer.BYTES <= result.offsets().bytes());
        }

        /** How many ids the result holds. */
        public long room() {
            return result.ids().bytes() / Long.BYTES;
        }

        public static BadInputException wrongBagCount(long found, long bags) {
            return new BadInputException(
                    "A batch has " + found + " bags, but its features and examples make " + bags + ".");
        }

        public static BadInputException unsoundList(int list, int ids) {
            return new BadInputException("The bags of list " + list + " do not add up to its " + ids + " ids.");
        }
    }

    /**
     * Maps the ids of a combined batch to rows, lists each table's distinct rows as they first occur, and lists the uses of each. In a
     * collision-free table, the ids have been replaced with rows already.
     *
     * @param learns if not, it need list no uses and no unmarked rows, and may list a row of a table in memory once for each use
     * @param inMemory the tables whose rows it gives addresses, by their place in the shard
     * @param unwritten gets those of their rows that were never written, in any order
     * @param unmarked gets those that are not marked as changed. It has the starts of the distinct rows, and no addresses
     * @param uses gets an int for each entry of a table with a min-count: its uses in the whole batch
     */
    record Resolve(
            ShardLayout layout,
            Map<Integer, TableMemory> inMemory,
            int examples,
            boolean learns,
            Gradients gradients,
            ResolvedBatch batch,
            RowList unwritten,
            RowList unmarked,
            Buffer uses,
            Buffer workspace)
            implements Op {
        public Resolve {
            require(workspaceBytes(batch.maxIds()) <= workspace.bytes());
        }

        public static long workspaceBytes(int maxIds) {
            return 10L * maxIds * Integer.BYTES;
        }
    }

    /** Marks the listed rows of these tables as written, and perhaps as changed. */
    record MarkRows(Map<Integer, TableMemory> tables, RowList rows, boolean changed) implements Op {}

    /**
     * Takes all of a table's rows as unchanged. Those that had changed are added to a set, unless its buffers are empty.
     *
     * @param words a bit for each row
     * @param usedWords a bit for each long of those that may have any
     */
    record TakeChanges(TableMemory table, Buffer words, Buffer usedWords) implements Op {}

    /**
     * Gives each of a step's rows in a cached table a place. It locks the lines that hit, and then takes the misses in order: each gets the
     * line of its set that is least worth keeping, or stays in the pad if all are locked. It lists the traffic that brings the rows there.
     *
     * @param before the pad of the step before, whose residents are carried over and not read from below
     * @param workspace is as large as that of a {@link Resolve}
     */
    record LockRows(RowCaches caches, long step, ScratchPad pad, ScratchPad before, Traffic traffic, Buffer workspace)
            implements Op {
        public LockRows {
            require(Resolve.workspaceBytes((int) (pad.stateOfEntry().bytes() / Long.BYTES)) <= workspace.bytes());
        }

        public int maxIds() {
            return (int) (pad.stateOfEntry().bytes() / Long.BYTES);
        }
    }

    /** Drops the locks of this step, and of all before it. */
    record Unlock(RowCaches caches, long step) implements Op {}

    /** Points a step at the places that its carried rows were moved to, hands their flags on, and empties their list. */
    record Redirect(RowCaches caches, ScratchPad pad, Traffic traffic) implements Op {}

    /** Marks the lines and slots of a step's rows as newer than the tier below. */
    record MarkDirty(List<Integer> tables, ScratchPad pad) implements Op {}

    /** Lists the dirty lines of a prefetched step as evicted, and takes them as clean. None of its residents is dirty. */
    record ListDirty(RowCaches caches, ScratchPad pad, Traffic traffic) implements Op {}

    /** Lists the next lines that are owed to a snapshot as moves to the room, and takes them as clean. At most one cache has a quota. */
    record ListOwed(RowCaches caches, RowMoves moves, Buffer room) implements Op {}

    /** Forgets rows that are being replaced in the tier below. */
    record DropRows(RowCaches caches, RowList rows) implements Op {}

    /** Lists the rows of a later batch that may have to come from below. It changes no cache. The workspace has a long for each id. */
    record ListMissing(RowCaches caches, Lookahead lookahead, Buffer workspace) implements Op {}

    /** Gives rows their first values, and clears their optimizer state. A row of an exact table only becomes unused. */
    record InitRows(ShardLayout layout, long seed, RowList rows) implements Op {}

    /**
     * Readies the rows of exact tables for a lookup. It forgets an id that has expired, counts the uses of one that waits, and gives first
     * values to one that has enough. Any other id that is not admitted reads as zeros.
     *
     * @param uses an int for each entry, which is read only in tables with a min-count
     * @param lastTurn the latest training step before this one
     * @param learns whether this is the next; a step that only scores counts no use
     */
    record AdmitRows(ShardLayout layout, long seed, RowList rows, Buffer uses, long lastTurn, boolean learns)
            implements Op {}

    /** Copies whole records. */
    record MoveRows(List<TableSlice> tables, RowMoves moves) implements Op {}

    /** Copies or adds the first {@code rows} rows of some matrices to others, in order. */
    record MoveColumns(List<Columns> moves, int rows) implements Op {}

    record Columns(Matrix from, Matrix to, boolean add) {}

    /** Adds arrays of floats, in order. The result may be one of them. */
    record Sum(List<Buffer> terms, Buffer result) implements Op {}

    /**
     * Pools the bags of every table, for as many examples from {@code firstExample} on as {@code pooled} has rows.
     *
     * @param local whether {@code pooled} has the model's columns; else it has those that the shard sends
     */
    record Lookup(ShardLayout layout, ResolvedBatch batch, int examples, int firstExample, Matrix pooled, boolean local)
            implements Op {
        public Lookup {
            require(firstExample + pooled.rows() <= examples && (local || pooled.columns() == layout.sentColumns()));
        }
    }

    /** Sums the gradient of each used row of the replicated tables. */
    record SumUses(ShardLayout layout, ResolvedBatch batch, ReplicaSums sums) implements Op {}

    /** Sums each used row's gradient from those of the pooled vectors, unless it has a replica's sum, and updates the row once. */
    record Update(ShardLayout layout, ResolvedBatch batch, ReplicaSums sums, long seed, Rates rates) implements Op {}

    /** {@code result = epilogue(a × b)}. */
    record MatMul(Matrix a, Matrix b, Matrix result, Epilogue epilogue) implements Op {
        public MatMul {
            require(a.columns() == b.rows()
                    && a.rows() == result.rows()
                    && b.columns() == result.columns()
                    && !result.transposed()
                    && !(epilogue instanceof Epilogue.ReluGradient gate
                            && gate.output().equals(result)));
        }
    }

    /** What happens to a product on its way to memory. */
    sealed interface Epilogue {
        record None() implements Epilogue {}

        record Bias(Buffer bias, boolean relu) implements Epilogue {}

        /** The backward of ReLU: zero wherever its output was not positive. The result may not replace that output. */
        record ReluGradient(Matrix output) implements Epilogue {}
    }

    /** {@code result = a * b + addend}, cell by cell. The result may be any of the others. */
    record MultiplyCells(Matrix a, Matrix b, Optional<Matrix> addend, Matrix result) implements Op {
        public MultiplyCells {
            require(haveOneShape(a, result) && haveOneShape(b, result) && haveOneShape(addend.orElse(a), result));
        }
    }

    /** {@code result = input * factor + shift}. Here and in the next five operations, the last matrix may be any of the others. */
    record ScaleCells(Matrix input, float factor, float shift, Matrix result) implements Op {
        public ScaleCells {
            require(haveOneShape(input, result));
        }
    }

    record Activate(Activation function, Matrix input, Matrix result) implements Op {
        public Activate {
            require(haveOneShape(input, result));
        }
    }

    /** For a ReLU, its output serves as well as its input. */
    record ActivateBackward(Activation function, Matrix input, Matrix resultGradient, Matrix inputGradient)
            implements Op {
        public ActivateBackward {
            require(haveOneShape(input, resultGradient) && haveOneShape(input, inputGradient));
        }
    }

    /**
     * Zeroes a share of the cells, and scales the others up to make up for it. A hash of the key and the cell's place in the
     * whole batch decides, so the same operation gives the gradient.
     */
    record Dropout(Matrix input, float rate, long key, int firstRow, Matrix result) implements Op {
        public Dropout {
            require(haveOneShape(input, result) && rate >= 0 && rate < 1);
        }

        /** A cell is dropped if the upper 24 bits of its hash are below this. */
        public int threshold() {
            return (int) (rate * 0x1p24f);
        }
    }

    /** Takes each vector to a mean of 0 and a variance of 1. Those past a row's length become zeros. */
    record Normalize(Vectors input, Matrix result) implements Op {
        public static final float EPSILON = 1e-5f;

        public Normalize {
            require(haveOneShape(input.values(), result));
        }
    }

    record NormalizeBackward(Vectors input, Matrix resultGradient, Matrix inputGradient) implements Op {
        public NormalizeBackward {
            require(haveOneShape(input.values(), resultGradient) && haveOneShape(input.values(), inputGradient));
        }
    }

    /** Over each row, up to its length. The other cells become 0. */
    record Softmax(Vectors scores, Matrix result) implements Op {
        public Softmax {
            require(scores.dim() == 1 && haveOneShape(scores.values(), result));
        }
    }

    record SoftmaxBackward(Matrix result, Matrix resultGradient, Matrix scoreGradient) implements Op {
        public SoftmaxBackward {
            require(haveOneShape(result, resultGradient) && haveOneShape(result, scoreGradient));
        }
    }

    /**
     * Holds each row's own item against the other candidates of the batch. A row brings some candidates, its own item first, and
     * the scores have one block of columns for each of these places. A candidate that is the row's own item again is left out.
     *
     * @param scores are replaced by the slope of the row's margin
     * @param candidates for each place, a float that stands for the item, and what to take from its scores
     * @param margins the score of the row's own item, less the logarithm of the sum of the others' exponentials. Its logistic loss is
     *     the softmax's cross-entropy
     */
    record SampledSoftmax(Matrix scores, Matrix candidates, Matrix margins) implements Op {
        public static final int CANDIDATE_FLOATS = 2;

        /** That of a row with no other candidate. It has no loss. */
        public static final float UNOPPOSED_MARGIN = 60;

        public SampledSoftmax {
            require(candidates.rows() == scores.rows()
                    && (long) candidates.columns() * scores.rows() == (long) CANDIDATE_FLOATS * scores.columns()
                    && margins.rows() == scores.rows()
                    && margins.columns() == 1);
        }
    }

    /** The dot product of each row's query with each of its vectors; 0 past its length. This and the next two are each other's gradients. */
    record Dots(Matrix query, Vectors vectors, Matrix result) implements Op {
        public Dots {
            require(vectors.fits(result, query));
        }
    }

    /** The sum of each row's vectors, each times its weight. */
    record WeightedSum(Matrix weights, Vectors vectors, Matrix result) implements Op {
        public WeightedSum {
            require(vectors.fits(weights, result));
        }
    }

    /** Sets each of a row's vectors to its weight times {@code vector}, or adds that. Past the row's length, the weight is 0. */
    record OuterProduct(Matrix weights, Matrix vector, boolean add, Vectors result) implements Op {
        public OuterProduct {
            require(result.fits(weights, vector));
        }
    }

    /** Scales an array of floats down until its Euclidean norm is no more than the limit. */
    record ClipNorm(Buffer values, float limit) implements Op {
        /** PyTorch's {@code clip_grad_norm_} adds this to the norm. */
        public static final double EPSILON = 1e-6;
    }

    record SumColumns(Matrix matrix, Buffer sums) implements Op {
        public SumColumns {
            require((long) matrix.columns() * Float.BYTES <= sums.bytes());
        }
    }

    /**
     * Each row of {@code vectors} holds vectors of length {@code dim}. The result is their dot products for all
     * {@code i < j}. With {@code leadingDense}, the first vector is copied in front of them.
     */
    record Interact(Matrix vectors, int dim, boolean leadingDense, Matrix result) implements Op {
        public Interact {
            require(result.rows() == vectors.rows()
                    && result.columns() == width(vectors.columns() / dim, dim, leadingDense));
        }

        public static int width(int vectors, int dim, boolean leadingDense) {
            return Math.toIntExact((leadingDense ? dim : 0) + vectors * (vectors - 1L) / 2);
        }
    }

    /**
     * The gradient of an interaction's vectors. It may replace them.
     *
     * @param throughRelu whether a leading dense vector is a ReLU's output, and the gradient from before that is wanted
     */
    record InteractBackward(Interact forward, boolean throughRelu, Matrix resultGradient, Matrix vectorGradient)
            implements Op {}

    /** These rows' part of the mean loss of a batch of {@code examples}, summed over the heads, and its gradient. */
    record Loss(List<Head> heads, Matrix outputs, Matrix targets, int examples, Buffer meanLoss, Matrix gradient)
            implements Op {
        public Loss {
            require(haveOneShape(outputs, gradient)
                    && outputs.columns() == heads.size()
                    && targets.rows() == outputs.rows()
                    && targets.columns() == heads.size() * Head.TARGET_FLOATS);
        }
    }

    /** Updates all dense weights. {@code state} holds one whole array after another. */
    record DenseUpdate(
            Buffer weights,
            Buffer gradient,
            Buffer state,
            Optimizer optimizer,
            float learningRate,
            float weightDecay,
            Rates rates)
            implements Op {}

    /** Packs rows of floats. It fails at a row that the width cannot hold. */
    record Quantize(PackedRows floats, PackedRows packed, int rows) implements Op {}

    record Dequantize(PackedRows packed, PackedRows floats, int rows) implements Op {}

    private static boolean haveOneShape(Matrix a, Matrix b) {
        return a.rows() == b.rows() && a.columns() == b.columns() && !a.transposed() && !b.transposed();
    }

    private static void require(boolean shapesAgree) {
        if (!shapesAgree) {
            throw new IllegalArgumentException("The shapes of an operation's buffers do not agree");
        }
    }
}
