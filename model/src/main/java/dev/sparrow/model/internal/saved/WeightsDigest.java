package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Records;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.device.internal.sparse.Usage;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.model.internal.schema.Ensemble;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.network.internal.graph.WeightLayout;
import java.util.HexFormat;
import java.util.function.IntToLongFunction;

/** A sum of one hash for each written cell, so neither order nor sharding changes it. A weight counts as its float32, and optimizer state is left out. */
public final class WeightsDigest {
    private long sum;

    /** All that lies outside the tables. */
    public void addDense(ModelSpec model, Buffer weights) {
        sum += model.ensemble().map(Ensemble::digest).orElse(0L);
        for (WeightLayout.Placed tensor : model.weights().all()) {
            long key = Hashes.text(tensor.name());
            Matrix matrix = tensor.in(weights);
            RowFormat format = Optimizer.SGD.denseFormat(matrix.columns());
            for (int row = 0; row < matrix.rows(); row++) {
                sum += sumOf(Hashes.at(key, row), format, matrix.address(row, 0), 0);
            }
        }
    }

    public void addRows(RowBlock block) {
        IntToLongFunction terms = termsOf(block);
        for (int i = 0; i < block.count(); i++) {
            sum += terms.applyAsLong(i);
        }
    }

    /** What each of the block's rows adds. A row of a collision-free table means nothing without its id, so that counts as one more cell. */
    public static IntToLongFunction termsOf(RowBlock block) {
        TableSlice slice = block.slice();
        long key = Hashes.text(ModelSpec.tensorName(slice.table().hashedName()));
        RowFormat format = slice.format();
        boolean owned = slice.table().isCollisionFree() && slice.columnOffset() == 0;
        return i -> {
            if (!Usage.hasWeights(format, block.record(i))) {
                return 0;
            }
            long rowKey = Hashes.at(key, block.row(i));
            return sumOf(rowKey, format, block.record(i), slice.columnOffset())
                    + (owned ? Hashes.at(~rowKey, Memory.longAt(block.owner(i), 0)) : 0);
        };
    }

    public long sum() {
        return sum;
    }

    public String hex() {
        return HexFormat.of().toHexDigits(sum);
    }

    private static long sumOf(long rowKey, RowFormat format, long record, long firstColumn) {
        long rowSum = 0;
        for (int column = 0; column < format.columns(); column++) {
            int bits = Float.floatToRawIntBits(Records.weight(format, record, column));
            rowSum += Hashes.at(rowKey, (firstColumn + column) << 32 | Integer.toUnsignedLong(bits));
        }
        return rowSum;
    }
}
