package dev.sparrow.data.internal.infer;

import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.DateSpelling;
import dev.sparrow.model.internal.encoding.Marks;
import dev.sparrow.model.internal.encoding.Spelling;
import dev.sparrow.model.internal.encoding.TimeText;
import dev.sparrow.model.internal.schema.LeadClock;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One column of a {@link RowChunk}, parsed. One thread fills it, outside the lock of the column's profile, and reuses it. */
final class ParsedCells {
    /** A longer run of digits is a code: a double could not hold it. */
    private static final int LONGEST_MAGNITUDE = 15;

    private static final int SHORTEST_DATE = 6;
    private static final long LEAST_CODE = 1_000_000_000_000_000L;

    /** Money, percentages, and the negatives of accountants. */
    private static final Pattern DRESSED_NUMBER = Pattern.compile(
            "[-\\u2212]?\\p{Sc}\\h?-?\\d[\\d.,]*+|[-\\u2212]?\\d[\\d.,]*+\\h?[%\\p{Sc}]|\\(\\d[\\d.,]*+\\)|\\d[\\d.,]*+-|\\u2212\\d[\\d.,]*+|(?i)[-+]?inf(inity)?");

    /** For each row: its number or NaN, its token, and how many of {@link #ids} are its own. */
    final double[] numbers = new double[Dataset.BLOCK_ROWS];

    final long[] tokens = new long[Dataset.BLOCK_ROWS];
    final int[] lengths = new int[Dataset.BLOCK_ROWS];
    long[] ids = new long[Dataset.BLOCK_ROWS];
    CellCounts counts = new CellCounts();
    final ParsedLists lists = new ParsedLists(this);

    private final Matcher dressedNumber = DRESSED_NUMBER.matcher("");
    private int idCount;
    private final Cells scratch = new Cells();
    private @Nullable ListEvidence evidence;

    /** The separator that is set, or else empty. */
    private String separator = "";

    private boolean mayBeLists;

    /** Whether a cell with none of the {@link Marks} may still have the separator. */
    private boolean hasUnusualSeparator;

    private byte level;
    private boolean readsNumbers;
    private boolean readsIds;
    private boolean infersKind;
    private boolean mayBeDates;

    void read(Cells cells, RowChunk chunk, ColumnProfile profile, Spelling spelling) {
        counts = profile.newCounts();
        counts.cells = chunk.size();
        idCount = 0;
        evidence = null;
        lists.sampled.clear();
        separator = profile.separator();
        mayBeLists = profile.mayHoldLists();
        hasUnusualSeparator = !separator.isEmpty() && Marks.ofSeparator(separator) == 0;
        readsNumbers = profile.readsNumbers();
        readsIds = profile.readsIds();
        infersKind = profile.given().isEmpty();
        mayBeDates = infersKind;
        switch (profile.reading()) {
            case Reading.Values _ -> readValues(cells, chunk, spelling);
            case Reading.Lists reading -> lists.readLists(reading, cells, chunk, profile);
            case Reading.Vectors _ -> lists.readVectors(cells, chunk, profile);
        }
        counts.items = idCount;
    }

    /** Empty if no cell of the chunk had any. */
    Optional<ListEvidence> foundEvidence() {
        return Optional.ofNullable(evidence);
    }

    ListEvidence evidence() {
        if (evidence == null) {
            evidence = new ListEvidence(separator);
        }
        return evidence;
    }

    int idCount() {
        return idCount;
    }

    /** Ends a list whose ids start here. {@code weights} is a hash of what else tells it from another list, or 0. */
    void endList(int row, int first, long weights, boolean isBlank) {
        endIds(row, first);
        if (weights != 0) {
            tokens[row] = Tokens.ofId(Hashes.at(tokens[row], weights));
        }
        counts.blanks += isBlank ? 1 : 0;
        counts.words += idCount > first ? 1 : 0;
        counts.hasPlainWords = true;
        counts.hexLength = CellCounts.NOT_HEX;
    }

