package dev.sparrow.model.internal.encoding;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.DoubleStream;

/** How a CSV log would write a typed value. Scoring and the typed file formats share it, so their ids and numbers agree. */
final class ValueText {
    /** From these sizes on, neighbouring whole numbers share their bits. */
    static final float EXACT_FLOATS = 0x1p24f;

    static final double EXACT_DOUBLES = 0x1p53;

    /** Up to here a float times a power of ten is an exact double, and the division back rounds as parsing does. */
    private static final int EXACT_PLACES = 12;

    private static final double[] POWERS_OF_TEN =
            DoubleStream.iterate(1, power -> 10 * power).limit(EXACT_PLACES + 1).toArray();

    /** A float has at most one decimal of six digits that rounds to it, and always one of nine. */
    private static final int FEWEST_DIGITS = 6;

    private static final int MOST_DIGITS = 9;

    private ValueText() {}

    /** Empty for anything but a single value of a kind that logs hold. */
    static Optional<String> of(Object value) {
        return Optional.ofNullable(
                switch (value) {
                    case BigDecimal number when Math.abs(number.scale()) < 400 -> number.toPlainString();
                    case Number _, Boolean _, Character _, Enum<?> _, UUID _ -> value.toString();
                    case Instant _, LocalDate _, LocalDateTime _, LocalTime _, OffsetDateTime _ -> value.toString();
                    case ZonedDateTime time -> time.toOffsetDateTime().toString();
                    default -> null;
                });
    }

    /** The number that the float's shortest text says: 0.1 for 0.1f, and not 0.10000000149. */
    static double asWritten(float value) {
        if (value == Math.rint(value) || Float.isNaN(value)) {
            return value;
        }
        // The first digit stands at this power of ten, or at the next.
        int magnitude = (Math.getExponent(value) * 1233) >> 12;
        int fewest = Math.max(0, FEWEST_DIGITS - 2 - magnitude);
        for (int places = fewest; places <= MOST_DIGITS - magnitude && places <= EXACT_PLACES; places++) {
            double decimal = Math.rint(value * POWERS_OF_TEN[places]) / POWERS_OF_TEN[places];
            if ((float) decimal == value) {
                return decimal;
            }
        }
        return Double.parseDouble(Float.toString(value));
    }
}
