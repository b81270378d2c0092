package dev.sparrow.model.internal.saved;

import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.model.internal.schema.Ensemble;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.network.internal.graph.WeightLayout;
import java.util.HexFormat;

/** A sum of one hash for each written cell, so neither order nor sharding changes it. Optimizer state is left out. */
public final class WeightsDigest {
    private long sum;

    /** All that lies outside the tables. */
    public void addDense(ModelSpec model, Buffer weights) {
        sum += model.ensemble().map(Ensemble::digest).orElse(0L);
        for (WeightLayout.Placed tensor : model.weights().all()) {
            long key = Hashes.text(tensor.name());
            Matrix matrix = tensor.in(weights);
            for (int row = 0; row < matrix.rows(); row++) {
                add(Hashes.at(key, row), matrix.address(row, 0), 0, matrix.columns());
            }
        }
    }

    /** A row of a collision-free table means nothing without its id, so that counts as one more cell. */
    public void addRows(RowBlock block) {
        TableSlice slice = block.slice();
        long key = Hashes.text(ModelSpec.tensorName(slice.table().hashedName()));
        boolean owned = slice.table().isCollisionFree() && slice.columnOffset() == 0;
        for (int i = 0; i < block.count(); i++) {
            long rowKey = Hashes.at(key, block.row(i));
            add(rowKey, block.record(i), slice.columnOffset(), slice.columns());
            sum += owned ? Hashes.at(~rowKey, Memory.longAt(block.owner(i), 0)) : 0;
        }
    }

    public long sum() {
        return sum;
    }

    public String hex() {
        return HexFormat.of().toHexDigits(sum);
    }

    private void add(long rowKey, long address, long firstColumn, int columns) {
        long rowSum = 0;
        for (int column = 0; column < columns; column++) {
            rowSum += Hashes.at(
                    rowKey, (firstColumn + column) << 32 | Integer.toUnsignedLong(Memory.intAt(address, column)));
        }
        sum += rowSum;
    }
}