    private void readValues(Cells cells, RowChunk chunk, Spelling spelling) {
        for (int row = 0; (row = readCounts(cells, chunk, row)) < chunk.size(); row++) {
            int cell = chunk.cell(row);
            level = chunk.level(row);
            if (cells.isText(cell)) {
                readSpelt(row, cells, cell, spelling);
            } else {
                readTyped(row, cells, cell);
            }
        }
    }

    /** Most cells of most logs are plain counts. Reads those from this row on, and returns the first row that has something else. */
    private int readCounts(Cells cells, RowChunk chunk, int first) {
        byte[] text = cells.text();
        int row = first;
        for (int end = readsNumbers || (readsIds && !hasUnusualSeparator) ? chunk.size() : 0; row < end; row++) {
            int cell = chunk.cell(row);
            long count = cells.isText(cell) ? CellText.plainCount(text, cells.from(cell), cells.to(cell)) : -1;
            if (count < 0) {
                break;
            }
            if (readsIds) {
                addId(CellText.idOfCount(count, text, cells.from(cell), cells.to(cell)));
            }
            if (readsNumbers) {
                addNumber(row, (double) count);
                addHex(text, cells.from(cell), cells.to(cell));
            } else {
                endIds(row, idCount - 1);
                counts.words++;
            }
        }
        return row;
    }

    /** Replaces each time by its distance from the lead's in the same row. The ids stay those of the cells. */
    void measureFrom(LeadClock lead, ParsedCells leadCells) {
        counts.numbers = 0;
        counts.min = Double.POSITIVE_INFINITY;
        counts.max = Double.NEGATIVE_INFINITY;
        for (int row = 0; row < counts.cells; row++) {
            double seconds = lead.secondsBefore(leadCells.numbers[row], numbers[row]);
            if (Double.isNaN(seconds)) {
                numbers[row] = seconds;
                tokens[row] = Tokens.MISSING;
            } else {
                addNumber(row, seconds);
            }
        }
    }

    private void addNumber(int row, double number) {
        numbers[row] = number;
        tokens[row] = Tokens.ofNumber(number);
        lengths[row] = readsIds ? 1 : 0;
        counts.numbers++;
        if (number < counts.min || number > counts.max) {
            counts.min = Math.min(counts.min, number);
            counts.max = Math.max(counts.max, number);
        }
    }

    private void readSpelt(int row, Cells cells, int cell, Spelling spelling) {
        if (cells.isEmpty(cell)) {
            counts.blanks++;
            counts.emptyBags++;
            numbers[row] = Double.NaN;
            tokens[row] = Tokens.MISSING;
            lengths[row] = 0;
        } else if (cells.isPlain(cell, spelling)) {
            read(row, cells.text(), cells.from(cell), cells.to(cell));
        } else {
            byte[] plain = spelling.guess(cells.string(cell)).getBytes(StandardCharsets.UTF_8);
            int marks = mayBeLists ? Marks.in(cells.text(), cells.from(cell), cells.to(cell)) & ~Marks.POINT : 0;
            // What reads as a number may still be a list, such as 108,119.
            if (marks != 0 && !Double.isNaN(CellText.number(plain, 0, plain.length))) {
                evidence()
                        .addText(
                                cells.text(),
                                cells.from(cell),
                                cells.to(cell),
                                Marks.in(cells.text(), cells.from(cell), cells.to(cell)),
                                level,
                                scratch);
            } else if (marks != 0 && TimeText.minutes(plain, 0, plain.length) != TimeText.NONE) {
                evidence().addOther(marks);
            }
            read(row, plain, 0, plain.length);
        }
    }

