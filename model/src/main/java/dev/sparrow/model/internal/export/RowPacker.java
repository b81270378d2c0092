package dev.sparrow.model.internal.export;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.cpu.Foreground;
import dev.sparrow.device.internal.kernel.Quantizer;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.PackedRows;
import dev.sparrow.device.internal.sparse.Records;
import dev.sparrow.embedding.internal.batch.RowBlock;
import java.util.List;

/** Quantises blocks of rows on all cores, and names a row that does not fit. For one thread. */
public final class RowPacker implements AutoCloseable {
    private final Foreground cores = new Foreground(Runtime.getRuntime().availableProcessors());

    /** Where the weights of 16-bit rows are widened. */
    private Buffer widened = new Buffer(0, 0);

    /** Zeroed host memory that lives until {@link #close}. */
    public Buffer allocate(long bytes) {
        return cores.allocate(bytes);
    }

    /** Packs the weights of the block's rows. */
    public void pack(RowBlock block, PackedRows target) {
        TableSpec table = block.slice().table();
        try {
            cores.run(List.of(new Op.Quantize(floatsOf(block), target, block.count())));
        } catch (Quantizer.UnfitRowException e) {
            throw new BadInputException(
                    "Row " + block.row(e.index()) + " of the table " + Wording.quote(table.name())
                            + " holds a value that " + target.bits() + " bits cannot keep"
                            + (target.bits() == 8 ? "" : ", since float16 ends at 65,504") + ". Export with --bits 32.",
                    e);
        }
    }

    @Override
    public void close() {
        cores.close();
    }

    private PackedRows floatsOf(RowBlock block) {
        RowFormat format = block.slice().format();
        if (!format.precision().isHalf()) {
            return new PackedRows(block.record(0), format.recordBytes(), format.columns(), Float.SIZE);
        }
        long rowBytes = (long) format.columns() * Float.BYTES;
        if (widened.bytes() < block.capacity() * rowBytes) {
            widened = allocate(2L * block.capacity() * rowBytes);
        }
        var floats = new PackedRows(widened.address(), rowBytes, format.columns(), Float.SIZE);
        for (int i = 0; i < block.count(); i++) {
            Records.readWeights(format, block.record(i), floats.row(i));
        }
        return floats;
    }
}
