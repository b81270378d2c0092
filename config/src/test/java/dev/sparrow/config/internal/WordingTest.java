package dev.sparrow.config.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WordingTest {
    @Test
    void aNounAgreesWithItsCount() {
        assertThat(Wording.count(0, "row")).isEqualTo("0 rows");
        assertThat(Wording.count(1, "row")).isEqualTo("1 row");
        assertThat(Wording.count(1200, "cross", "crosses")).isEqualTo("1,200 crosses");
    }
}
