package dev.sparrow.data.internal.input;

import dev.sparrow.config.BadInputException;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.data.internal.source.BlockPiece;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Reads blocks of a log into examples, or copies them from the log's {@link EncodingCache}. Thread-safe. */
public final class BlockEncoder implements ExampleBlocks {
    private static final ThreadLocal<CellBlock> CELLS = ThreadLocal.withInitial(CellBlock::new);
    private static final ThreadLocal<RowSelection> SELECTIONS = ThreadLocal.withInitial(RowSelection::new);

    private final Dataset dataset;
    private final DatasetEncoder encoder;
    private final BatchFormat format;
    private final Split split;
    private final Optional<KeptRows> kept;
    private final Optional<EncodingCache.Blocks> cache;

    /** Refuses at once a file that lacks a column. A sampled log's negatives weigh as much as those that they stand for. */
    public BlockEncoder(Dataset dataset, ModelSpec model, boolean withLabel, Split split) {
        this(dataset, model, withLabel, dataset.negativeSampleRate(), split, Optional.empty());
    }

    private BlockEncoder(
            Dataset dataset,
            ModelSpec model,
            boolean withLabel,
            double negativeSampleRate,
            Split split,
            Optional<KeptRows> kept) {
        this.dataset = dataset;
        this.split = split;
        this.kept = kept;
        encoder = new DatasetEncoder(
                dataset,
                model,
                withLabel,
                negativeSampleRate,
                kept.map(KeptRows::columns).orElse(List.of()));
        format = model.rowFormat();
        // The cache has no cells to keep.
        cache = kept.isPresent()
                ? Optional.empty()
                : dataset.encodings()
                        .open(
                                Encoding.of(model, withLabel, negativeSampleRate),
                                dataset.blocks(),
                                split.takesHeldOut());
    }

    /** Takes a sampled log as it is, since a model learns a few heavy negatives by heart. Its offset makes up for them. */
    public static BlockEncoder forTraining(Dataset dataset, ModelSpec model, Split split) {
        return new BlockEncoder(dataset, model, true, 1, split, Optional.empty());
    }

    /** For one pass over all rows, which also fills {@code kept}. */
    public static BlockEncoder forScoring(Dataset dataset, ModelSpec model, boolean withLabel, KeptRows kept) {
        return new BlockEncoder(dataset, model, withLabel, dataset.negativeSampleRate(), Split.ALL, Optional.of(kept));
    }

    /** How many rows a pass over the split takes. */
    public static long rows(Dataset dataset, Split split) {
        return LongStream.range(0, dataset.blocks())
                .map(block -> select(dataset, split, block, 1).taken().count())
                .sum();
    }

    public Dataset dataset() {
        return dataset;
    }

    @Override
    public long blocks() {
        return dataset.blocks();
    }

    @Override
    public String source() {
        return dataset.files().stream()
                        .limit(3)
                        .map(file -> file.path().toString())
                        .collect(Collectors.joining(", "))
                + (dataset.files().size() > 3 ? " and others" : "");
    }

    /** How many rows {@link #encode} gives for all blocks together. */
    public long rows() {
        return rows(dataset, split);
    }

    /** How many rows {@link #encode} gives for a block. */
    public int rowsIn(long block) {
        return rowsIn(block, 1);
    }

    @Override
    public int rowsIn(long slice, int slices) {
        return select(dataset, split, slice, slices).taken().count();
    }

    /** For a pass in file order. */
    public void encode(long block, EncodedRows rows) {
        encode(block, ReadAhead.around(block, dataset), rows);
    }

    public void encode(long block, ReadAhead ahead, EncodedRows rows) {
        encode(block, 1, 0, ahead, rows);
    }

    @Override
    public void encode(long slice, int slices, int epoch, ReadAhead ahead, EncodedRows rows) {
        long block = slice / slices;
        RowSelection selection = select(dataset, split, slice, slices);
        rows.clear();
        if (split.takesHeldOut() && selection.taken().count() == 0) {
            return;
        }
        Optional<EncodedBlock> whole =
                cache.flatMap(blocks -> blocks.get(block, () -> parseWhole(block, ahead, selection.usable())));
        if (whole.isPresent()) {
            requireAsOpened(block);
            whole.get().copy(selection.taken(), rows);
            return;
        }
        try {
            // Training encodes the held-out rows too and drops them, so that a bad one is not found only at the very
            // end.
            parse(
                    block,
                    ahead,
                    split.takesHeldOut() ? selection.taken() : selection.inSlice(),
                    selection.taken(),
                    rows);
        } catch (BadRowException e) {
            throw e.refusal();
        }
    }

    /** Empty if a row is bad. The pass may not take that row, so it finds out as it would with no cache. */
    private Optional<EncodedBlock> parseWhole(long block, ReadAhead ahead, RowMask usable) {
        var rows = new EncodedRows(format, Dataset.BLOCK_ROWS);
        try {
            parse(block, ahead, usable, usable, rows);
            return Optional.of(new EncodedBlock(rows, usable));
        } catch (BadRowException | BadInputException _) {
            return Optional.empty();
        }
    }

    /** Encodes the rows in {@code checked}, and drops those that are not {@code taken}. */
    private void parse(long block, ReadAhead ahead, RowMask checked, RowMask taken, EncodedRows rows) {
        CellBlock cells = CELLS.get();
        cells.wantOnly(kept.isPresent() ? _ -> true : checked::has);
        List<KeptRows.Row> keptRows = new ArrayList<>();
        encoder.projection().read(block, ahead, cells, () -> {
            encoder.encode(cells, checked, taken, rows);
            int offset = cells.piece().offset();
            for (int row = 0, end = cells.piece().rows(); row < end && kept.isPresent(); row++) {
                keptRows.add(new KeptRows.Row(encoder.extraCells(cells, row), !taken.has(offset + row)));
            }
        });
        kept.ifPresent(all -> all.add(block, keptRows, rows));
    }

    /** A pass from the cache reads nothing that could show a change, so it asks for the stamp of each file that starts in the block. */
    private void requireAsOpened(long block) {
        for (BlockPiece piece : dataset.piecesOf(block)) {
            if (piece.part().firstBlock() == block) {
                piece.part().file().content().requireAsOpened();
            }
        }
    }

    /** It is valid until this thread's next call. */
    private static RowSelection select(Dataset dataset, Split split, long slice, int slices) {
        RowSelection selection = SELECTIONS.get();
        selection.find(dataset, split, slice, slices);
        return selection;
    }
}
