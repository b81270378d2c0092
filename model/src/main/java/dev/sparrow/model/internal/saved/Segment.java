package dev.sparrow.model.internal.saved;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.config.internal.json.Within;
import dev.sparrow.device.internal.memory.Buffer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * A file of weights or of events, with its size and the checksum of all of it.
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

    /** The whole file in this folder, checked. It lasts as long as the arena. */
    public Buffer map(Path folder, Arena arena) {
        Path path = folder.resolve(file);
        try (var channel = FileChannel.open(path)) {
            if (channel.size() != bytes || HexFormat.fromHexDigitsToLong(FileIo.checksumOf(path)) != checksum) {
                throw Damage.in(path, "its checksum does not match, so it was cut short or changed");
            }
            return Buffer.of(channel.map(FileChannel.MapMode.READ_ONLY, 0, bytes, arena));
        } catch (IOException e) {
            throw Wording.cannot("read", path, e);
        }
    }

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
