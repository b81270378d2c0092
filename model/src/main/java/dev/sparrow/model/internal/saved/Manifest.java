package dev.sparrow.model.internal.saved;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.typesafe.config.Config;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.config.internal.json.Within;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * The file that makes segments a model or a checkpoint. Its first line holds the format's version and the checksum of
 * the JSON below.
 *
 * @param rows oldest first. A row in a later one replaces the same row in an earlier one
 * @param settings what the model was trained with
 * @param weightsDigest like the rest of the {@link Ending}, empty for a checkpoint, whose cost must not follow the size of its tables
 */
public record Manifest(
        ModelSpec model,
        @Within long step,
        Segment dense,
        @JsonProperty("segments") List<Segment> rows,
        Progress progress,
        Config settings,
        Optional<String> weightsDigest,

        Optional<RunFigures> measured)
        implements Checked {
    static final int VERSION = 2;
    private static final Pattern FIRST_LINE = Pattern.compile("sparrow-model (\\d{1,9}) ([0-9a-f]{8})");
    private static final long MAX_BYTES = 64 << 20;

    /** What only a finished model has. The figures of its run are kept for printing them again. */
    public record Ending(String digest, RunFigures measured) {}

    public Manifest(
            ModelSpec model,
            long step,
            Segment dense,
            List<Segment> rows,
            Progress progress,
            Config settings,
            Optional<Ending> ending) {
        this(model, step, dense, rows, progress, settings, ending.map(Ending::digest), ending.map(Ending::measured));
    }

    public Optional<Ending> ending() {
        return weightsDigest.map(digest -> new Ending(digest, measured.orElseThrow()));
    }

    @Override
    public void check() {
        if (weightsDigest.isPresent() && measured.isEmpty()) {
            throw new InvalidFieldException("measured", "given together with weights_digest");
        }
        if (model.retrieval().isPresent() != progress.events().isPresent()) {
            throw new InvalidFieldException("progress", "one with events exactly if the model has two towers");
        }
    }

    public long bytes() {
        return segments().stream().mapToLong(Segment::bytes).sum();
    }

    /** What a user should be told before scoring with it. */
    public Optional<String> caveat() {
        return weightsDigest.isPresent() || !model.hasNetwork()
                ? Optional.empty()
                : Optional.of(
                        "The run has not finished, so this is its checkpoint of step " + Wording.count(step) + ".");
    }

    public static Manifest read(Path file) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw Damage.in(file, "it is far too large");
            }
            return parse(file, new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }

    List<Segment> segments() {
        List<Segment> all = new ArrayList<>(rows);
        all.add(dense);
        progress.events().ifPresent(events -> all.add(events.file()));
        return all;
    }

    Manifest with(Ending ending) {
        return new Manifest(model, step, dense, rows, progress, settings, Optional.of(ending));
    }

    Manifest withRows(List<Segment> merged) {
        return new Manifest(model, step, dense, merged, progress, settings, ending());
    }

    void write(Path file) throws IOException {
        String json = Json.write(this) + "\n";
        String text = "sparrow-model " + VERSION + " " + checksum(json) + "\n" + json;
        FileIo.publish(file, channel -> FileIo.writeFully(channel, StandardCharsets.UTF_8.encode(text)));
    }

    private static Manifest parse(Path file, String text) {
        int lineEnd = text.indexOf('\n');
        Matcher first = FIRST_LINE.matcher(text.substring(0, Math.max(0, lineEnd)));
        if (!first.matches()) {
            throw Damage.in(file, "its first line is not that of a Sparrow model");
        }
        Damage.checkVersion(file, Integer.parseInt(first.group(1)), VERSION);
        String json = text.substring(lineEnd + 1);
        if (!checksum(json).equals(first.group(2))) {
            throw Damage.in(file, "its checksum does not match");
        }
        return Json.read(json, Manifest.class, file);
    }

    private static String checksum(String text) {
        var crc = new CRC32C();
        crc.update(text.getBytes(StandardCharsets.UTF_8));
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }

    /** The training steps that were begun, by which ids expire. */
    public long turns() {
        return Math.max(step, progress.turns());
    }
}
