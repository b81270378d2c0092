package dev.sparrow.data.internal.text;

import dev.sparrow.data.internal.source.BlockIndex;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.data.internal.source.Content;
import dev.sparrow.data.internal.source.Header;
import dev.sparrow.data.internal.source.Original;
import dev.sparrow.data.internal.source.Source;
import dev.sparrow.model.internal.encoding.Cells;

/** Delimited UTF-8 text. Its cells are ranges of a block's bytes, and are not copied. */
public record DelimitedSource(Content content, BlockIndex index, Shape description) implements TextSource {
    public record Shape(Layout layout, Survey survey) implements Source.Description {
        @Override
        public Source attach(Content content, BlockIndex index) {
            return new DelimitedSource(content, index, this);
        }
    }

    @Override
    public Header header() {
        Layout layout = description.layout();
        return Header.ofText(layout.columns(), layout.syntax().separator());
    }

    @Override
    public Survey survey() {
        return description.survey();
    }

    @Override
    public void read(long firstRow, int rows, int[] columns, CellBlock target) {
        BlockIndex.Span span = index.read(content, survey().blocks(), firstRow, target);
        var cursor = new CsvRows(
                description.layout().syntax(), target.text(), BlockIndex.Span.START, span.end(), span.firstLine());
        Cells[] cells = target.columns();
        long[][] ranges = new long[columns.length][];
        for (int at = 0; at < columns.length; at++) {
            ranges[at] = cells[at].fillWithRanges(target.text(), rows);
        }
        // The loops stand in methods of their own, or the JIT would compile all of this anew for each.
        readRows(cursor, rows, columns, ranges, target);
    }

    private void readRows(CsvRows cursor, int rows, int[] columns, long[][] ranges, CellBlock target) {
        for (int row = 0; row < rows; row++) {
            if (!(target.isWanted(row) ? readRow(cursor, row, columns, ranges, target) : cursor.skip())) {
                throw Original.changed(content.path());
            }
        }
    }

    /** Returns false if the text has no more. */
    private boolean readRow(CsvRows cursor, int row, int[] columns, long[][] ranges, CellBlock target) {
        if (!cursor.next()) {
            return false;
        }
        target.setLine(row, cursor.line());
        String fault = cursor.fault(description.layout().columns().size(), survey().text() != Survey.Text.UTF_8);
        if (fault != null) {
            target.setFault(row, fault);
        } else {
            cursor.copyRanges(columns, ranges, row);
        }
        return true;
    }
}
