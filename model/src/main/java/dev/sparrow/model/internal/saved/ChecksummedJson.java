package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** A kind of JSON file whose first line holds the kind, the format's version and the checksum of the rest. */
public record ChecksummedJson<T>(String kind, int version, Class<T> type) {
    private static final Pattern FIRST_LINE = Pattern.compile("sparrow-([a-z]+) (\\d{1,9}) ([0-9a-f]{8})");
    private static final long MAX_BYTES = 64 << 20;

    public T read(Path file) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw Damage.in(file, "it is far too large");
            }
            return parse(file, new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }

    /** The file appears whole or not at all. */
    public void write(Path file, T value) throws IOException {
        String json = Json.write(value) + "\n";
        String text = "sparrow-" + kind + " " + version + " " + checksum(json) + "\n" + json;
        FileIo.publish(file, channel -> FileIo.writeFully(channel, StandardCharsets.UTF_8.encode(text)));
    }

    private T parse(Path file, String text) {
        int lineEnd = text.indexOf('\n');
        Matcher first = FIRST_LINE.matcher(text.substring(0, Math.max(0, lineEnd)));
        if (!first.matches() || !first.group(1).equals(kind)) {
            throw Damage.in(file, "its first line is not that of a Sparrow model");
        }
        Damage.checkVersion(file, Integer.parseInt(first.group(2)), version);
        String json = text.substring(lineEnd + 1);
        if (!checksum(json).equals(first.group(3))) {
            throw Damage.in(file, "its checksum does not match");
        }
        return Json.read(json, type, file);
    }

    private static String checksum(String text) {
        var crc = new CRC32C();
        crc.update(text.getBytes(StandardCharsets.UTF_8));
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
