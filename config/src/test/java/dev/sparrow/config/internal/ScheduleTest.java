package dev.sparrow.config.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    @ParameterizedTest
    @CsvSource({
        "none, 1, 0.25",
        "none, 4, 1",
        "none, 14, 1",
        "linear, 5, 1",
        "linear, 10, 0.6",
        "linear, 15, 0.2",
        "linear, 99, 0.2",
        "cosine, 5, 1",
        "cosine, 7, 0.9236068",
        "cosine, 10, 0.6",
        "cosine, 99, 0.2"
    })
    void theRateRisesAndThenDecaysOverTheRestOfTheRun(String decay, long step, double factor) {
        Schedule schedule = Overrides.NONE
                .with("train", "{warmup-steps = 4, decay-to = 0.2, decay = " + decay + "}")
                .settings()
                .train()
                .schedule();
        assertThat(schedule.over(14).factor(step)).isCloseTo(factor, within(1e-7));
    }
}