    /** Each case counts what the cell's text would. */
    private void readTyped(int row, Cells cells, int cell) {
        if (cells.kind(cell) == Cells.WHOLE) {
            readWhole(row, cells, cell);
        } else if (cells.kind(cell) == Cells.FRACTION && readsNumbers) {
            addFraction(row, cells.number(cell));
        } else if (cells.kind(cell) == Cells.LIST) {
            int first = idCount;
            scratch.view(cells.items(), cells.from(cell), cells.to(cell));
            if (mayBeLists ? evidence().addTyped(scratch) : readsIds) {
                addItems(scratch);
            }
            endIds(row, first);
            counts.words++;
            counts.hasPlainWords = true;
            counts.hexLength = CellCounts.NOT_HEX;
        } else if (cells.kind(cell) == Cells.TIME && (infersKind || !readsIds)) {
            int first = idCount;
            long minutes = cells.timeScale().minutes(cells.value(cell));
            addId(Hashes.at(cells.value(cell), 0));
            endIds(row, first);
            counts.times++;
            counts.hasClock |= minutes % TimeText.MINUTES_PER_DAY != 0;
            counts.hexLength = CellCounts.NOT_HEX;
        } else {
            byte[] text = cells.utf8(cell);
            read(row, text, 0, text.length);
        }
    }

    private void readWhole(int row, Cells cells, int cell) {
        long value = cells.value(cell);
        long id = cells.id(cell);
        if (!readsNumbers) {
            addId(id);
            endIds(row, idCount - 1);
            counts.words++;
            return;
        }
        addNumber(row, (double) value);
        if (readsIds) {
            addId(id);
        }
        // A minus sign counts as a digit.
        if (infersKind && (value >= LEAST_CODE || value <= -LEAST_CODE / 10)) {
            counts.hasCodes = true;
            tokens[row] = Tokens.ofId(id);
        }
        if (counts.hexLength != CellCounts.NOT_HEX) {
            int digits = Long.toString(value).length();
            counts.hexLength =
                    value >= 0 && (counts.hexLength == 0 || counts.hexLength == digits) ? digits : CellCounts.NOT_HEX;
        }
    }

    /** Its id is that of its value, however it was written. */
    private void addFraction(int row, double number) {
        addNumber(row, number);
        if (readsIds) {
            addId(Hashes.at(tokens[row], 0));
        }
        counts.fractions++;
        counts.hexLength = CellCounts.NOT_HEX;
    }

    private void read(int row, byte[] text, int from, int to) {
        // Adding zero turns -0.0 into 0.0.
        double number = readsNumbers ? CellText.number(text, from, to) + 0.0 : Double.NaN;
        if (Double.isNaN(number)) {
            readText(row, text, from, to);
            return;
        }
        if (number != Math.rint(number)) {
            addFraction(row, number);
            return;
        }
        addNumber(row, number);
        if (readsIds) {
            addId(CellText.id(text, from, to));
        }
        if (infersKind && isCode(text, from, to)) {
            counts.hasCodes = true;
            tokens[row] = Tokens.ofId(ids[idCount - 1]);
        }
        addHex(text, from, to);
    }

    private void readText(int row, byte[] text, int from, int to) {
        int first = idCount;
        if (readsIds) {
            addItems(text, from, to);
        }
        endIds(row, first);
        if (CellText.isMissingNumber(text, from, to)) {
            tokens[row] = Tokens.MISSING;
            return;
        }
        if (!readsIds) {
            tokens[row] = Tokens.ofId(Hashes.text(text, from, to));
        }
        addWord(text, from, to);
        addHex(text, from, to);
    }

    /** Ends a cell that is no number, whose ids start here. */
    private void endIds(int row, int first) {
        numbers[row] = Double.NaN;
        lengths[row] = idCount - first;
        counts.emptyBags += idCount == first ? 1 : 0;
        tokens[row] = idCount == first ? Tokens.MISSING : Tokens.ofId(hashOfIds(first));
    }

    private long hashOfIds(int first) {
        long hash = ids[first];
        for (int i = first + 1; i < idCount; i++) {
            hash = Hashes.at(hash, ids[i]);
        }
        return hash;
    }

