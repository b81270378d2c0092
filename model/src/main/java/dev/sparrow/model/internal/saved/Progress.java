package dev.sparrow.model.internal.saved;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.IfAbsent;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.config.internal.json.Within;
import dev.sparrow.model.internal.metrics.Figures;
import dev.sparrow.model.internal.metrics.RankingFigures;
import java.util.List;
import java.util.Optional;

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
 * @param strata how many runs of blocks make a pool of a large input. It is 0 in format 1, which has no pools, ends a block
 *     with each file, and knows all but CSV files by the checksum of a copy
 * @param stretches the blocks of each input, if it takes them one after another; else empty
 * @param turns the batches that an embedded runtime was given to learn from, by which its id maps tell time; else 0
 */
public record Progress(
        String run,
        List<Input> inputs,
        Optional<String> initialWeights,
        double holdout,
        @IfAbsent("0") double validation,
        @IfAbsent("0") @Within long copies,
        @JsonProperty("auto_batch_size") Optional<Boolean> batchSizeWasAuto,
        @Within(min = 1, max = 1 << 16) int windowBlocks,
        @IfAbsent("1") @Within(min = 1, max = 256) int slices,
        @IfAbsent("0") @Within(max = 1 << 16) int strata,
        @IfAbsent("[]") @Within List<Long> stretches,
        Optional<String> parentDigest,
        @Within Optional<Long> parentStep,
        Optional<Boolean> parentEnsemble,
        @JsonUnwrapped Position position,
        @IfAbsent("0") @Within long turns,
        @Within Optional<Long> bestStep,
        Optional<Double> bestMerit,
        @IfAbsent("[]") List<Figures> bestFigures,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<Events> events,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<StreamPosition> stream)
        implements Checked {
    /** The finished model that it went on from, and whether that was an ensemble. */
    public record Parent(String digest, long step, boolean isEnsemble) {}

    /** It has trained on so many examples, and taken so many rows of that window of that epoch. */
    public record Position(
            @Within long examples,
            @Within int epoch,
            @Within long window,
            @Within int rowsTaken) {
        public static final Position START = new Position(0, 0, 0, 0);
    }

    /** The checkpoint that did best on the validation rows, where more merit is better. It is kept until the run ends. It has figures for each label, but none in format 1. */
    public record Best(long step, double merit, List<Figures> figures, Optional<RankingFigures> ranking) {}

    /** The file that a run made of its events, and whether the run has gone on from its best checkpoint to learn the held-out ones. */
    public record Events(Segment file, boolean inLastPass, Optional<RankingFigures> bestRanking) {}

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
                0,
                List.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Position.START,
                turns,
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Optional.empty(),
                Optional.empty());
    }

    /** That of a new run on events. Its examples are shuffled before they come to a window. */
    public static Progress ofEvents(
            String run, List<Input> inputs, Optional<String> initialWeights, double validation, Segment file) {
        return new Progress(
                run,
                inputs,
                initialWeights,
                0,
                validation,
                0,
                Optional.empty(),
                1,
                1,
                0,
                List.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Position.START,
                0,
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Optional.of(new Events(file, false, Optional.empty())),
                Optional.empty());
    }

    /** That of a run on a stream, which has learnt so many of its events. */
    public static Progress ofStream(
            String run, Optional<Parent> parent, boolean batchSizeIsAuto, long examples, StreamPosition stream) {
        return new Progress(
                run,
                List.of(),
                Optional.empty(),
                0,
                0,
                0,
                Optional.of(batchSizeIsAuto),
                1,
                1,
                0,
                List.of(),
                parent.map(Parent::digest),
                parent.map(Parent::step),
                parent.map(Parent::isEnsemble),
                new Position(examples, 0, 0, 0),
                0,
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Optional.empty(),
                Optional.of(stream));
    }

    /** Further on in the same stream. */
    public Progress at(long examples, StreamPosition now) {
        return ofStream(run, parent(), batchSizeWasAuto.orElse(false), examples, now);
    }

    /** The step that it began after. */
    public long firstStep() {
        return parentStep.orElse(0L);
    }

    /** An input file, known by its contents. The name, and whether the run only validates on it, are for messages. */
    public record Input(
            String name,
            @Within long rows,

            @JsonProperty("crc32c") @Within(max = 0xffffffffL)
            long checksum,

            @IfAbsent("false") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
            boolean validation) {}

    public boolean isInLastPass() {
        return events.filter(Events::inLastPass).isPresent();
    }

    /** At the start of the pass that learns the held-out events. */
    public Progress beforeLastPass() {
        return at(new Position(position.examples(), 0, 0, 0), best(), true);
    }

    public Progress at(Position now, Optional<Best> bestNow) {
        return at(now, bestNow, isInLastPass());
    }

    private Progress at(Position now, Optional<Best> bestNow, boolean inLastPass) {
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
                strata,
                stretches,
                parentDigest,
                parentStep,
                parentEnsemble,
                now,
                turns,
                bestNow.map(Best::step),
                bestNow.map(Best::merit),
                bestNow.map(Best::figures).orElse(List.of()),
                events.map(known -> new Events(known.file(), inLastPass, bestNow.flatMap(Best::ranking))),
                stream);
    }

    /** With another share of validation rows, and another origin of the batch size. */
    public Progress with(double otherValidation, boolean batchSizeIsAuto) {
        return new Progress(
                run,
                inputs,
                initialWeights,
                holdout,
                otherValidation,
                copies,
                Optional.of(batchSizeIsAuto),
                windowBlocks,
                slices,
                strata,
                stretches,
                parentDigest,
                parentStep,
                parentEnsemble,
                position,
                turns,
                bestStep,
                bestMerit,
                bestFigures,
                events,
                stream);
    }

    public Optional<Parent> parent() {
        return parentDigest.map(digest -> new Parent(digest, firstStep(), parentEnsemble.orElse(false)));
    }

    public Optional<Best> best() {
        return bestStep.map(
                step -> new Best(step, bestMerit.orElseThrow(), bestFigures, events.flatMap(Events::bestRanking)));
    }

    @Override
    public void check() {
        if (!run.matches("[0-9a-f]{16}")) {
            throw new InvalidFieldException("run", "sixteen hex digits");
        }
        if (parentStep.isPresent() != parentDigest.isPresent()) {
            throw new InvalidFieldException("parent_step", "given together with parent_digest");
        }
        if (bestMerit.isPresent() != bestStep.isPresent()) {
            throw new InvalidFieldException("best_merit", "given together with best_step");
        }
    }
}
