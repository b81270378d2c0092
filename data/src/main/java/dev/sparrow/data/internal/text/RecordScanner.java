package dev.sparrow.data.internal.text;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.source.Content;
import dev.sparrow.data.internal.source.Limits;
import dev.sparrow.data.internal.source.Original;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** Walks once through a file, from record to record, without looking at cells. Blank lines are passed over. */
final class RecordScanner {
    private static final int MAX_RECORD_BYTES = Limits.ROW_BYTES;

    private final Path file;
    private final Content content;
    private final long size;
    private final byte[] text;
    private final CsvSyntax syntax;
    private final CRC32C checksum = new CRC32C();
    private final CRC32C blockChecksum = new CRC32C();
    private int blockChecked;
    private long textOffset;
    private int limit;
    private int start;
    private int end;
    private long line;
    private long nextLine;
    private boolean allAscii;
    private long validWideRecords;
    private long invalidRecords;

    /** Starts at the first row of data, which has to lie within the first read. */
    RecordScanner(Content content, Layout layout) throws IOException {
        this.content = content;
        file = content.path();
        size = content.size();
        text = new byte[(int) Math.min(size, 2 * MAX_RECORD_BYTES) + Bytes.PADDING];
        syntax = layout.syntax();
        refill();
        if (layout.offset() > limit) {
            throw Original.changed(file);
        }
        end = Math.toIntExact(layout.offset());
        nextLine = layout.line();
        checkEncoding();
    }

    static BadInputException tooLong(String place) {
        return new BadInputException(place + ": the line is longer than " + Wording.bytes(MAX_RECORD_BYTES)
                + ", which is the limit. Shorten it, or check the file's line ends and quotes.");
    }

    /** How many records were valid UTF-8 beyond ASCII. */
    long validWideRecords() {
        return validWideRecords;
    }

    long invalidRecords() {
        return invalidRecords;
    }

    /** Of all bytes read so far. */
    long checksum() {
        return checksum.getValue();
    }

    /** Of the bytes from where this was last called up to {@link #offset}. */
    int takeBlockChecksum() {
        blockChecksum.update(text, blockChecked, start - blockChecked);
        blockChecked = start;
        int value = (int) blockChecksum.getValue();
        blockChecksum.reset();
        return value;
    }

    /** Where the current record starts; after the last one, where the file ends. */
    long offset() {
        return textOffset + start;
    }

    /** The current record lies in it from {@link #start} up to {@link #end}. */
    byte[] text() {
        return text;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    long line() {
        return line;
    }

    /** The line after the current record. */
    long nextLine() {
        return nextLine;
    }

    boolean next() throws IOException {
        while (true) {
            start = end;
            if (limit - start <= MAX_RECORD_BYTES && textOffset + limit < size) {
                refill();
            }
            line = nextLine;
            if (start == limit) {
                return false;
            }
            int to = Math.min(limit, start + MAX_RECORD_BYTES);
            int blankEnd = syntax.endOfBlank(text, start, to);
            end = endOfRecord(blankEnd < 0 ? start : blankEnd, to);
            if (blankEnd < 0) {
                break;
            }
        }
        checkEncoding();
        return true;
    }

    private void checkEncoding() {
        if (allAscii || Bytes.isAscii(text, start, end)) {
            return;
        }
        if (Bytes.isUtf8(text, start, end)) {
            validWideRecords++;
        } else {
            invalidRecords++;
        }
    }

    private int endOfRecord(int from, int to) {
        int at = from;
        while ((at = Bytes.findOrLineEnd(CsvSyntax.QUOTE, text, at, to)) < to) {
            if (text[at] == '\n') {
                nextLine++;
                return at + 1;
            }
            at = syntax.opensCell(text, start, at) ? afterQuoted(at + 1, to) : at + 1;
        }
        if (to < limit) {
            throw tooLong(file + ", line " + line);
        }
        return to;
    }

    private int afterQuoted(int from, int to) {
        int stray = syntax.endOfStray(text, from, to);
        if (stray >= 0) {
            return stray;
        }
        long opened = nextLine;
        for (int at = from; (at = Bytes.findOrLineEnd(CsvSyntax.QUOTE, text, at, to)) < to; at++) {
            if (text[at] == '\n') {
                nextLine++;
            } else if (at + 1 < to && text[at + 1] == CsvSyntax.QUOTE) {
                at++;
            } else {
                return at + 1;
            }
        }
        throw new BadInputException(file + ", line " + opened + ": a quote is opened and not closed"
                + (to < limit ? " within " + Wording.bytes(MAX_RECORD_BYTES) : "")
                + ". Inside quotes, a quote is written twice.");
    }

    private void refill() throws IOException {
        blockChecksum.update(text, blockChecked, start - blockChecked);
        blockChecked = 0;
        textOffset += start;
        int kept = limit - start;
        System.arraycopy(text, start, text, 0, kept);
        limit = (int) Math.min(size - textOffset, 2 * MAX_RECORD_BYTES);
        content.read(textOffset + kept, ByteBuffer.wrap(text, kept, limit - kept));
        checksum.update(text, kept, limit - kept);
        allAscii = Bytes.isSurelyAscii(text, 0, limit);
        start = 0;
    }
}
