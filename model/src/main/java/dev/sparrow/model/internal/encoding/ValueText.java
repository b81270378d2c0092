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

/** The text that a CSV log would hold for a Java value. Scoring and the typed file formats share it, so their ids agree. */
public final class ValueText {
    private ValueText() {}

    /** Empty for anything but a single value of a kind that logs hold. */
    public static Optional<String> of(Object value) {
        return Optional.ofNullable(
                switch (value) {
                    case Double _, Float _ -> floating((Number) value);
                    case BigDecimal number when Math.abs(number.scale()) < 400 -> number.toPlainString();
                    case Number _, CharSequence _, Boolean _, Character _, Enum<?> _, UUID _ -> value.toString();
                    case Instant _, LocalDate _, LocalDateTime _, LocalTime _, OffsetDateTime _ -> value.toString();
                    case ZonedDateTime time -> time.toOffsetDateTime().toString();
                    default -> null;
                });
    }

    /** Whether the number is so large that neighbouring whole numbers share its bits. */
    static boolean hasLostDigits(Number number) {
        return Math.abs(number.doubleValue()) >= (number instanceof Float ? 0x1p24 : 0x1p53);
    }

    private static String floating(Number number) {
        double value = number.doubleValue();
        if (Double.isNaN(value)) {
            return "";
        }
        return value == Math.rint(value) && !hasLostDigits(number) ? Long.toString((long) value) : number.toString();
    }
}
