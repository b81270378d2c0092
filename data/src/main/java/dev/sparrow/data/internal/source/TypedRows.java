package dev.sparrow.data.internal.source;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.CsvSyntax;
import dev.sparrow.data.internal.csv.Layout;
import dev.sparrow.model.internal.encoding.CellText;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a typed file as CSV without a header. A row's cells may be given in any order. */
final class TypedRows {
    static final byte SEPARATOR = ',';

    private final Path path;
    private final CsvSyntax.Origin origin;
    private final TypedColumns columns;
    private final OutputStream out;
    private final List<@Nullable String> cells = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    private long line = 1;
    private long chars;

    TypedRows(Path path, CsvSyntax.Origin origin, TypedColumns columns, OutputStream out) {
        this.path = path;
        this.origin = origin;
        this.columns = columns;
        this.out = out;
    }

    TypedColumns columns() {
        return columns;
    }

    /** Puts the next row on the line that it has in the user's file, so that a fault in it is reported there. */
    void moveToLine(long wanted) throws IOException {
        for (; origin == CsvSyntax.Origin.TYPED_LINES && line < wanted; line++) {
            out.write('\n');
        }
    }

    void set(int column, String value) {
        count(value);
        put(column, value);
    }

    /** Adds an item to a list that {@link #setList} will be given. */
    void addItem(StringBuilder list, String item) {
        count(item);
        list.append((char) CellText.ITEM_MARK).append(item);
    }

    void setList(int column, StringBuilder list) {
        put(column, list.toString());
    }

    void endRow() throws IOException {
        text.setLength(0);
        for (int column = 0; column < cells.size(); column++) {
            if (column > 0) {
                text.append((char) SEPARATOR);
            }
            append(cells.get(column));
        }
        // A row without any value is still a row.
        byte[] bytes = ((text.toString().isBlank() ? "\"\"" : text) + "\n").getBytes(StandardCharsets.UTF_8);
        if (bytes.length > Layout.MAX_LINE_BYTES) {
            throw tooLong();
        }
        out.write(bytes);
        cells.clear();
        chars = 0;
        line++;
    }

    /** The file and the row being written. */
    String place() {
        return path + (origin == CsvSyntax.Origin.TYPED_LINES ? ", line " : ", row ") + line;
    }

    private void put(int column, String value) {
        while (cells.size() <= column) {
            cells.add(null);
        }
        if (cells.set(column, value) != null) {
            throw new BadInputException(place() + ": two columns are named " + Wording.quote(columns.name(column))
                    + ". Give each a name of its own.");
        }
    }

    private void append(@Nullable String value) {
        if (value == null) {
            return;
        }
        if (value.indexOf(SEPARATOR) >= 0 || value.indexOf('"') >= 0 || value.indexOf('\n') >= 0) {
            text.append('"').append(value.replace("\"", "\"\"")).append('"');
        } else {
            text.append(value);
        }
    }

    private void count(String value) {
        chars += value.length() + 1;
        if (chars > Layout.MAX_LINE_BYTES) {
            throw tooLong();
        }
    }

    private BadInputException tooLong() {
        return new BadInputException(
                place() + ": as text, the row is longer than " + Wording.bytes(Layout.MAX_LINE_BYTES)
                        + ", which is the limit. Shorten its lists, or leave out its long columns.");
    }
}
