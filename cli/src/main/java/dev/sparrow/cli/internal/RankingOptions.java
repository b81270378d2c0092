package dev.sparrow.cli.internal;

import dev.sparrow.runtime.internal.evaluate.RankingJudge;
import dev.sparrow.runtime.internal.evaluate.RecommendingRun;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that rank items. */
final class RankingOptions {
    @Option(
            names = "--top",
            paramLabel = "N",
            description = "For a model from events: the items in each list (default: " + RankingJudge.USUAL_TOP + ").")
    @Nullable
    Integer top;

    @Option(
            names = "--keep-seen",
            description = "For a model from events: do not leave out the items that a user has had.")
    boolean keepSeen;

    boolean areGiven() {
        return top != null || keepSeen;
    }

    RecommendingRun toRun(Path model, SettingOptions settings, ProgressBar bar) {
        return new RecommendingRun(
                model, settings.overrides(), Objects.requireNonNullElse(top, RankingJudge.USUAL_TOP), keepSeen, bar);
    }
}
