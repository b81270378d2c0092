package dev.sparrow.config.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecimalsTest {
    @ParameterizedTest
    @CsvSource({"8.6E-4, 0.00086", "-1E-4, -0.0001", "1.25E7, 12500000", "0.25, 0.25", "0, 0.0", "NaN, NaN"})
    void aNumberHasNoExponent(String number, String text) {
        assertThat(Decimals.ofFloat(Float.parseFloat(number))).isEqualTo(text);
        assertThat(Decimals.ofDouble(Double.parseDouble(number))).isEqualTo(text);
    }

    @Test
    void everyNumberReadsBackAsItself() {
        var random = new SplittableRandom(1);
        for (int at = 0; at < 10_000; at++) {
            float single = Float.intBitsToFloat(random.nextInt());
            double wide = Double.longBitsToDouble(random.nextLong());
            assertThat(Float.compare(Float.parseFloat(Decimals.ofFloat(single)), single))
                    .isZero();
            assertThat(Double.compare(Double.parseDouble(Decimals.ofDouble(wide)), wide))
                    .isZero();
        }
    }
}
