package dev.sparrow.runtime.internal.report;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.RecordedQuality;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.SchemaSettings;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.planner.internal.PredictedPlan;
import dev.sparrow.runtime.TrainingResult;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** All that is shown of a finished run. One on events has no judged rows. */
public record RunReport(
        TrainingResult result,
        Manifest manifest,
        Settings settings,
        PredictedPlan predicted,
        Optional<JudgedRows> judged,
        Map<Count, Long> counts,
        History history) {
    /** A report that is there is this model's, and stays. The model is saved by now, so a failure is only worth a note. */
    public void writeTo(Path folder, Consumer<String> note) {
        Path page = folder.resolve(ModelFolder.REPORT);
        if (Files.isRegularFile(page)) {
            return;
        }
        double negativeSampleRate = settings.data().files().negativeSampleRate();
        try {
            judged.ifPresent(rows -> write(
                    folder.resolve(ModelFolder.QUALITY),
                    Json.write(RecordedQuality.of(manifest, rows.identity(model()), rows.evaluation())) + "\n"));
            write(
                    folder.resolve(ModelFolder.SCHEMA),
                    SchemaSettings.render(model())
                            + (negativeSampleRate < 1
                                    ? "data.negative-sample-rate = " + negativeSampleRate + "\n"
                                    : ""));
            write(folder.resolve(ModelFolder.TRACE), TraceJson.of(this));
            write(
                    page,
                    judged.map(rows -> Page.of(
                                    this,
                                    SampleProbe.after(result.seconds())
                                            .measure(
                                                    folder,
                                                    manifest,
                                                    rows,
                                                    settings.train().threads())))
                            .orElseGet(() -> Page.ofEvents(this)));
        } catch (RuntimeException e) {
            note.accept("The model is saved, but its report is not. " + e.getMessage());
        }
    }

    Plan plan() {
        return predicted.plan();
    }

    ModelSpec model() {
        return manifest.model();
    }

    Evaluation evaluation() {
        return judged.orElseThrow().evaluation();
    }

    private static void write(Path file, String text) {
        try {
            FileIo.publish(file, channel -> FileIo.writeFully(channel, StandardCharsets.UTF_8.encode(text)));
        } catch (IOException e) {
            throw Wording.cannot("write", file, e);
        }
    }
}
