package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.Names;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.ParallelScan;
import dev.sparrow.data.internal.input.Projection;
import dev.sparrow.data.internal.input.RowMask;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.data.internal.source.BlockPiece;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.data.internal.source.DatasetPart;
import dev.sparrow.data.internal.spelling.Spellings;
import dev.sparrow.model.internal.encoding.BadCellException;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.NumberSpelling;
import dev.sparrow.model.internal.encoding.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One thread's part of a {@link DatasetProfile}. It gathers rows, and hands them to the shared profiles column by column. */
final class ProfileScanner {
    private static final int MOST_REMEMBERED_LABELS = 8;

    /** What has to be added up in the order of the rows. */
    static final class Totals {
        final int path;
        final LabelCounts labels = new LabelCounts();
        final double[] weightByGroup = new double[2];

        /** That in blocks which have no row of the other group. */
        final double[] weightApart = new double[2];

        private Totals(int path) {
            this.path = path;
        }
    }

    /** A label cell as it was written, so that the next one like it needs no string. */
    private record SeenLabel(Cells cell, LabelCounts.Value value, int group) {}

    private final Dataset dataset;
    private final DatasetProfile.Target target;
    private final List<ColumnProfile> columns;
    private final Projection projection;
    private final boolean skipsBadRows;
    private final CellBlock cells = new CellBlock();
    private final double[] blockWeights = new double[2];
    private final RowMask skipped = new RowMask();
    private final RowChunk chunk = new RowChunk();
    private final ParsedCells parsed = new ParsedCells();
    private final ParsedCells parsedLead = new ParsedCells();
    private final ParsedCells parsedItem = new ParsedCells();
    private final Cells itemCells = new Cells();

    /** For each column, the place of its lead clock, or -1. */
    private final int[] leads;

    private final List<SeenLabel> seenLabels = new ArrayList<>();
    private final Spelling[] spellings;
    private Spelling weightSpelling = NumberSpelling.PLAIN;
    private Spelling labelSpelling = NumberSpelling.PLAIN;
    private int speltPart = -1;

    /** The projection has the columns, then the label, then the weight. */
    ProfileScanner(
            Dataset dataset,
            DatasetProfile.Target target,
            List<ColumnProfile> columns,
            Projection projection,
            boolean skipsBadRows) {
        this.dataset = dataset;
        this.target = target;
        this.columns = columns;
        this.projection = projection;
        this.skipsBadRows = skipsBadRows;
        List<String> names = columns.stream().map(ColumnProfile::name).toList();
        leads = columns.stream()
                .mapToInt(column ->
                        column.lead().map(lead -> names.indexOf(lead.column())).orElse(-1))
                .toArray();
        spellings = new Spelling[columns.size()];
    }

    Totals scan(ParallelScan.Blocks blocks) {
        var totals = new Totals(blocks.path());
        seenLabels.clear();
        try {
            for (long block = blocks.first(); block < blocks.end(); block++) {
                scan(block, totals);
            }
        } catch (BadRowException e) {
            throw e.refusal();
        }
        return totals;
    }

    private void scan(long block, Totals totals) {
        dataset.findSkipped(block, skipped);
        Arrays.fill(blockWeights, 0);
        projection.read(block, cells, () -> scanPiece(totals));
        for (int group = 0; group < 2; group++) {
            totals.weightApart[group] += blockWeights[1 - group] == 0 ? blockWeights[group] : 0;
        }
    }

    private void scanPiece(Totals totals) {
        BlockPiece piece = cells.piece();
        spell(piece.part());
        chooseRows(piece, totals);
        for (int column = 0; column < columns.size() && chunk.size() > 0; column++) {
            scanColumn(column, piece.part().index());
        }
    }

