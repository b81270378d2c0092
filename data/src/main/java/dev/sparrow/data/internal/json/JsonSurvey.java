package dev.sparrow.data.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.source.BlockIndex;
import dev.sparrow.data.internal.source.Content;
import dev.sparrow.data.internal.source.Header;
import dev.sparrow.data.internal.source.Indexing;
import dev.sparrow.data.internal.source.Limits;
import java.io.BufferedInputStream;
import java.io.IOException;

/** The first pass through a JSON file. It finds the columns, the blocks and every fault of the syntax. */
final class JsonSurvey {
    private final Content content;
    private final int from;
    private final Indexing indexing;
    private final JsonColumns columns;
    private boolean isArray;
    private boolean isIndented;
    private long rows;
    private long rowStart;
    private long rowLine;

    /** The text starts at {@code from}. If it {@code forgives}, a few odd rows do not decide a column. */
    JsonSurvey(Content content, int from, Indexing indexing, boolean forgives) {
        this.content = content;
        this.from = from;
        this.indexing = indexing;
        columns = new JsonColumns(content.path(), forgives);
    }

    JsonSource.Shape ofObjects(long checksum) throws IOException {
        try (JsonParser parser = JsonRows.FACTORY.createParser(content.from(from))) {
            try {
                return ofObjects(parser, checksum);
            } catch (JsonProcessingException e) {
                throw JsonRows.refusal(content.path(), parser.currentLocation().getLineNr(), e);
            }
        }
    }

    /** Whether what {@link #ofObjects} has read is laid out otherwise than with one object on each line. */
    boolean spansLines() {
        return isIndented || (isArray && rows > 0);
    }

    /** Whether a column would be another if it did not have to suit every row. */
    boolean hasOddRows() {
        return columns.hasOddRows();
    }

    /** Takes each line that is not blank for a row, sound or not. */
    JsonSource.Shape ofLines(long checksum) throws IOException {
        BlockIndex.Writer index = indexing.writer(content);
        // One byte past the limit shows that a line is too long.
        byte[] line = new byte[Limits.ROW_BYTES + 1];
        try (var input = new BufferedInputStream(content.from(from))) {
            for (long end = from; end < content.size(); ) {
                rowStart = end;
                rowLine++;
                int length = 0;
                boolean isBlank = true;
                for (int next; end++ < content.size() && (next = input.read()) != '\n'; ) {
                    isBlank &= Character.isWhitespace((byte) next);
                    if (length < line.length) {
                        line[length++] = (byte) next;
                    }
                }
                if (!isBlank) {
                    if (index.startsBlock(rows++)) {
                        index.add(rowStart, rowLine);
                    }
                    noteIfSound(new JsonRecord(line, 0, length));
                }
            }
        }
        return shape(index, JsonSource.Layout.LINES, checksum);
    }

    private void noteIfSound(JsonRecord record) throws IOException {
        if (record.fault().isEmpty()) {
            try (JsonParser parser = record.parser()) {
                parser.nextToken();
                columns.addRow(parser, this::place);
            }
        }
    }

    private JsonSource.Shape shape(BlockIndex.Writer index, JsonSource.Layout layout, long checksum)
            throws IOException {
        index.add(content.size(), rowLine);
        Header header = columns.header(rows, indexing.options(), indexing.note());
        return new JsonSource.Shape(
                header, layout, columns.singles(), columns.withNumbers(), index.finish(), rows, checksum);
    }

    private JsonSource.Shape ofObjects(JsonParser parser, long checksum) throws IOException {
        BlockIndex.Writer index = indexing.writer(content);
        isArray = parser.nextToken() == JsonToken.START_ARRAY;
        JsonToken token = isArray ? parser.nextToken() : parser.currentToken();
        for (; token != null && token != JsonToken.END_ARRAY; token = parser.nextToken(), rows++) {
            rowStart = parser.currentTokenLocation().getByteOffset();
            rowLine = parser.currentTokenLocation().getLineNr();
            if (token != JsonToken.START_OBJECT) {
                throw new BadInputException(place() + ": " + Wording.quote(parser.getText())
                        + " does not start a JSON object. Write each row like {\"user\": 7, \"price\": 1.5}.");
            }
            if (index.startsBlock(rows)) {
                index.add(from + rowStart, rowLine);
            }
            columns.addRow(parser, this::place);
            requireWithinLimit(parser);
            isIndented |= rows == 0 && parser.currentTokenLocation().getLineNr() > rowLine;
        }
        if (token != null && parser.nextToken() != null) {
            throw new BadInputException(
                    content.path() + ", line " + parser.currentTokenLocation().getLineNr()
                            + ": the file goes on after its array. Write one array, or one object on each line.");
        }
        return shape(index, isArray ? JsonSource.Layout.ARRAY : JsonSource.Layout.OBJECTS, checksum);
    }

    private void requireWithinLimit(JsonParser parser) {
        if (parser.currentLocation().getByteOffset() - rowStart > Limits.ROW_BYTES) {
            throw Limits.rowTooLong(place());
        }
    }

    private String place() {
        return content.path() + (isArray ? ", row " + (rows + 1) : ", line " + rowLine);
    }
}
