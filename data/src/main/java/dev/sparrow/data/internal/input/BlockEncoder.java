package dev.sparrow.data.internal.input;

import dev.sparrow.data.internal.csv.BadRowException;
import dev.sparrow.data.internal.csv.CsvRows;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Reads blocks of a log into examples. Thread-safe. */
public final class BlockEncoder {
    private static final ThreadLocal<CsvRows> CURSORS = ThreadLocal.withInitial(CsvRows::new);

    private final Log log;
    private final List<RowEncoder> encoders;
    private final Split split;

    /** Refuses at once a file that lacks a column. A sampled log's negatives weigh as much as those that they stand for. */
    public BlockEncoder(Log log, ModelSpec model, boolean withLabel, Split split) {
        this(log, model, withLabel, split, log.negativeSampleRate());
    }

    private BlockEncoder(Log log, ModelSpec model, boolean withLabel, Split split, double negativeSampleRate) {
        this.log = log;
        this.split = split;
        encoders = RowEncoder.forEachFile(log, model, withLabel, negativeSampleRate);
    }

    /** Takes a sampled log as it is, since a model learns a few heavy negatives by heart. Its offset makes up for them. */
    public static BlockEncoder forTraining(Log log, ModelSpec model, Split split) {
        return new BlockEncoder(log, model, true, split, 1);
    }

    /** The files, for a message. */
    String source() {
        return log.files().stream().limit(3).map(file -> file.path().toString()).collect(Collectors.joining(", "))
                + (log.files().size() > 3 ? " and others" : "");
    }

    /** How many rows {@link #encode} gives for all blocks together. */
    public long rows() {
        return LongStream.range(0, log.blocks()).map(this::rowsIn).sum();
    }

    /** How many rows {@link #encode} gives for a block. It parses nothing, so a node knows it of the blocks that others parse. */
    public int rowsIn(long number) {
        Log.Block block = log.block(number);
        BitSet skipped = log.skippedIn(number);
        int count = 0;
        for (int row = block.file().rowsIn(block.inFile()) - 1; row >= 0; row--) {
            count += !skipped.get(row) && split.takes(block.firstRow() + row) ? 1 : 0;
        }
        return count;
    }

    /** Training encodes the held-out rows too and drops them, so that a bad one is not found only at the very end. */
    public void encode(long number, EncodedRows rows) {
        Log.Block block = log.block(number);
        RowEncoder encoder = encoders.get(block.part());
        BitSet skipped = log.skippedIn(number);
        CsvRows cursor = CURSORS.get();
        rows.clear();
        try {
            block.file().read(block.inFile(), cursor, row -> {
                if (skipped.get(row)) {
                    return;
                }
                if (split.takes(block.firstRow() + row)) {
                    encoder.encode(cursor, rows);
                    rows.endRow();
                } else if (!split.takesHeldOut()) {
                    encoder.encode(cursor, rows);
                    rows.dropRow();
                }
            });
        } catch (BadRowException e) {
            throw e.refusal();
        }
    }
}
