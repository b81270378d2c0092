package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.engine.internal.hash.Hashes;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Matrix;
import dev.sparrow.engine.internal.memory.Memory;
import dev.sparrow.engine.internal.table.RowBlock;
import dev.sparrow.model.internal.dense.DlrmShape;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.HexFormat;

/** A sum of one hash for each written cell, so neither order nor sharding changes it. Optimizer state is left out. */
final class WeightsDigest {
    private long sum;

    void addDense(DlrmShape shape, Buffer weights) {
        for (DlrmShape.Tensor tensor : shape.tensors()) {
            long key = Hashes.text(tensor.name());
            Matrix matrix = Matrix.of(tensor.in(weights), tensor.rows(), tensor.columns());
            for (int row = 0; row < tensor.rows(); row++) {
                add(key, row, matrix.address(row, 0), tensor.columns());
            }
        }
    }

    void addRows(TableSpec table, RowBlock block) {
        long key = Hashes.text(ModelSpec.tensorName(table));
        long records = block.records(table.recordBytes()).address();
        for (int i = 0; i < block.count(); i++) {
            add(key, block.row(i), records + (long) i * table.recordBytes(), table.dim());
        }
    }

    String hex() {
        return HexFormat.of().toHexDigits(sum);
    }

    private void add(long tensorKey, long row, long address, int columns) {
        long rowKey = Hashes.at(tensorKey, row);
        long rowSum = 0;
        for (int column = 0; column < columns; column++) {
            rowSum += Hashes.at(rowKey, (long) column << 32 | Integer.toUnsignedLong(Memory.intAt(address, column)));
        }
        sum += rowSum;
    }
}
