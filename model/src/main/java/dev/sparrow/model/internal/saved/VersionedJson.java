package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a JSON file whose field {@code version} names its format. */
public final class VersionedJson {
    /** Read first, since a later version may have other fields. */
    private record Versioned(int version) {}

    private VersionedJson() {}

    public static <T> T read(Path file, Class<T> type, int newest) {
        try {
            String text = Files.readString(file);
            Damage.checkVersion(file, Json.read(text, Versioned.class, file).version(), newest);
            return Json.read(text, type, file);
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }
}
