package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Section;
import dev.sparrow.engine.internal.file.FileIo;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file of weights, with its size and the checksum of all of it.
 *
 * @param step the last step whose changes it holds
 */
public record Segment(String file, long step, long bytes, long checksum) {
    static final Pattern FILE_NAME = Pattern.compile("([0-9a-f]{16})-[0-9a-f]{16}\\.segment");
    static final long MAGIC = 0x0a47455357525053L; // "SPRWSEG\n", little-endian
    static final int VERSION = 1;

    /** In the place of a table's index. */
    static final int DENSE = -1;

    static final int BLOCK_HEADER_BYTES = 4 * Integer.BYTES;

    static String newName(String run) {
        return run + "-" + FileIo.randomName() + ".segment";
    }

    static Segment read(Section json) {
        if (!FILE_NAME.matcher(json.text("file")).matches()) {
            throw json.invalid("file", "the name of a segment");
        }
        return new Segment(
                json.text("file"),
                json.whole("step", 0, Long.MAX_VALUE),
                json.whole("bytes", 0, Long.MAX_VALUE),
                json.whole("crc32c", 0, 0xffffffffL));
    }

    Map<String, @Nullable Object> toJson() {
        return Json.object("file", file, "step", step, "bytes", bytes, "crc32c", checksum);
    }
}
