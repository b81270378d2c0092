package dev.sparrow.data.internal.csv;

import dev.sparrow.config.BadInputException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * What one pass through a file found.
 *
 * @param firstEntry that of its first block in the index
 * @param checksum the CRC-32C of its text
 */
public record Survey(long firstEntry, long rows, long bytes, long checksum, Text text) {
    /** Text in another encoding is valid UTF-8 only by rare chance. */
    private static final int CHANCE = 100;

    public enum Text {
        UTF_8,
        DAMAGED_UTF_8,
        OTHER_ENCODING
    }

    /** Adds the file's blocks to the index. */
    public static Survey of(Path path, FileChannel channel, Layout layout, BlockIndex index) throws IOException {
        var scanner = new RecordScanner(path, channel, layout);
        long firstEntry = index.size();
        long rows = 0;
        boolean blanksMatter = layout.columns().size() == 1 && !layout.syntax().isTyped();
        for (long line = scanner.nextLine(); scanner.next(); line = scanner.nextLine()) {
            if (blanksMatter && scanner.line() > line) {
                throw new BadInputException(path + ", line " + line
                        + ": in a file of one column, a blank line could be a missing value."
                        + " Remove the line, or write \"\" there.");
            }
            if (rows++ % CsvFile.BLOCK_ROWS == 0) {
                index.add(scanner.offset(), scanner.line(), scanner.takeBlockChecksum());
            }
        }
        index.add(scanner.offset(), scanner.line(), scanner.takeBlockChecksum());
        index.flush();
        Text text = scanner.invalidRecords() == 0
                ? Text.UTF_8
                : scanner.validWideRecords() * CHANCE < scanner.invalidRecords()
                        ? Text.OTHER_ENCODING
                        : Text.DAMAGED_UTF_8;
        return new Survey(firstEntry, rows, scanner.offset(), scanner.checksum(), text);
    }
}
