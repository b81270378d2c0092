package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Section;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a run stands in its input.
 *
 * @param run sixteen hex digits that all files of the run carry in their names
 * @param initialWeights the checksum of the file that it started from
 * @param holdout the share of the rows that it leaves out
 * @param windowBlocks how many blocks of rows it shuffles together
 * @param examples how many it has trained on
 * @param rowsTaken how many rows it has used of that window of that epoch
 */
public record Progress(
        String run,
        List<Input> inputs,
        Optional<String> initialWeights,
        double holdout,
        int windowBlocks,
        long examples,
        int epoch,
        long window,
        int rowsTaken) {
    /** An input file, known by its contents. The name is only for messages. */
    public record Input(String name, long rows, long checksum) {}

    public Progress at(long examples, int epoch, long window, int rowsTaken) {
        return new Progress(run, inputs, initialWeights, holdout, windowBlocks, examples, epoch, window, rowsTaken);
    }

    static Progress read(Section json) {
        if (!json.text("run").matches("[0-9a-f]{16}")) {
            throw json.invalid("run", "sixteen hex digits");
        }
        return new Progress(
                json.text("run"),
                json.sections("inputs").stream()
                        .map(input -> new Input(
                                input.text("name"),
                                input.whole("rows", 0, Long.MAX_VALUE),
                                input.whole("crc32c", 0, 0xffffffffL)))
                        .toList(),
                json.optionalText("initial_weights"),
                json.number("holdout"),
                json.integer("window_blocks", 1, 1 << 16),
                json.whole("examples", 0, Long.MAX_VALUE),
                json.integer("epoch", 0, Integer.MAX_VALUE),
                json.whole("window", 0, Long.MAX_VALUE),
                json.integer("rows_taken", 0, Integer.MAX_VALUE));
    }

    Map<String, @Nullable Object> toJson() {
        return Json.object(
                "run",
                run,
                "inputs",
                inputs.stream()
                        .map(input ->
                                Json.object("name", input.name(), "rows", input.rows(), "crc32c", input.checksum()))
                        .toList(),
                "initial_weights",
                initialWeights.orElse(null),
                "holdout",
                holdout,
                "window_blocks",
                windowBlocks,
                "examples",
                examples,
                "epoch",
                epoch,
                "window",
                window,
                "rows_taken",
                rowsTaken);
    }
}
