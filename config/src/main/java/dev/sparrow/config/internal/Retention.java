package dev.sparrow.config.internal;

import com.fasterxml.jackson.databind.PropertyNamingStrategies.KebabCaseStrategy;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import dev.sparrow.config.internal.json.Within;

/**
 * When an id of an exact table gets its row, and loses it.
 *
 * @param minCount the use at which it gets it
 * @param expireAfter the training steps without a use after which it loses it, and its count; 0 for never
 */
@JsonNaming(KebabCaseStrategy.class)
public record Retention(
        @Within(min = 1, max = MOST) int minCount,
        @Within(max = MOST) int expireAfter) {
    public static final int MOST = 1 << 30;
    public static final Retention EVERY_ID = new Retention(1, 0);

    static Retention read(Section table) {
        return new Retention(table.integer("min-count", 1, MOST), table.integer("expire-after", 0, MOST));
    }

    public boolean keepsEveryId() {
        return equals(EVERY_ID);
    }

    /** Whether an id that was last used in the turn {@code stamp} has expired once {@code turn} is over. Turns may wrap round. */
    public boolean hasExpired(int stamp, long turn) {
        return expireAfter > 0 && (int) turn - stamp >= expireAfter;
    }
}