    private void chooseRows(BlockPiece piece, Totals totals) {
        chunk.clear();
        int offset = piece.offset();
        long firstRow = piece.firstRow();
        for (int row = 0, end = piece.rows(); row < end; row++) {
            if (skipped.has(offset + row) || (skipsBadRows && !cells.isWellFormed(row))) {
                continue;
            }
            cells.requireWellFormed(row);
            int group = groupOf(row, totals.labels);
            if (group != DatasetProfile.NO_GROUP) {
                double weight = target.weight().isEmpty() ? 1 : weight(row);
                totals.weightByGroup[group] += weight;
                blockWeights[group] += weight;
                chunk.add(row, firstRow + row, group);
            }
        }
    }

    private void scanColumn(int column, int part) {
        ColumnProfile profile = columns.get(column);
        parsed.read(cells.column(column), chunk, profile, spellings[column]);
        int lead = leads[column];
        if (lead >= 0) {
            parsedLead.read(cells.column(lead), chunk, columns.get(lead), spellings[lead]);
            parsed.measureFrom(profile.lead().orElseThrow(), parsedLead);
        }
        profile.add(parsed, chunk, part);
        for (int place = 0; place < profile.items().size(); place++) {
            ColumnProfile item = profile.items().get(place);
            parsed.lists.copyItem(place, chunk, itemCells);
            parsedItem.read(itemCells, chunk, item, NumberSpelling.PLAIN);
            item.add(parsedItem, chunk, part);
        }
    }

    private void spell(DatasetPart part) {
        if (part.index() != speltPart) {
            speltPart = part.index();
            Spellings file = dataset.spellings().of(speltPart);
            Arrays.setAll(spellings, column -> columns.get(column).spelling(file, projection.placeIn(part, column)));
            if (target.grouping() instanceof DatasetProfile.Grouping.ByNumber) {
                labelSpelling = file.numbers(projection.placeIn(part, columns.size()));
            }
            weightSpelling = target.weight().isEmpty()
                    ? NumberSpelling.PLAIN
                    : file.numbers(projection.placeIn(part, columns.size() + 1));
        }
    }

    private int groupOf(int row, LabelCounts labels) {
        Cells column = cells.column(columns.size());
        return switch (target.grouping()) {
            case DatasetProfile.Grouping.ByValue values -> countLabel(row, values, labels);
            case DatasetProfile.Grouping.ByNumber numbers ->
                column.isEmpty(row)
                        ? groupOfMissing(row)
                        : numbers.groupOf().applyAsInt(numberIn(column, row, labelSpelling));
        };
    }

    private int groupOfMissing(int row) {
        if (target.groupOfMissing().isEmpty() && !skipsBadRows) {
            throw new BadRowException(cells.place(row, target.label()) + BadCellException.MISSING_LABEL);
        }
        return target.groupOfMissing().orElse(DatasetProfile.NO_GROUP);
    }

    /** Returns the row's group. */
    private int countLabel(int row, DatasetProfile.Grouping.ByValue grouping, LabelCounts labels) {
        Cells column = cells.column(columns.size());
        for (int i = 0; i < seenLabels.size(); i++) {
            SeenLabel seen = seenLabels.get(i);
            if (column.isSame(row, seen.cell(), 0)) {
                seen.value().countRow();
                return seen.group();
            }
        }
        String label = column.writtenLabel(row);
        if (label.isEmpty()) {
            return groupOfMissing(row);
        }
        LabelCounts.Value value = labels.find(label, () -> cells.place(row, target.label()));
        value.countRow();
        int group = grouping.groupOf().applyAsInt(Names.fold(label));
        if (seenLabels.size() < MOST_REMEMBERED_LABELS && column.kind(row) != Cells.LIST) {
            var cell = new Cells();
            cell.addCopy(column, row);
            seenLabels.add(new SeenLabel(cell, value, group));
        }
        return group;
    }

    /** A cell that is no weight counts for nothing here. Its encoder reports it. */
    private double weight(int row) {
        double weight = numberIn(cells.column(columns.size() + 1), row, weightSpelling);
        return weight > 0 ? weight : 0;
    }

    private static double numberIn(Cells column, int row, Spelling spelling) {
        return column.isPlain(row, spelling)
                ? column.number(row)
                : Cells.of(spelling.guess(column.string(row))).number(0);
    }
}
