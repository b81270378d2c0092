package dev.sparrow.data.internal.input;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.CsvFile;
import dev.sparrow.data.internal.csv.CsvRows;
import dev.sparrow.model.internal.encoding.BadCellException;
import dev.sparrow.model.internal.encoding.ColumnEncoder;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.encoding.NumberEncoder;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Reads blocks of a log into examples. Thread-safe. */
public final class BlockEncoder {
    private static final ThreadLocal<CsvRows> CURSORS = ThreadLocal.withInitial(CsvRows::new);

    private final Log log;
    private final ColumnEncoder[] encoders;
    private final Map<CsvFile, int[]> cellsByFile;
    private final Split split;

    /** Refuses at once a file that lacks a column. */
    public BlockEncoder(Log log, ModelSpec model, boolean withLabel, Split split) {
        this.log = log;
        this.split = split;
        List<ColumnEncoder> all = ColumnEncoder.of(model, withLabel);
        encoders = all.toArray(ColumnEncoder[]::new);
        cellsByFile = log.locate(all.stream().map(ColumnEncoder::column).toList());
    }

    /** The files, for a message. */
    String source() {
        return log.files().stream().limit(3).map(file -> file.path().toString()).collect(Collectors.joining(", "))
                + (log.files().size() > 3 ? " and others" : "");
    }

    /** How many rows {@link #encode} gives for a block. It reads nothing, so a node knows it of the blocks that others parse. */
    int rowsIn(long number) {
        Log.Block block = log.block(number);
        long count = Math.min(Log.BLOCK_ROWS, block.file().rows() - block.inFile() * Log.BLOCK_ROWS);
        return (int) LongStream.range(block.firstRow(), block.firstRow() + count)
                .filter(split::takes)
                .count();
    }

    /** Training encodes the held-out rows too and drops them, so that a bad one is not found only at the very end. */
    public void encode(long number, EncodedRows rows) {
        Log.Block block = log.block(number);
        int[] cells = requireNonNull(cellsByFile.get(block.file()));
        CsvRows cursor = CURSORS.get();
        rows.clear();
        block.file().read(block.inFile(), cursor, row -> {
            if (split.takes(block.firstRow() + row)) {
                encodeRow(cursor, cells, rows);
                rows.endRow();
            } else if (!split.takesHeldOut()) {
                encodeRow(cursor, cells, rows);
                rows.dropRow();
            }
        });
    }

    private void encodeRow(CsvRows cursor, int[] cells, EncodedRows rows) {
        int column = 0;
        try {
            for (; column < encoders.length; column++) {
                int from = cursor.from(cells[column]);
                int to = cursor.to(cells[column]);
                // With three kinds behind it, a call through the interface would not be inlined.
                if (encoders[column] instanceof NumberEncoder number) {
                    number.encode(cursor.text(), from, to, rows);
                } else {
                    encoders[column].encode(cursor.text(), from, to, rows);
                }
            }
        } catch (BadCellException e) {
            throw new BadInputException(
                    cursor.place() + ", column " + Wording.quote(encoders[column].column()) + ": " + e.getMessage(), e);
        }
    }
}
