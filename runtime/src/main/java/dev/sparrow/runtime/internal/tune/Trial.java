package dev.sparrow.runtime.internal.tune;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.metrics.LabelFigures;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * One try of some settings. The figures are those of the validation rows, and are empty unless it ran to its end.
 *
 * @param change what was new in it
 * @param settings all that the search had set
 * @param gain by how much its loss is below that of the best trial before it
 * @param standardError that of the gain
 */
public record Trial(
        int number,
        Outcome outcome,
        Map<String, String> change,
        Map<String, String> settings,
        OptionalDouble loss,
        OptionalDouble gain,
        OptionalDouble standardError,
        Optional<LabelFigures> validation,
        double seconds) {

    public enum Outcome {
        /** It became the best so far. */
        ACCEPTED,
        REJECTED,
        /** It fell too far behind to be worth finishing. */
        STOPPED,
        /** Its loss did not stay finite, or it did not fit in memory. */
        FAILED
    }

    static Trial unfinished(int number, Outcome outcome, Candidate candidate, double seconds) {
        OptionalDouble none = OptionalDouble.empty();
        return new Trial(
                number, outcome, candidate.change(), candidate.settings(), none, none, none, Optional.empty(), seconds);
    }

    /** As in "model.dropout = 0.1, model.top = [32]". */
    public String describeSettings() {
        return settings.isEmpty()
                ? "the default settings"
                : new TreeMap<>(settings)
                        .entrySet().stream()
                                .map(entry -> entry.getKey() + " = " + entry.getValue())
                                .collect(Collectors.joining(", "));
    }

    String describe() {
        String figures = loss.isEmpty() ? "" : Wording.format("loss %.5f, ", loss.getAsDouble());
        if (gain.isPresent() && standardError.isPresent()) {
            figures += Wording.format("gain %+.5f +/- %.5f, ", gain.getAsDouble(), standardError.getAsDouble());
        }
        String verdict = switch (outcome) {
            case ACCEPTED -> "the best so far";
            case REJECTED -> gain.orElse(0) > 0 ? "not clearly better" : "no better";
            case STOPPED -> "stopped early";
            case FAILED -> "failed";
        };
        return Wording.format(
                "Trial %d (%.1f s): %s%s, with %s.", number, seconds, figures, verdict, describeSettings());
    }
}
