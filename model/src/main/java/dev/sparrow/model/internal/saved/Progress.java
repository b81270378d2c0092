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
 * @param validation the share that it leaves out besides, to know when to stop
 * @param copies how many rows it leaves out as copies of others
 * @param batchSizeWasAuto whether its batch size was chosen for it; empty if the release that saved it did not say
 * @param windowBlocks how many blocks of rows it shuffles together
 * @param slices into how many it cuts each block, to train them apart
 * @param stretches the blocks of each input, if it takes them one after another; else empty
 * @param turns the batches that an embedded runtime was given to learn from, by which its id maps tell time; else 0
 */
public record Progress(
        String run,
        List<Input> inputs,
        Optional<String> initialWeights,
        double holdout,
        double validation,
        long copies,
        Optional<Boolean> batchSizeWasAuto,
        int windowBlocks,
        int slices,
        List<Long> stretches,
        Optional<Parent> parent,
        Position position,
        long turns,
        Optional<Best> best) {
    /** The finished model that it went on from, and whether that was a logistic regression. */
    public record Parent(String digest, long step, boolean linear) {}

    /** It has trained on so many examples, and taken so many rows of that window of that epoch. */
    public record Position(long examples, int epoch, long window, int rowsTaken) {
        public static final Position START = new Position(0, 0, 0, 0);
    }

    /** The checkpoint that did best on the validation rows, where more merit is better. It is kept until the run ends. */
    public record Best(long step, double merit) {}

    /** That of an embedded runtime, whose input is its caller's. */
    public static Progress ofCaller(String run, long turns) {
        return new Progress(
                run,
                List.of(),
                Optional.empty(),
                0,
                0,
                0,
                Optional.empty(),
                1,
                1,
                List.of(),
                Optional.empty(),
                Position.START,
                turns,
                Optional.empty());
    }

    /** The step that it began after. */
    public long firstStep() {
        return parent.map(Parent::step).orElse(0L);
    }

    /** An input file, known by its contents. The name is only for messages. */
    public record Input(String name, long rows, long checksum) {}

    public Progress at(Position now, Optional<Best> bestNow) {
        return new Progress(
                run,
                inputs,
                initialWeights,
                holdout,
                validation,
                copies,
                batchSizeWasAuto,
                windowBlocks,
                slices,
                stretches,
                parent,
                now,
                turns,
                bestNow);
    }

    public static Progress read(Section json) {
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
                json.has("validation") ? json.number("validation") : 0,
                json.has("copies") ? json.whole("copies", 0, Long.MAX_VALUE) : 0,
                json.has("auto_batch_size") ? Optional.of(json.flag("auto_batch_size")) : Optional.empty(),
                json.integer("window_blocks", 1, 1 << 16),
                json.has("slices") ? json.integer("slices", 1, 256) : 1,
                json.has("stretches") ? json.wholes("stretches", 0, Long.MAX_VALUE) : List.of(),
                json.optionalText("parent_digest")
                        .map(digest -> new Parent(
                                digest,
                                json.whole("parent_step", 0, Long.MAX_VALUE),
                                json.has("parent_linear") && json.flag("parent_linear"))),
                new Position(
                        json.whole("examples", 0, Long.MAX_VALUE),
                        json.integer("epoch", 0, Integer.MAX_VALUE),
                        json.whole("window", 0, Long.MAX_VALUE),
                        json.integer("rows_taken", 0, Integer.MAX_VALUE)),
                json.has("turns") ? json.whole("turns", 0, Long.MAX_VALUE) : 0,
                json.has("best_step")
                        ? Optional.of(new Best(json.whole("best_step", 0, Long.MAX_VALUE), json.number("best_merit")))
                        : Optional.empty());
    }

    public Map<String, @Nullable Object> toJson() {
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
                "slices",
                slices,
                "stretches",
                stretches,
                "parent_digest",
                parent.map(Parent::digest).orElse(null),
                "parent_step",
                parent.map(Parent::step).orElse(null),
                "parent_linear",
                parent.map(Parent::linear).orElse(null),
                "validation",
                validation,
                "copies",
                copies,
                "auto_batch_size",
                batchSizeWasAuto.orElse(null),
                "examples",
                position.examples(),
                "epoch",
                position.epoch(),
                "window",
                position.window(),
                "rows_taken",
                position.rowsTaken(),
                "turns",
                turns,
                "best_step",
                best.map(Best::step).orElse(null),
                "best_merit",
                best.map(Best::merit).orElse(null));
    }
}
