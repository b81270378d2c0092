package dev.sparrow.model.internal.schema;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.sparrow.config.internal.LossKind;
import dev.sparrow.config.internal.Names;
import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.config.internal.json.Within;
import java.util.Map;
import java.util.Optional;

/** A column to predict. These records are saved as they are, so their components are part of the format. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
public sealed interface Label {
    String column();

    /** The binary label that has to be positive first. The network's output is then for the rows in which it is. */
    Optional<String> given();

    /** Its share of the loss. */
    float weight();

    /** What is added to every output, to calibrate it and to undo the sampling of negatives. */
    double offset();

    Label withOffset(double other);

    /**
     * Its two values are spelt as the log first wrote them, and match in any letter case.
     *
     * @param rate the share of positives in the training files, where the model has several labels
     */
    @JsonTypeName("binary")
    record Binary(
            String column,
            String positive,
            String negative,
            Optional<String> given,
            @Within float weight,
            @Within(max = 1) Optional<Double> rate,
            double offset)
            implements Label {
        private static final Map<String, Boolean> TRUTHS =
                Map.of("1", true, "true", true, "yes", true, "0", false, "false", false, "no", false);

        public Binary(String column, String positive, String negative) {
            this(column, positive, negative, Optional.empty(), 1, Optional.empty(), 0);
        }

        @Override
        public Binary withOffset(double other) {
            return new Binary(column, positive, negative, given, weight, rate, other);
        }

        public boolean isPositive(String value) {
            return means(Names.fold(value), Names.fold(positive), Names.fold(negative));
        }

        public boolean isNegative(String value) {
            return means(Names.fold(value), Names.fold(negative), Names.fold(positive));
        }

        /** One format writes 1 and 0 where another writes true and false. */
        private static boolean means(String value, String meant, String opposite) {
            Boolean truth = TRUTHS.get(value);
            return value.equals(meant)
                    || (truth != null
                            && truth.equals(TRUTHS.get(meant))
                            && Boolean.valueOf(!truth).equals(TRUTHS.get(opposite)));
        }
    }

    /** The output is in deviations from the mean; with a Poisson loss, it is the logarithm of a multiple of the mean. */
    @JsonTypeName("number")
    record Numeric(
            String column,
            LossKind loss,
            float mean,
            float deviation,
            Optional<String> given,
            @Within float weight,
            double offset)
            implements Label, Checked {
        @Override
        public Numeric withOffset(double other) {
            return new Numeric(column, loss, mean, deviation, given, weight, other);
        }

        /** In the label's own unit. */
        public double valueOf(float output) {
            return loss == LossKind.POISSON ? mean * StrictMath.exp(output) : mean + (double) deviation * output;
        }

        @Override
        public void check() {
            if (loss == LossKind.LOGISTIC || deviation <= 0 || (loss == LossKind.POISSON && mean <= 0)) {
                throw new InvalidFieldException(
                        "loss", "one for numbers, with a deviation above 0, and for poisson such a mean");
            }
        }
    }
}
