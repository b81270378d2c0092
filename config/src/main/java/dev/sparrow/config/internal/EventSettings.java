package dev.sparrow.config.internal;

import dev.sparrow.config.BadInputException;
import java.util.Optional;
import java.util.Set;

/** The columns of a log of events: who had which item, and when. */
public record EventSettings(String user, String item, Optional<String> time) {
    private static final Set<String> ONLY_FOR_LABELS = Set.of(
            "data.positive",
            "data.weight",
            "data.negative-sample-rate",
            "data.duplicates",
            "model.kind",
            "model.bottom",
            "model.cross-layers",
            "model.experts",
            "model.crosses",
            "model.trees",
            "model.tree-depths",
            "model.tree-rate",
            "train.holdout-by",
            "train.order",
            "train.shuffle-window");

    public static boolean hasNoUseFor(String key) {
        return ONLY_FOR_LABELS.contains(key);
    }

    /** Empty for a log with labels. */
    static Optional<EventSettings> read(Section data) {
        Optional<String> user = data.optionalText("user");
        Optional<String> item = data.optionalText("item");
        Optional<String> time = data.optionalText("time");
        if (user.isEmpty() && item.isEmpty() && time.isEmpty()) {
            return Optional.empty();
        }
        if (user.isEmpty() || item.isEmpty()) {
            throw new BadInputException(
                    "To learn from events, name both columns: --user and --item, or data.user and data.item.");
        }
        return Optional.of(new EventSettings(user.get(), item.get(), time));
    }
}
