package dev.sparrow.runtime.internal.stream;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.stream.EventFeed;
import dev.sparrow.data.internal.stream.StreamSource;
import dev.sparrow.model.internal.metrics.Evaluation;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.StreamPosition;
import dev.sparrow.runtime.internal.assignment.Assignment;
import java.nio.file.Path;

/** What a run on a stream tells its user on the way. */
public final class StreamNotes {
    private StreamNotes() {}

    public static String starting(Assignment first, StreamSource source) {
        Progress progress = first.progress();
        String origin = first.manifest().isPresent()
                ? "Resuming after step " + Wording.count(first.stepsDone()) + ", with "
                        + Wording.count(progress.position().examples(), "event") + " learnt. "
                : progress.parent()
                        .map(parent -> "The run goes on from step " + Wording.count(parent.step()) + " of the model "
                                + parent.digest() + ". ")
                        .orElse("");
        return origin + "Following " + source + " until the run is stopped.";
    }

    static String progress(long examples, StreamPosition position, Evaluation latest, Path folder) {
        String learnt = "Learnt " + Wording.count(examples, "event") + ".";
        return learnt
                + (latest.examples() == 0
                        ? ""
                        : (latest.examples() == 1
                                        ? " Before it was learnt, the last one"
                                        : " Before they were learnt, the last " + Wording.count(latest.examples()))
                                + " had " + latest.figures().describe() + ".")
                + (position.badRecords() + position.badFiles() == 0 ? "" : " " + setAside(position, folder));
    }

    public static String setAside(StreamPosition position, Path folder) {
        return "Set aside: " + Wording.count(position.badRecords(), "record")
                + (position.badFiles() == 0 ? "" : " and " + Wording.count(position.badFiles(), "file"))
                + ", listed in " + folder.resolve(EventFeed.SET_ASIDE) + ".";
    }
}
