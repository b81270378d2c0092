package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.FeatureSettings;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.data.internal.spelling.Spellings;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.encoding.NumberSpelling;
import dev.sparrow.model.internal.encoding.Spelling;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.LeadClock;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What all cells of one column look like. Many threads add to it, and the order in which they do changes nothing. It is
 * asked only once they are done. The more columns there are, the less each one keeps.
 */
final class ColumnProfile {
    static final int FEW_VALUES = 128;

    private static final int SAMPLED_CELLS = 1 << 20;
    private static final int SKETCH_BYTES = 1 << 23;
    private static final int SAMPLED_LIST_VALUES = 1 << 20;
    private static final int MANY_COLUMNS = 1024;

    /** Beyond this, a double drops the digits that would tell ids from row numbers. */
    private static final double LARGEST_COUNT = 1e15;

    /** Keeps long lists from crowding the other rows out of the sample. */
    private static final int SAMPLED_PER_LIST = 4;

    private static final int COMMON = 5;

    private final String name;
    private final Optional<FeatureSettings> given;
    private final Optional<LeadClock> lead;
    private final Reading reading;
    private final int columns;
    private final ListEvidence evidence;
    private final ListSample lists;

    /** One for each id of a list whose weight is a number of its own. */
    private final List<ColumnProfile> items;

    private final boolean readsNumbers;
    private final boolean readsIds;
    private final boolean samplesNumbers;
    private final CellCounts counts = new CellCounts();
    private final ListLengths lengths = new ListLengths();
    private final DistinctIds distinct;
    private final CellSample numbers;
    private final CellSample ids;
    private final IdEvidence idEvidence;
    private IdEvidence.@Nullable Verdict idVerdict;
    private final ValueCounts values;
    private final GroupValues[] groups;

    /** For each file, by how much the column is ahead of the row's number, while that holds for every row. */
    private final Map<Integer, Double> countOffsets = new HashMap<>();

    private boolean countsRows;

    /** {@code columns} is the number of columns that are profiled together. */
    ColumnProfile(
            String name, Optional<FeatureSettings> given, Optional<LeadClock> lead, Reading reading, int columns) {
        this.reading = reading;
        this.columns = columns;
        this.lead = lead;
        this.name = name;
        this.given = given;
        FeatureSettings kind = given.orElse(null);
        evidence = new ListEvidence(separator());
        lists = new ListSample(SAMPLED_LIST_VALUES);
        List<String> itemIds = reading instanceof Reading.Lists list ? list.itemIds() : List.of();
        items = itemIds.stream()
                .map(id -> new ColumnProfile(
                        Column.Item.numberName(name, id),
                        Optional.of(new FeatureSettings.Numeric(Transform.AUTO)),
                        Optional.empty(),
                        new Reading.Values(),
                        columns + itemIds.size()))
                .toList();
        readsNumbers = kind == null || kind instanceof FeatureSettings.Numeric;
        readsIds = kind == null
                || kind instanceof FeatureSettings.Category
                || (kind instanceof FeatureSettings.Numeric number && number.transform() == Transform.AUTO);
        samplesNumbers = kind == null
                || (kind instanceof FeatureSettings.Numeric number
                        && (number.transform() == Transform.AUTO || number.transform() == Transform.STANDARDIZE));
        countsRows = kind == null && reading instanceof Reading.Values;
        int share = SAMPLED_CELLS / columns;
        distinct = new DistinctIds(
                Math.clamp(Integer.numberOfTrailingZeros(Integer.highestOneBit(SKETCH_BYTES / columns)), 10, 14));
        numbers = new CellSample(Math.clamp(share, 256, 1 << 17));
        ids = new CellSample(Math.min(share, 1 << 16));
        idEvidence = new IdEvidence(Math.min(share, 1 << 16));
        values = new ValueCounts(columns > MANY_COLUMNS ? 4 : FEW_VALUES);
        int perGroup = Math.clamp(share / 16, 48, 2048);
        groups = new GroupValues[] {new GroupValues(perGroup), new GroupValues(perGroup)};
    }

    /** An empty profile of the same column, for a pass that reads it in another way. */
    ColumnProfile readAs(Reading other) {
        return new ColumnProfile(name, given, lead, other, columns);
    }

    Spelling spelling(Spellings file, int cell) {
        if (given.isEmpty()) {
            return file.likely(cell);
        }
        if (given.get() instanceof FeatureSettings.Time) {
            return file.dates(cell);
        }
        return readsNumbers ? file.numbers(cell) : NumberSpelling.PLAIN;
    }

    /** Counts of no rows yet. They start from what is settled, so that more rows skip the tests that could change nothing. */
    synchronized CellCounts newCounts() {
        var fresh = new CellCounts();
        fresh.min = counts.min;
        fresh.max = counts.max;
        fresh.hasPlainWords = given.isPresent() || counts.hasPlainWords;
        fresh.hexLength = given.isPresent() ? CellCounts.NOT_HEX : counts.hexLength;
        return fresh;
    }

    synchronized void add(ParsedCells cells, RowChunk chunk, int part) {
        counts.addAll(cells.counts);
        cells.foundEvidence().ifPresent(evidence::addAll);
        cells.lists.sampled.forEach(lists::add);
        addValues(cells, chunk);
        if (samplesNumbers && cells.counts.numbers > 0) {
            addNumbers(cells, chunk);
        }
        if (cells.counts.items > 0) {
            addIds(cells, chunk);
        }
        countsRows = countsRows && keepsCounting(cells, chunk, part);
    }