    private void addWord(byte[] text, int from, int to) {
        long minutes = infersKind ? minutes(text, from, to) : TimeText.NONE;
        if (minutes != TimeText.NONE) {
            counts.times++;
            counts.hasClock |= minutes % TimeText.MINUTES_PER_DAY != 0;
            return;
        }
        counts.words++;
        if (!counts.hasPlainWords) {
            counts.hasPlainWords = !CellText.isLocalNumber(CellText.string(text, from, to))
                    && !dressedNumber.reset(CellText.string(text, from, to)).matches();
        }
    }

    /** A file's spelling comes from a sample, which may have met none of the dates. The first word of a chunk ends the slow search. */
    private long minutes(byte[] text, int from, int to) {
        long minutes = TimeText.minutes(text, from, to);
        if (minutes == TimeText.NONE && mayBeDates) {
            if (hasPartsOfADate(text, from, to)) {
                byte[] plain = DateSpelling.EITHER_ORDER
                        .guess(CellText.string(text, from, to))
                        .getBytes(StandardCharsets.UTF_8);
                minutes = TimeText.minutes(plain, 0, plain.length);
            }
            mayBeDates = minutes != TimeText.NONE;
        }
        return minutes;
    }

    private void addHex(byte[] text, int from, int to) {
        if (counts.hexLength == CellCounts.NOT_HEX) {
            return;
        }
        boolean hex = counts.hexLength == 0 || counts.hexLength == to - from;
        for (int i = from; hex && i < to; i++) {
            hex = HexFormat.isHexDigit(text[i]);
        }
        counts.hexLength = hex ? to - from : CellCounts.NOT_HEX;
    }

    /** Until the column's form is known, only bars or a separator that is set split a cell. */
    private void addItems(byte[] text, int from, int to) {
        int marks = mayBeLists ? Marks.in(text, from, to) : 0;
        if ((marks & ~Marks.POINT) == 0 && !hasUnusualSeparator) {
            addItem(text, from, to);
        } else if (infersKind && TimeText.minutes(text, from, to) != TimeText.NONE) {
            evidence().addOther(marks);
            addItem(text, from, to);
        } else if (evidence().addText(text, from, to, marks, level, scratch)) {
            addItems(scratch);
        } else {
            addItem(text, from, to);
        }
    }

    private void addItems(Cells items) {
        for (int item = 0; item < items.size(); item++) {
            addItem(items, item);
        }
    }

    void addItem(Cells items, int item) {
        if (items.isText(item)) {
            addItem(items.text(), items.from(item), items.to(item));
        } else {
            addId(items.id(item));
        }
    }

    private void addItem(byte[] text, int from, int to) {
        int nullWord = CellText.nullWordBit(text, from, to);
        counts.nullWords |= nullWord;
        if (from < to && nullWord == 0) {
            addId(CellText.id(text, from, to));
        }
    }

    void addId(long id) {
        if (idCount == ids.length) {
            ids = Arrays.copyOf(ids, 2 * idCount);
        }
        ids[idCount++] = id;
    }

    private static boolean isCode(byte[] text, int from, int to) {
        if (to - from == 1 || (text[from] != '0' && to - from <= LONGEST_MAGNITUDE)) {
            return false;
        }
        int digits = CellText.idEnd(text, from, to) - from;
        boolean padded = digits > 1 && text[from] == '0' && text[from + 1] != '.';
        return padded || (digits > LONGEST_MAGNITUDE && !hasExponent(text, from, to));
    }

    private static boolean hasExponent(byte[] text, int from, int to) {
        for (int i = from; i < to; i++) {
            if (text[i] == 'e' || text[i] == 'E') {
                return true;
            }
        }
        return false;
    }

    private static boolean hasPartsOfADate(byte[] text, int from, int to) {
        int marks = 0;
        for (int i = from; i < to; i++) {
            marks += text[i] == '/' || text[i] == '.' || text[i] == '-' || text[i] == ' ' ? 1 : 0;
        }
        return marks >= 2 && to - from >= SHORTEST_DATE;
    }
}
