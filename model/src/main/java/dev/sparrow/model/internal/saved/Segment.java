package dev.sparrow.model.internal.saved;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.config.internal.json.Within;
import java.util.regex.Pattern;

/**
 * A file of weights, with its size and the checksum of all of it.
 *
 * @param step the last step whose changes it holds
 */
public record Segment(
        String file,
        @Within long step,
        @Within long bytes,
        @JsonProperty("crc32c") @Within(max = 0xffffffffL) long checksum)
        implements Checked {
    static final Pattern FILE_NAME = Pattern.compile("([0-9a-f]{16})-[0-9a-f]{16}\\.segment");
    static final long MAGIC = 0x0a47455357525053L; // "SPRWSEG\n", little-endian
    static final int VERSION = 2;

    /** In the place of a table's index. */
    static final int DENSE = -1;

    /** Likewise. */
    static final int DIRECTORY = -2;

    static final int START_BYTES = Long.BYTES + Integer.BYTES;
    static final int BLOCK_HEADER_BYTES = 4 * Integer.BYTES;

    static String newName(String run) {
        return run + "-" + FileIo.randomName() + ".segment";
    }

    /** A name that the holder of a folder takes for a leftover. */
    static String newScratchName() {
        return newName(FileIo.randomName()) + "." + FileIo.randomName() + ".draft";
    }

    @Override
    public void check() {
        if (!FILE_NAME.matcher(file).matches()) {
            throw new InvalidFieldException("file", "the name of a segment");
        }
    }
}
