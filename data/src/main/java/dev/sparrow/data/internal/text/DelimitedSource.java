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
        int width = description.layout().columns().size();
        boolean checksUtf8 = survey().text() != Survey.Text.UTF_8;
        Cells[] cells = target.columns();
        long[][] ranges = new long[columns.length][];
        for (int at = 0; at < columns.length; at++) {
            cells[at].clear(target.text());
            ranges[at] = cells[at].fill(Cells.TEXT, rows);
        }
        for (int row = 0; row < rows; row++) {
            if (!cursor.next()) {
                throw Original.changed(content.path());
            }
            target.setLine(row, cursor.line());
            String fault = cursor.fault(width, checksUtf8);
            if (fault != null) {
                target.setFault(row, fault);
            }
            for (int at = 0; at < columns.length; at++) {
                ranges[at][row] = fault == null && columns[at] >= 0 ? cursor.range(columns[at]) : 0;
            }
        }
    }
}
