package dev.sparrow.model.internal.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTextTest {
    @Test
    void whatJavaWritesReadsAsItsInstant() {
        var random = new Random(1);
        for (int trial = 0; trial < 5000; trial++) {
            OffsetDateTime time = Instant.ofEpochSecond(
                            random.nextLong(-3_000_000_000L, 5_000_000_000L),
                            trial % 2 * random.nextLong(1_000_000_000))
                    .atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 57)));
            assertThat(minutes(time.toString())).as(time.toString()).isEqualTo(Math.floorDiv(time.toEpochSecond(), 60));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1970-01-02",
                "1970/1/2",
                "1970-01-02 00:00:59 UTC",
                "1970-01-02 1:00+01",
                "1970-01-01 22:30 GMT-0130"
            })
    void otherSpellingsAreRead(String text) {
        assertThat(minutes(text)).isEqualTo(TimeText.MINUTES_PER_DAY);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2023-02-29",
                "2024-13-01",
                "2024-00-10",
                "2024-01-01 24:00",
                "2024-01-01 10",
                "2024-01-01 10:00 PM",
                "2024-01-01 10:00 EST",
                "2024-01/01",
                "abcd-01-01",
                "2024-01-011"
            })
    void anythingElseIsNoTime(String text) {
        assertThat(minutes(text)).isEqualTo(TimeText.NONE);
    }

    private static long minutes(String text) {
        return TimeText.minutes(text.getBytes(StandardCharsets.UTF_8), 0, text.length());
    }
}
