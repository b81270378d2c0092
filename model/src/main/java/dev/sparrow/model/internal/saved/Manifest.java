package dev.sparrow.model.internal.saved;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.typesafe.config.Config;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.IfAbsent;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.config.internal.json.Within;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The file that makes segments a model or a checkpoint. Its first line holds the format's version and the checksum of
 * the JSON below.
 *
 * @param rows oldest first. A row in a later one replaces the same row in an earlier one
 * @param ancestors the latest saves before a checkpoint, oldest first, by which a publisher finds what has changed
 * @param settings what the model was trained with
 * @param weightsDigest like the rest of the {@link Ending}, empty for a checkpoint, whose cost must not follow the size of its tables
 */
public record Manifest(
        ModelSpec model,
        @Within long step,
        Segment dense,
        @JsonProperty("segments") List<Segment> rows,
        @IfAbsent("[]") List<Ancestor> ancestors,
        Progress progress,
        Config settings,
        Optional<String> weightsDigest,

        Optional<RunFigures> measured)
        implements Checked {
    static final int VERSION = 2;
    private static final ChecksummedJson<Manifest> FORMAT = new ChecksummedJson<>("model", VERSION, Manifest.class);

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
        this(
                model,
                step,
                dense,
                rows,
                List.of(),
                progress,
                settings,
                ending.map(Ending::digest),
                ending.map(Ending::measured));
    }

    public Optional<Ending> ending() {
        return weightsDigest.map(digest -> new Ending(digest, measured.orElseThrow()));
    }

    @Override
    public void check() {
        if (weightsDigest.isPresent() && measured.isEmpty()) {
            throw new InvalidFieldException("measured", "given together with weights_digest");
        }
        if (ancestors.stream().anyMatch(ancestor -> ancestor.segments() > rows.size())) {
            throw new InvalidFieldException("ancestors", "saves with no more segments than this one");
        }
        if (model.retrieval().isPresent() != progress.events().isPresent()) {
            throw new InvalidFieldException("progress", "one with events exactly if the model has two towers");
        }
    }

    /** The segments that hold every row which has changed since that save. Empty unless this is known to descend from it. */
    public Optional<List<Segment>> segmentsSince(String save) {
        return ancestors.stream()
                .filter(ancestor -> ancestor.save().equals(save))
                .findFirst()
                .map(ancestor -> rows.subList(ancestor.segments(), rows.size()));
    }

    /** The share of negatives that its input had kept. */
    public double negativeSampleRate() {
        String key = "data.negative-sample-rate";
        return settings.hasPath(key) ? settings.getDouble(key) : 1;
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
        return FORMAT.read(file);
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

    Manifest withRows(List<Segment> all, List<Ancestor> earlier) {
        return new Manifest(model, step, dense, all, earlier, progress, settings, weightsDigest, measured);
    }

    void write(Path file) throws IOException {
        FORMAT.write(file, this);
    }

    /** The training steps that were begun, by which ids expire. */
    public long turns() {
        return Math.max(step, progress.turns());
    }
}