    String name() {
        return name;
    }

    Optional<FeatureSettings> given() {
        return given;
    }

    /** If present, the numbers of this profile are distances from that clock. */
    Optional<LeadClock> lead() {
        return lead;
    }

    /** The one that the user set, or else empty. */
    String separator() {
        return given.orElse(null) instanceof FeatureSettings.Category category
                ? category.separator().orElse("")
                : "";
    }

    /** Whether the pass has to find out if the column holds lists, and in which form. */
    boolean mayHoldLists() {
        return reading instanceof Reading.Values
                && (given.isEmpty()
                        || (given.get() instanceof FeatureSettings.Category category
                                && !category.separator().equals(Optional.of(""))));
    }

    Reading reading() {
        return reading;
    }

    ListEvidence evidence() {
        return evidence;
    }

    List<ColumnProfile> items() {
        return items;
    }

    /** Any thread may ask at any time. */
    boolean wantsList(byte level) {
        return lists.wants(level);
    }

    /** A sample of the weighted lists, or of the vectors. */
    List<ListSample.Row> sampledLists() {
        return lists.rows();
    }

    long[] sampledIds() {
        return ids.values();
    }

    boolean readsNumbers() {
        return readsNumbers;
    }

    boolean readsIds() {
        return readsIds;
    }

    CellCounts counts() {
        return counts;
    }

    ListLengths lengths() {
        return lengths;
    }

    ValueCounts values() {
        return values;
    }

    GroupValues group(int group) {
        return groups[group];
    }

    /** A sample of the cells that are numbers, ascending. */
    double[] sampledNumbers() {
        long[] tokens = numbers.values();
        double[] sorted = new double[tokens.length];
        for (int i = 0; i < tokens.length; i++) {
            sorted[i] = Tokens.number(tokens[i]);
        }
        Arrays.sort(sorted);
        return sorted;
    }

    /** What the label shows of a column of whole numbers. Times and distances are never ids. */
    IdEvidence.Verdict idVerdict() {
        if (idVerdict == null) {
            boolean mayHoldIds = counts.numbers > 0
                    && !counts.hasFractions()
                    && lead.isEmpty()
                    && !new Column.Range(counts.min, counts.max).isUnixTime();
            idVerdict = mayHoldIds ? idEvidence.verdict() : IdEvidence.Verdict.UNKNOWN;
        }
        return idVerdict;
    }

    /** Whether no two cells give different ids. */
    boolean isConstant() {
        return items.isEmpty()
                && (counts.items == 0
                        || (counts.items == counts.cells && counts.emptyBags == 0 && distinct.count() == 1));
    }

    /** Whether the column merely counts the rows of each file. A few rows may count up by chance. */
    boolean countsRows() {
        return countsRows && counts.cells >= 2L * COMMON * countOffsets.size() && !counts.hasFractions();
    }

    long distinctIds() {
        return Math.min(counts.items, distinct.count());
    }

    /** The ids that these columns have between them, with these words, which the pass took for nulls. */
    static long distinctIds(List<ColumnProfile> columns, List<String> literals) {
        DistinctIds union = columns.getFirst().distinct.copy();
        columns.stream().skip(1).forEach(column -> union.addAll(column.distinct));
        literals.forEach(word -> union.add(Hashes.text(word)));
        long items = columns.stream().mapToLong(column -> column.counts.items).sum();
        return Math.min(items + literals.size(), union.count());
    }

    double idsPerCell() {
        return (double) counts.items / (double) Math.max(1, counts.cells);
    }

    private void addValues(ParsedCells cells, RowChunk chunk) {
        for (int row = 0; row < chunk.size(); row++) {
            long token = cells.tokens[row];
            groups[chunk.group(row)].add(token, chunk.level(row));
            if (samplesNumbers && values.isComplete() && token != Tokens.MISSING) {
                values.add(token, chunk.group(row));
            }
        }
    }

    private void addNumbers(ParsedCells cells, RowChunk chunk) {
        boolean mayHoldIds = !counts.hasFractions();
        for (int row = 0; row < chunk.size(); row++) {
            if (!Double.isNaN(cells.numbers[row])) {
                numbers.add(Tokens.ofNumber(cells.numbers[row]), chunk.level(row));
                if (mayHoldIds) {
                    idEvidence.add(cells.numbers[row], chunk.group(row), chunk.level(row));
                }
            }
        }
    }

    private void addIds(ParsedCells cells, RowChunk chunk) {
        for (int i = 0; i < cells.counts.items; i++) {
            distinct.add(cells.ids[i]);
        }
        int singles = 0;
        for (int row = 0, first = 0; row < chunk.size(); first += cells.lengths[row++]) {
            int length = cells.lengths[row];
            if (length == 1) {
                singles++;
                ids.add(cells.ids[first], chunk.level(row));
            } else if (length > 1) {
                lengths.add(length, 1);
                for (int i = 0; i < Math.min(length, SAMPLED_PER_LIST); i++) {
                    ids.add(cells.ids[first + i], chunk.level(row));
                }
            }
        }
        lengths.add(1, singles);
    }

    private boolean keepsCounting(ParsedCells cells, RowChunk chunk, int part) {
        double offset = countOffsets.computeIfAbsent(part, _ -> cells.numbers[0] - (double) chunk.position(0));
        for (int row = 0; row < chunk.size(); row++) {
            double number = cells.numbers[row];
            if (number - (double) chunk.position(row) != offset || Math.abs(number) >= LARGEST_COUNT) {
                return false;
            }
        }
        return true;
    }
}
