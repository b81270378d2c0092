package dev.sparrow.data.internal.infer;

import dev.sparrow.data.internal.csv.BadRowException;
import dev.sparrow.data.internal.csv.CsvRows;
import dev.sparrow.data.internal.input.Log;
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
    private final CsvRows row = new CsvRows();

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
            sample(log.block(i * log.blocks() / blocks));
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

    private void sample(Log.Block block) {
        int[] cells = cellsByFile.get(block.part());
        Spelling[] spellings = IntStream.range(0, columns.size())
                .mapToObj(c -> columns.get(c).isSetAsCategory()
                        ? NumberSpelling.PLAIN
                        : log.spellings(block.part()).likely(cells[c]))
                .toArray(Spelling[]::new);
        read(block, inBlock -> {
            String label = labels.add(row, cells[columns.size()]);
            if (label.isEmpty()) {
                return;
            }
            for (int c = 0; c < columns.size(); c++) {
                add(columns.get(c), spellings[c], cells[c]);
                columns.get(c).placeLast(block.part(), block.firstRow() + inBlock);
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
        for (long i = 0; i < log.blocks() && !labels.isSettled(); i++) {
            Log.Block block = log.block(i);
            int cell = cellsByFile.get(block.part())[columns.size()];
            read(block, _ -> labels.add(row, cell));
        }
    }

    /** A column is left out as constant only if no row at all differs. */
    private void findRareValues() {
        List<Integer> constant = new ArrayList<>(IntStream.range(0, columns.size())
                .filter(c -> columns.get(c).isInferred() && columns.get(c).isConstant())
                .boxed()
                .toList());
        for (long i = 0; i < log.blocks() && !constant.isEmpty(); i++) {
            Log.Block block = log.block(i);
            int[] cells = cellsByFile.get(block.part());
            read(
                    block,
                    _ -> constant.removeIf(c -> !columns.get(c)
                            .staysConstant(
                                    row.text(),
                                    row.from(cells[c]),
                                    row.to(cells[c]),
                                    log.spellings(block.part()).likely(cells[c]))));
        }
    }

    private void read(Log.Block block, IntConsumer onRow) {
        try {
            block.file().read(block.inFile(), row, inBlock -> {
                if (row.isWellFormed() || !skipsBadRows) {
                    row.requireWellFormed();
                    onRow.accept(inBlock);
                }
            });
        } catch (BadRowException e) {
            throw e.refusal();
        }
    }
}
