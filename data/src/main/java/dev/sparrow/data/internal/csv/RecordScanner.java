package dev.sparrow.data.internal.csv;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Walks once through a file, from record to record, without looking at cells. Blank lines are passed over. */
final class RecordScanner {
    static final int MAX_RECORD_BYTES = 1 << 20;

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

    private final Path file;
    private final FileChannel channel;
    private final long size;
    private final byte[] text = new byte[2 * MAX_RECORD_BYTES + Bytes.PADDING];
    private final CsvSyntax syntax;
    private final CRC32C checksum = new CRC32C();
    private long textOffset;
    private int limit;
    private int start;
    private int end;
    private long line;
    private long nextLine = 1;

    RecordScanner(Path file, FileChannel channel) throws IOException {
        this.file = file;
        this.channel = channel;
        size = channel.size();
        refill();
        for (int i = 0; i < Math.min(limit, 256); i++) {
            if (text[i] == 0) {
                throw new BadInputException(
                        file + " is not UTF-8 text. It may be UTF-16, or a binary format. Save it as CSV in UTF-8.");
            }
        }
        end = Arrays.equals(text, 0, BYTE_ORDER_MARK.length, BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length)
                ? BYTE_ORDER_MARK.length
                : 0;
        syntax = CsvSyntax.detect(text, end, limit);
    }

    CsvSyntax syntax() {
        return syntax;
    }

    /** Of all bytes read so far. */
    long checksum() {
        return checksum.getValue();
    }

    /** Where the current record starts; after the last one, where the file ends. */
    long offset() {
        return textOffset + start;
    }

    long line() {
        return line;
    }

    /** The line after the current record. */
    long nextLine() {
        return nextLine;
    }

    boolean next() throws IOException {
        do {
            start = end;
            if (limit - start <= MAX_RECORD_BYTES && textOffset + limit < size) {
                refill();
            }
            line = nextLine;
            if (start == limit) {
                return false;
            }
            end = endOfRecord(Math.min(limit, start + MAX_RECORD_BYTES));
        } while (syntax.isBlank(text, start, end));
        return true;
    }

    private int endOfRecord(int to) {
        int at = start;
        while ((at = Bytes.findOrLineEnd(CsvSyntax.QUOTE, text, at, to)) < to) {
            if (text[at] == '\n') {
                nextLine++;
                return at + 1;
            }
            at = syntax.opensCell(text, start, at) ? afterQuoted(at + 1, to) : at + 1;
        }
        if (to < limit) {
            throw new BadInputException(file + ", line " + line + ": the line is longer than "
                    + Wording.bytes(MAX_RECORD_BYTES) + ". Lines have to end with LF or CRLF.");
        }
        return to;
    }

    private int afterQuoted(int from, int to) {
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
        textOffset += start;
        int kept = limit - start;
        System.arraycopy(text, start, text, 0, kept);
        limit = (int) Math.min(size - textOffset, 2 * MAX_RECORD_BYTES);
        FileIo.readFully(channel, textOffset + kept, ByteBuffer.wrap(text, kept, limit - kept));
        checksum.update(text, kept, limit - kept);
        start = 0;
    }
}
