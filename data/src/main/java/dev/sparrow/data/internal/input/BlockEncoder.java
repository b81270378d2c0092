package dev.sparrow.data.internal.input;

import dev.sparrow.data.internal.csv.BadRowException;
import dev.sparrow.data.internal.csv.BlockReader;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Reads blocks of a log into examples. Thread-safe. */
public final class BlockEncoder {
    private static final ThreadLocal<BlockReader> READERS = ThreadLocal.withInitial(BlockReader::new);
    private static final ThreadLocal<RowMask> MASKS = ThreadLocal.withInitial(RowMask::new);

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
    public int rowsIn(long block) {
        return rowsIn(block, 1);
    }

    /** The same for one of an {@link InputOrder}'s slices. */
    int rowsIn(long slice, int slices) {
        long block = slice / slices;
        LogPart part = log.partOf(block);
        RowMask skipped = skippedIn(block);
        long firstRow = part.firstRowOf(block);
        int count = 0;
        for (int row = (int) (slice % slices), end = part.rowsIn(block); row < end; row += slices) {
            count += !skipped.has(row) && split.takes(firstRow + row) ? 1 : 0;
        }
        return count;
    }

    /** Training encodes the held-out rows too and drops them, so that a bad one is not found only at the very end. */
    public void encode(long block, EncodedRows rows) {
        encode(block, 1, rows);
    }

    void encode(long slice, int slices, EncodedRows rows) {
        long block = slice / slices;
        int own = (int) (slice % slices);
        LogPart part = log.partOf(block);
        RowEncoder encoder = encoders.get(part.index());
        RowMask skipped = skippedIn(block);
        long firstRow = part.firstRowOf(block);
        BlockReader reader = READERS.get();
        rows.clear();
        part.open(block, reader);
        try {
            while (reader.next()) {
                if (skipped.has(reader.row()) || (slices > 1 && reader.row() % slices != own)) {
                    continue;
                }
                if (split.takes(firstRow + reader.row())) {
                    encoder.encode(reader.cells(), rows);
                    rows.endRow();
                } else if (!split.takesHeldOut()) {
                    encoder.encode(reader.cells(), rows);
                    rows.dropRow();
                }
            }
        } catch (BadRowException e) {
            throw e.refusal();
        }
    }

    private RowMask skippedIn(long block) {
        RowMask mask = MASKS.get();
        log.findSkipped(block, mask);
        return mask;
    }
}
