package dev.sparrow.model.internal.published;

import dev.sparrow.config.internal.json.Json;
import dev.sparrow.config.internal.json.Within;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.export.ExportWriter;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.SavedModel;
import java.util.HexFormat;
import java.util.List;

/**
 * The save that a version was made from. Only a publisher needs it.
 *
 * @param save the file of its dense weights, whose name no other save has
 * @param model a hash of the model's description, as an export has it
 * @param denseDigest the part of its digest that lies outside the tables
 * @param turns the training steps by which its ids had expired
 */
record Source(
        String run,
        String save,
        String model,
        List<Double> offsets,
        long denseDigest,
        @Within long turns) {
    /** The model has been opened with no rows. */
    static Source of(Manifest manifest, SavedModel dense) {
        return new Source(
                manifest.progress().run(),
                manifest.dense().file(),
                HexFormat.of().toHexDigits(Hashes.text(Json.write(ExportWriter.modelOf(manifest)))),
                manifest.model().schema().targets().offsets(),
                HexFormat.fromHexDigitsToLong(dense.digest()),
                manifest.turns());
    }

    /** Whether a later save can be told as changes to this one's rows, provided that it descends from this one. */
    boolean canBeFollowedBy(Source next) {
        return run.equals(next.run) && model.equals(next.model) && turns <= next.turns;
    }
}
