package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.BadRowException;
import dev.sparrow.data.internal.csv.BlockReader;
import dev.sparrow.data.internal.csv.CsvRows;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.data.internal.input.LogPart;
import dev.sparrow.data.internal.input.RowMask;
import dev.sparrow.data.internal.spelling.Spellings;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.encoding.NumberSpelling;
import dev.sparrow.model.internal.encoding.Spelling;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** One thread's part of a {@link LogProfile}. It gathers rows, and hands them to the shared profiles column by column. */
final class ProfileScanner {
    private static final int MOST_REMEMBERED_LABELS = 8;

    /** What has to be added up in the order of the rows. */
    static final class Totals {
        final int path;
        final LabelCounts labels = new LabelCounts();
        final double[] weightByGroup = new double[2];

        private Totals(int path) {
            this.path = path;
        }
    }

    /** A label cell as it was written, so that the next one like it needs no string. */
    private static final class SeenLabel {
        final byte[] text;
        final LabelCounts.Value value;
        final int group;

        SeenLabel(byte[] text, LabelCounts.Value value, int group) {
            this.text = text;
            this.value = value;
            this.group = group;
        }
    }

    private final Log log;
    private final LogProfile.Target target;
    private final List<ColumnProfile> columns;
    private final List<int[]> cellsByFile;
    private final boolean skipsBadRows;
    private final BlockReader reader = new BlockReader();
    private final CsvRows row = reader.cells();
    private final RowMask skipped = new RowMask();
    private final RowChunk chunk;
    private final ParsedCells parsed = new ParsedCells();
    private final ParsedCells parsedLead = new ParsedCells();

    /** For each column, the place of its lead clock, or -1. */
    private final int[] leads;

    private final List<SeenLabel> seenLabels = new ArrayList<>();
    private final Spelling[] spellings;
    private Spelling weightSpelling = NumberSpelling.PLAIN;
    private int speltPart = -1;

    /** Each array of {@code cellsByFile} has the cells of the columns, then that of the label, then that of the weight. */
    ProfileScanner(
            Log log,
            LogProfile.Target target,
            List<ColumnProfile> columns,
            List<int[]> cellsByFile,
            boolean skipsBadRows) {
        this.log = log;
        this.target = target;
        this.columns = columns;
        this.cellsByFile = cellsByFile;
        this.skipsBadRows = skipsBadRows;
        List<String> names = columns.stream().map(ColumnProfile::name).toList();
        leads = columns.stream()
                .mapToInt(column ->
                        column.lead().map(lead -> names.indexOf(lead.column())).orElse(-1))
                .toArray();
        chunk = new RowChunk(columns.size());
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
        LogPart part = log.partOf(block);
        int[] cells = cellsByFile.get(part.index());
        spell(part.index(), cells);
        log.findSkipped(block, skipped);
        part.open(block, reader);
        while (reader.next()) {
            if (skipped.has(reader.row()) || (skipsBadRows && !row.isWellFormed())) {
                continue;
            }
            row.requireWellFormed();
            int group = countLabel(cells[columns.size()], totals.labels);
            if (group == LogProfile.NO_GROUP) {
                continue;
            }
            totals.weightByGroup[group] += target.weight().isEmpty() ? 1 : weight(cells[columns.size() + 1]);
            chunk.add(row, cells, part.firstRowOf(block) + reader.row(), group);
            if (chunk.isFull()) {
                flush(part.index());
            }
        }
        flush(part.index());
    }

    private void spell(int part, int[] cells) {
        if (part != speltPart) {
            speltPart = part;
            Spellings file = log.spellings().of(part, Map.of());
            Arrays.setAll(spellings, column -> columns.get(column).spelling(file, cells[column]));
            weightSpelling = target.weight().isEmpty() ? NumberSpelling.PLAIN : file.numbers(cells[columns.size() + 1]);
        }
    }

    private void flush(int part) {
        for (int column = 0; column < columns.size() && chunk.size() > 0; column++) {
            ColumnProfile profile = columns.get(column);
            parsed.read(row.text(), chunk, column, profile, spellings[column]);
            int lead = leads[column];
            if (lead >= 0) {
                parsedLead.read(row.text(), chunk, lead, columns.get(lead), spellings[lead]);
                parsed.measureFrom(profile.lead().orElseThrow(), parsedLead);
            }
            profile.add(parsed, chunk, part);
        }
        chunk.clear();
    }

    /** Returns the row's group. */
    private int countLabel(int cell, LabelCounts labels) {
        byte[] text = row.text();
        int from = row.from(cell);
        int to = row.to(cell);
        for (int i = 0; i < seenLabels.size(); i++) {
            SeenLabel seen = seenLabels.get(i);
            if (Arrays.equals(seen.text, 0, seen.text.length, text, from, to)) {
                seen.value.countRow();
                return seen.group;
            }
        }
        String label = CellText.label(text, from, to);
        if (label.isEmpty()) {
            if (skipsBadRows) {
                return LogProfile.NO_GROUP;
            }
            throw new BadRowException(labelPlace() + "the label is missing. Every example needs one.");
        }
        LabelCounts.Value value = labels.find(label, this::labelPlace);
        value.countRow();
        int group = target.groupOf().applyAsInt(label);
        if (seenLabels.size() < MOST_REMEMBERED_LABELS) {
            seenLabels.add(new SeenLabel(Arrays.copyOfRange(text, from, to), value, group));
        }
        return group;
    }

    private String labelPlace() {
        return row.place() + ", column " + Wording.quote(target.label()) + ": ";
    }

    /** A cell that is no weight counts for nothing here. Its encoder reports it. */
    private double weight(int cell) {
        double weight;
        if (weightSpelling.isSurelyPlain(row.text(), row.from(cell), row.to(cell))) {
            weight = CellText.number(row.text(), row.from(cell), row.to(cell));
        } else {
            byte[] plain = weightSpelling
                    .guess(CellText.string(row.text(), row.from(cell), row.to(cell)))
                    .getBytes(StandardCharsets.UTF_8);
            weight = CellText.number(plain, 0, plain.length);
        }
        return weight > 0 ? weight : 0;
    }
}
