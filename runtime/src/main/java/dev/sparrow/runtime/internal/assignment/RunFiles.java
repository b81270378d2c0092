package dev.sparrow.runtime.internal.assignment;

import dev.sparrow.config.BadInputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * All that a run reads. At most one of the last two is there.
 *
 * @param items the catalogue of a run on events
 */
public record RunFiles(
        List<Path> training,
        List<Path> validation,
        List<Path> tests,
        List<Path> items,
        Optional<Path> initialWeights,
        Optional<Path> parent) {
    public RunFiles {
        if (initialWeights.isPresent() && parent.isPresent()) {
            throw new BadInputException("Give either --init or --from.");
        }
    }

    public static RunFiles of(Path training) {
        return new RunFiles(List.of(training), List.of(), List.of(), List.of(), Optional.empty(), Optional.empty());
    }

    /** For a run on labels. */
    public static void requireNoCatalogue(List<Path> items) {
        if (!items.isEmpty()) {
            throw new BadInputException("--items is the catalogue of a run on events. Give it with --user and --item.");
        }
    }
}
