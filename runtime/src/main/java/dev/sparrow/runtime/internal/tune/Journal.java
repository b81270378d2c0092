package dev.sparrow.runtime.internal.tune;

import com.typesafe.config.Config;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Recipe;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.config.internal.json.Within;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.VersionedJson;
import dev.sparrow.runtime.internal.checkpoint.Resumption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The file from which a search goes on. It is written anew after each trial.
 *
 * @param seconds what the search has taken, in all of its runs
 * @param savedDigest that of the best trial's model, once it has been saved
 */
record Journal(
        int version,
        Subject subject,
        List<Trial> trials,
        Standing standing,
        @Within double seconds,
        boolean finished,
        Optional<String> savedDigest)
        implements Checked {
    private static final int VERSION = 1;

    /** What the trials are of: the input, the user's settings, and the keys that those leave open. */
    record Subject(List<Progress.Input> inputs, double holdout, Config settings, List<String> searched) {
        List<String> differencesFrom(Subject before) {
            List<String> differences = new ArrayList<>(Recipe.differences(before.settings, settings));
            if (differences.isEmpty() && holdout != before.holdout) {
                differences.add(Resumption.whyHoldoutDiffers(holdout));
            }
            differences.addAll(Resumption.differences(before.inputs, inputs));
            if (differences.isEmpty()) {
                before.searched.stream()
                        .filter(key -> !searched.contains(key))
                        .forEach(key -> differences.add(Wording.printable(key) + " is set, but was searched"));
                searched.stream()
                        .filter(key -> !before.searched.contains(key))
                        .forEach(key -> differences.add(key + " is not set, but was"));
            }
            return differences;
        }
    }

    static Journal of(Subject subject, Trial first, Standing standing, double seconds) {
        return new Journal(VERSION, subject, List.of(first), standing, seconds, false, Optional.empty());
    }

    /** Empty if there is nothing to go on from, or if the user does not mean to. */
    static Optional<Journal> find(Path folder, boolean resume) {
        Path file = folder.resolve(ModelFolder.JOURNAL);
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        Journal journal = read(file);
        if (!resume && !journal.finished) {
            throw new BadInputException(
                    folder + " holds an unfinished search. Add --resume to go on with it. To start over, delete its "
                            + ModelFolder.JOURNAL + ", or choose another --out.");
        }
        return Optional.of(journal).filter(_ -> resume);
    }

    @Override
    public void check() {
        if (standing.best().trial() < 1 || standing.best().trial() > trials.size()) {
            throw new InvalidFieldException("standing", "that of one of the trials");
        }
    }

    void requireSame(Subject now, Path folder) {
        List<String> differences = now.differencesFrom(subject);
        if (!differences.isEmpty()) {
            throw new BadInputException("This is not the search that wrote " + folder.resolve(ModelFolder.JOURNAL)
                    + ":\n  " + String.join("\n  ", differences) + "\n"
                    + (finished
                            ? "To replace that finished search, leave out --resume."
                            : "Give the same data and settings, or choose another --out."));
        }
    }

    Trial best() {
        return trials.get(standing.best().trial() - 1);
    }

    Journal after(Trial trial, Standing now, double spent) {
        return new Journal(
                VERSION,
                subject,
                Stream.concat(trials.stream(), Stream.of(trial)).toList(),
                now,
                spent,
                false,
                savedDigest.filter(_ -> trial.outcome() != Trial.Outcome.ACCEPTED));
    }

    Journal finishedWith(String digest, double spent) {
        return new Journal(VERSION, subject, trials, standing, spent, true, Optional.of(digest));
    }

    void writeTo(Path folder) {
        SearchFiles.write(folder.resolve(ModelFolder.JOURNAL), Json.write(this) + "\n");
    }

    private static Journal read(Path file) {
        try {
            return VersionedJson.read(file, Journal.class, VERSION);
        } catch (BadInputException e) {
            throw new BadInputException(e.getMessage() + " To start the search over, delete that file.", e);
        }
    }
}
