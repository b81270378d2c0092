package dev.sparrow.runtime.internal.control;

import dev.sparrow.actors.internal.protocol.Report;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.List;
import java.util.Optional;

/**
 * What all members have written of one save. The segments are in the model's folder.
 *
 * @param states by rank
 */
public record Save(List<Segment> segments, boolean finished, List<Report> states) {
    public Manifest manifest(ModelSpec model, long step, Progress progress, Settings settings) {
        return new Manifest(
                model,
                step,
                segments.getFirst(),
                segments.subList(1, segments.size()),
                progress,
                settings.tree().toConfig(),
                Optional.empty());
    }
}
