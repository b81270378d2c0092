package dev.sparrow.data.internal.csv;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntConsumer;

/** A CSV file with a header, indexed in blocks of data rows. Any number of threads may read blocks. */
public final class CsvFile implements AutoCloseable {
    public static final int BLOCK_ROWS = 256;

    private final Path path;
    private final FileChannel channel;
    private final BlockIndex index;
    private final CsvSyntax syntax;
    private final long headerEntry;
    private final long rows;
    private final long checksum;
    private final List<String> columns;

    private CsvFile(Path path, FileChannel channel, BlockIndex index) throws IOException {
        this.path = path;
        this.channel = channel;
        this.index = index;
        var scanner = new RecordScanner(path, channel);
        syntax = scanner.syntax();
        if (!scanner.next()) {
            throw new BadInputException(path + " is empty. It needs a header line, and a line for each example.");
        }
        headerEntry = index.add(scanner.offset(), scanner.line());
        long count = 0;
        long firstBlankLine = 0;
        for (long line = scanner.nextLine(); scanner.next(); line = scanner.nextLine()) {
            firstBlankLine = firstBlankLine == 0 && scanner.line() > line ? line : firstBlankLine;
            if (count++ % BLOCK_ROWS == 0) {
                index.add(scanner.offset(), scanner.line());
            }
        }
        rows = count;
        checksum = scanner.checksum();
        index.add(scanner.offset(), scanner.line());
        index.flush();
        columns = readHeader();
        if (columns.size() == 1 && firstBlankLine > 0) {
            throw new BadInputException(path + ", line " + firstBlankLine
                    + ": in a file of one column, a blank line could be a missing value."
                    + " Remove the line, or write \"\" there.");
        }
    }

    /** Reads through the file once, and adds its blocks to the index. */
    public static CsvFile open(Path path, BlockIndex index) {
        try {
            FileChannel channel = Seekable.open(path);
            try {
                return new CsvFile(path, channel, index);
            } catch (IOException | RuntimeException e) {
                channel.close();
                throw e;
            }
        } catch (IOException e) {
            throw Wording.cannot("read", path, e);
        }
    }

    public Path path() {
        return path;
    }

    /** The header's names. One that is empty stays so. */
    public List<String> columns() {
        return columns;
    }

    public long rows() {
        return rows;
    }

    /** The CRC-32C of its bytes, after any decompression. */
    public long checksum() {
        return checksum;
    }

    public long blocks() {
        return Math.ceilDiv(rows, BLOCK_ROWS);
    }

    /** Calls back for each row of the block, with its number in the block, once {@code cursor} stands on it. */
    public void read(long block, CsvRows cursor, IntConsumer onRow) {
        load(headerEntry + 1 + block, OptionalInt.of(columns.size()), cursor);
        int expected = (int) Math.min(BLOCK_ROWS, rows - block * BLOCK_ROWS);
        int row = 0;
        while (row < expected && cursor.next()) {
            onRow.accept(row++);
        }
        if (row < expected || cursor.next()) {
            throw new BadInputException(path + " changed while it was being read.");
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void load(long entry, OptionalInt cells, CsvRows cursor) {
        try {
            BlockIndex.Span span = index.span(entry);
            FileIo.readFully(channel, span.offset(), cursor.reset(path, syntax, cells, span.firstLine(), span.bytes()));
            cursor.requireUtf8();
        } catch (IOException e) {
            throw Wording.cannot("read", path, e);
        }
    }

    private List<String> readHeader() {
        var header = new CsvRows();
        load(headerEntry, OptionalInt.empty(), header);
        header.next();
        List<String> names = header.strings();
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (rows == 0 && name.contains("\r")) {
                throw new BadInputException(path + " ends its lines with CR alone. Save it with LF or CRLF.");
            }
            if (!name.isEmpty() && !seen.add(name)) {
                throw new BadInputException(header.place() + ": two columns are named " + Wording.quote(name)
                        + ". The first line has to be a header, with a name of its own for each column.");
            }
        }
        return names;
    }
}
