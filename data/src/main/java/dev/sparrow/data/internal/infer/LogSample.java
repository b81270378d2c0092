package dev.sparrow.data.internal.infer;

import dev.sparrow.data.internal.csv.BadRowException;
import dev.sparrow.data.internal.csv.BlockReader;
import dev.sparrow.data.internal.csv.CsvRows;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.data.internal.input.LogPart;
import dev.sparrow.data.internal.spelling.NumberSpelling;
import dev.sparrow.data.internal.spelling.Spelling;
import dev.sparrow.model.internal.encoding.CellText;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Feeds blocks that are spread evenly over a log to the samples of its columns. The seed plays no part. */
final class LogSample {
    private static final int SAMPLE_CELLS = 1 << 20;

    private final Log log;
    private final boolean skipsBadRows;
    private final List<ColumnSample> columns;
    private final LabelSample labels;
    private final List<int[]> cellsByFile;
    private final long blocks;
    private final Giveaways giveaways;
    private final BlockReader reader = new BlockReader();
    private final CsvRows row = reader.cells();

    LogSample(Log log, String label, List<ColumnSample> columns, boolean skipsBadRows) {
        this.log = log;
        this.skipsBadRows = skipsBadRows;
        this.columns = columns;
        labels = new LabelSample(label, skipsBadRows);
        cellsByFile = log.locate(Stream.concat(columns.stream().map(ColumnSample::name), Stream.of(label))
                .toList());
        int width = log.files().getFirst().columns().size();
        blocks = Math.min(log.blocks(), Math.max(2, SAMPLE_CELLS / width / Log.BLOCK_ROWS));
        giveaways = new Giveaways(columns, Math.min(log.rows(), blocks * Log.BLOCK_ROWS));
        for (long i = 0; i < blocks; i++) {
            sample(i * log.blocks() / blocks);
        }
        columns.forEach(ColumnSample::finish);
        if (blocks < log.blocks()) {
            findRareLabel();
            findRareValues();
        }
    }

    LabelSample labels() {
        return labels;
    }

    Giveaways giveaways() {
        return giveaways;
    }

    private void sample(long block) {
        LogPart part = log.partOf(block);
        int[] cells = cellsByFile.get(part.index());
        Spelling[] spellings = IntStream.range(0, columns.size())
                .mapToObj(c -> columns.get(c).isSetAsCategory()
                        ? NumberSpelling.PLAIN
                        : log.spellings(part.index()).likely(cells[c]))
                .toArray(Spelling[]::new);
        read(block, inBlock -> {
            String label = labels.add(row, cells[columns.size()]);
            if (label.isEmpty()) {
                return;
            }
            for (int c = 0; c < columns.size(); c++) {
                add(columns.get(c), spellings[c], cells[c]);
                columns.get(c).placeLast(part.index(), part.firstRowOf(block) + inBlock);
            }
            giveaways.addLastCells(label);
        });
    }

    private void add(ColumnSample column, Spelling spelling, int cell) {
        if (spelling.isSurelyPlain(row.text(), row.from(cell), row.to(cell))) {
            column.add(row.text(), row.from(cell), row.to(cell));
        } else {
            byte[] plain = spelling.guess(CellText.string(row.text(), row.from(cell), row.to(cell)))
                    .getBytes(StandardCharsets.UTF_8);
            column.add(plain, 0, plain.length);
        }
    }

    /** Clicks can be too rare for the sample to hold one. */
    private void findRareLabel() {
        for (long block = 0; block < log.blocks() && !labels.isSettled(); block++) {
            int cell = cellsByFile.get(log.partOf(block).index())[columns.size()];
            read(block, _ -> labels.add(row, cell));
        }
    }

    /** A column is left out as constant only if no row at all differs. */
    private void findRareValues() {
        List<Integer> constant = new ArrayList<>(IntStream.range(0, columns.size())
                .filter(c -> columns.get(c).isInferred() && columns.get(c).isConstant())
                .boxed()
                .toList());
        for (long block = 0; block < log.blocks() && !constant.isEmpty(); block++) {
            int part = log.partOf(block).index();
            int[] cells = cellsByFile.get(part);
            read(
                    block,
                    _ -> constant.removeIf(c -> !columns.get(c)
                            .staysConstant(
                                    row.text(),
                                    row.from(cells[c]),
                                    row.to(cells[c]),
                                    log.spellings(part).likely(cells[c]))));
        }
    }

    private void read(long block, IntConsumer onRow) {
        log.partOf(block).open(block, reader);
        try {
            while (reader.next()) {
                if (row.isWellFormed() || !skipsBadRows) {
                    row.requireWellFormed();
                    onRow.accept(reader.row());
                }
            }
        } catch (BadRowException e) {
            throw e.refusal();
        }
    }
}
