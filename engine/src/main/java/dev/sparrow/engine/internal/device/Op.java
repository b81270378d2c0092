package dev.sparrow.engine.internal.device;

import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.engine.internal.batch.InputLists;
import dev.sparrow.engine.internal.batch.JaggedBatch;
import dev.sparrow.engine.internal.batch.ResolvedBatch;
import dev.sparrow.engine.internal.batch.RowList;
import dev.sparrow.engine.internal.batch.ShardLayout;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Matrix;
import java.util.function.IntConsumer;

/** All that a device can do. Models only compose these, so they run on any device. Contents are read at run time. */
public sealed interface Op {

    record Copy(Buffer from, Buffer to) implements Op {
        public Copy {
            require(from.bytes() <= to.bytes());
        }
    }

    /** Host code at its place in a stream. Parts may run in parallel and in any order. */
    record Host(int parts, IntConsumer part) implements Op {}

    /** Joins lists, which hold this many bags in all, into one batch. */
    record Combine(InputLists lists, int bags, JaggedBatch result) implements Op {
        public Combine {
            require((bags + 1L) * Integer.BYTES <= result.offsets().bytes());
        }
    }

    /** Gives rows their first values, and clears their optimizer state. */
    record InitRows(ShardLayout layout, long seed, RowList rows) implements Op {}

    /** Copies {@code bytes} between addresses, pair by pair. The int in {@code count} says how many pairs. */
    record MoveRows(Buffer count, Buffer from, Buffer to, int bytes) implements Op {}

    /** Pools every bag of every table. */
    record Lookup(ShardLayout layout, ResolvedBatch batch, Matrix pooled) implements Op {
        public Lookup {
            require(pooled.columns() == layout.pooledColumns());
        }
    }

    /** Sums each used row's gradient from those of the pooled vectors, and updates the row once. */
    record Update(ShardLayout layout, ResolvedBatch batch, Matrix gradient, Rates rates) implements Op {
        public Update {
            require(gradient.columns() == layout.pooledColumns());
        }
    }

    /** {@code result = epilogue(a × b)}. */
    record MatMul(Matrix a, Matrix b, Matrix result, Epilogue epilogue) implements Op {
        public MatMul {
            require(a.columns() == b.rows()
                    && a.rows() == result.rows()
                    && b.columns() == result.columns()
                    && !result.transposed());
        }
    }

    /** What happens to a product on its way to memory. */
    sealed interface Epilogue {
        record None() implements Epilogue {}

        record Bias(Buffer bias, boolean relu) implements Epilogue {}

        /** The backward of ReLU: zero wherever its output was not positive. */
        record ReluGradient(Matrix output) implements Epilogue {}
    }

    record SumColumns(Matrix matrix, Buffer sums) implements Op {
        public SumColumns {
            require((long) matrix.columns() * Float.BYTES <= sums.bytes());
        }
    }

    /**
     * Each row of {@code vectors} holds vectors of length {@code dim}. The result is their dot products for all
     * {@code i < j}. With {@code leadingDense}, the first vector came out of a ReLU, and is copied in front of them.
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

    /** The gradient of an interaction's vectors; for a leading dense one, from before its ReLU. It may replace them. */
    record InteractBackward(Interact forward, Matrix resultGradient, Matrix vectorGradient) implements Op {}

    /** The batch mean of binary cross-entropy, and its gradient by the logits. */
    record Loss(Buffer logits, Buffer labels, Buffer meanLoss, Buffer gradient) implements Op {
        public Loss {
            require(labels.bytes() == logits.bytes() && gradient.bytes() == logits.bytes());
        }
    }

    /** Updates all dense weights. {@code state} holds one whole array after another. */
    record DenseUpdate(
            Buffer weights, Buffer gradient, Buffer state, Optimizer optimizer, float learningRate, Rates rates)
            implements Op {}

    private static void require(boolean shapesAgree) {
        if (!shapesAgree) {
            throw new IllegalArgumentException("The shapes of an operation's buffers do not agree");
        }
    }
}
