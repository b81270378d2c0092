package dev.sparrow.model.internal.saved;

import com.typesafe.config.Config;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Section;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * The file that makes a folder a model. Its first line holds the format's version and the checksum of the JSON below.
 *
 * @param writtenRows for each table, how many rows the segments hold
 * @param settings what the model was trained with
 */
public record Manifest(
        ModelSpec model, long step, String digest, List<Long> writtenRows, Segment segment, Config settings) {
    static final String FILE_NAME = "sparrow.manifest";
    static final int VERSION = 1;

    private static final Pattern FIRST_LINE = Pattern.compile("sparrow-model (\\d{1,9}) ([0-9a-f]{8})");
    private static final long MAX_BYTES = 64 << 20;

    /** A file of weights, with its size and the checksum of all of it. */
    public record Segment(String file, long bytes, long checksum) {
        static final Pattern FILE_NAME = Pattern.compile("[0-9a-f]{16}\\.segment");
    }

    public static Manifest read(Path folder) {
        Path file = folder.resolve(FILE_NAME);
        if (!Files.exists(file)) {
            throw new BadInputException(
                    folder + (Files.exists(folder) ? " is not a model: it has no " + FILE_NAME : " does not exist")
                            + ". Give the folder that train wrote with --out.");
        }
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw damaged(file, "it is far too large");
            }
            return parse(file, new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }

    static BadInputException damaged(Path file, String how) {
        return new BadInputException(file + " is damaged: " + how + ".");
    }

    static void checkVersion(Path file, int version) {
        if (version != VERSION) {
            throw new BadInputException(file + " has format version " + version + ", but this Sparrow reads version "
                    + VERSION + ". Use a newer Sparrow.");
        }
    }

    void write(Path folder) throws IOException {
        String json = Json.render(Json.object(
                        "step",
                        step,
                        "weights_digest",
                        digest,
                        "model",
                        ModelSpecJson.write(model),
                        "written_rows",
                        writtenRows,
                        "segments",
                        List.of(Json.object(
                                "file", segment.file(), "bytes", segment.bytes(), "crc32c", segment.checksum())),
                        "settings",
                        settings.root()))
                + "\n";
        String text = "sparrow-model " + VERSION + " " + checksum(json) + "\n" + json;
        FileIo.publish(
                folder.resolve(FILE_NAME), channel -> FileIo.writeFully(channel, StandardCharsets.UTF_8.encode(text)));
    }

    private static Manifest parse(Path file, String text) {
        int lineEnd = text.indexOf('\n');
        Matcher first = FIRST_LINE.matcher(text.substring(0, Math.max(0, lineEnd)));
        if (!first.matches()) {
            throw damaged(file, "its first line is not that of a Sparrow model");
        }
        checkVersion(file, Integer.parseInt(first.group(1)));
        String json = text.substring(lineEnd + 1);
        if (!checksum(json).equals(first.group(2))) {
            throw damaged(file, "its checksum does not match");
        }
        Section root = Json.parse(json, file);
        List<Section> segments = root.sections("segments");
        if (segments.size() != 1
                || !Segment.FILE_NAME.matcher(segments.getFirst().text("file")).matches()) {
            throw damaged(file, "it does not name one segment");
        }
        Section segment = segments.getFirst();
        return new Manifest(
                ModelSpecJson.read(root.section("model")),
                root.whole("step", 0, Long.MAX_VALUE),
                root.text("weights_digest"),
                root.wholes("written_rows", 0, TableSpec.MAX_ROWS),
                new Segment(
                        segment.text("file"),
                        segment.whole("bytes", 0, Long.MAX_VALUE),
                        segment.whole("crc32c", 0, 0xffffffffL)),
                root.section("settings").values().toConfig());
    }

    private static String checksum(String text) {
        var crc = new CRC32C();
        crc.update(text.getBytes(StandardCharsets.UTF_8));
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
