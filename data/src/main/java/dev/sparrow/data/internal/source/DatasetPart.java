package dev.sparrow.data.internal.source;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.Cells;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.zip.CRC32C;

/** A file, and its place in a log. Thread-safe. */
public final class DatasetPart {
    private final InputFile file;
    private final Header header;
    private final Map<Integer, String> constants = new HashMap<>();
    private final int index;
    private final long position;
    private final long firstRow;
    private final ColumnCache cache;

    /** {@code position} is its first row's block times {@link Source#BLOCK_ROWS}, plus its place in that. */
    public DatasetPart(InputFile file, int index, long position, long firstRow, ColumnCache cache) {
        this.file = file;
        this.index = index;
        this.position = position;
        this.firstRow = firstRow;
        this.cache = cache;
        header = file.source().header().withText(file.partitions().keySet());
        file.partitions().forEach((name, value) -> constants.put(header.find(name), value));
    }

    public InputFile file() {
        return file;
    }

    public Path path() {
        return file.content().path();
    }

    public Header header() {
        return header;
    }

    /** That of its content, and of what its folders' names add. */
    public long checksum() {
        String names = file.partitions().isEmpty() ? "" : file.partitions().toString();
        var checksum = new CRC32C();
        checksum.update(names.getBytes(StandardCharsets.UTF_8));
        return file.source().checksum() ^ checksum.getValue();
    }

    public int index() {
        return index;
    }

    public long position() {
        return position;
    }

    public long firstRow() {
        return firstRow;
    }

    public long rows() {
        return file.source().rows();
    }

    public long firstBlock() {
        return position / Source.BLOCK_ROWS;
    }

    /** How many blocks it has rows in. */
    public long blocks() {
        return rows() == 0 ? 0 : Math.ceilDiv(position + rows(), Source.BLOCK_ROWS) - firstBlock();
    }

    /** The places of these columns. Refuses a file that lacks one; in a sparse file, its place is -1. */
    public int[] locate(List<String> names) {
        int[] places = header.find(names);
        for (int at = 0; at < places.length; at++) {
            if (places[at] < 0 && !header.isSparse()) {
                throw noSuchColumn(names.get(at), "");
            }
        }
        return places;
    }

    /** Refuses a sparse file whose features are all unknown, since every row would get the same score. */
    public void requireAny(List<String> features) {
        if (header.isSparse()
                && header.types().contains(Header.Type.OTHER_VALUES)
                && Arrays.stream(header.find(features)).allMatch(place -> place < 0)) {
            throw new BadInputException(path() + " has none of the model's columns, which are " + Wording.some(features)
                    + ". Its columns are " + Wording.some(header.columns()) + ".");
        }
    }

    /** A sparse file may well lack a list, but a column of another kind suggests that the model is for other files. */
    public Optional<String> noteOnLacking(List<String> singles) {
        List<String> lacking = header.isSparse()
                ? singles.stream().filter(name -> header.find(name) < 0).toList()
                : List.of();
        return lacking.isEmpty()
                ? Optional.empty()
                : Optional.of(path() + " lacks " + Wording.some(lacking)
                        + ", which the model takes as missing in every row.");
    }

    /** {@code purpose} continues the sentence, as in " for the label". */
    public BadInputException noSuchColumn(String column, String purpose) {
        return new BadInputException(path() + " has no column " + Wording.quote(column) + purpose + "."
                + (looksLikeATableInOneRow(column)
                        ? " It has only one row, which seems to hold a whole table. Write a row for each example, as pandas does with to_json(orient=\"records\", lines=True)."
                        : Wording.didYouMean(column, header.columns()) + " Its columns are "
                                + Wording.some(header.columns()) + "."));
    }

    /** One JSON object with a list of rows inside, or with an object for each column, as pandas writes by default. */
    private boolean looksLikeATableInOneRow(String column) {
        return rows() == 1
                && header.separator().isEmpty()
                && (header.columns().stream().allMatch(String::isEmpty)
                        || header.columns().contains(column + ".0"));
    }

    /**
     * Reads its rows of a block.
     *
     * @param places what {@link #locate} gives for the names
     * @param upcoming the pieces of up to so many blocks that will be read next, which a columnar file decodes together
     */
    public void read(
            long block, List<String> names, int[] places, IntFunction<List<BlockPiece>> upcoming, CellBlock target) {
        var piece = new BlockPiece(this, block);
        target.start(piece, places.length);
        int[] stored = constants.isEmpty()
                ? places
                : Arrays.stream(places).map(this::stored).toArray();
        switch (file.source()) {
            case Source.ByRow rows -> rows.read(piece.rowInFile(), piece.rows(), stored, target);
            case Source.ByColumn _ -> cache.read(piece, names, stored, upcoming, target);
        }
        for (int at = 0; at < stored.length; at++) {
            if (stored[at] < 0) {
                target.column(at).clear();
                for (int row = 0; row < piece.rows(); row++) {
                    target.column(at).addText(Cells.TEXT, constants.getOrDefault(places[at], ""));
                }
            }
        }
    }

    /** Empty unless the file keeps this column by itself. */
    Optional<ColumnReader> openColumn(String name) {
        int place = stored(header.find(name));
        return place >= 0 && file.source() instanceof Source.ByColumn columns
                ? Optional.of(columns.open(place))
                : Optional.empty();
    }

    private int stored(int place) {
        return constants.containsKey(place) ? -1 : place;
    }
}
