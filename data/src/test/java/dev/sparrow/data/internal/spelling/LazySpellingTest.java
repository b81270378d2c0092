package dev.sparrow.data.internal.spelling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.model.internal.encoding.NumberSpelling;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LazySpellingTest {
    @Test
    void onlyACellThatCouldMeanTwoThingsCostsAPassOverItsFile() {
        var passes = new AtomicInteger();
        var spelling = new LazySpelling(NumberSpelling.EITHER_MARK, () -> {
            passes.incrementAndGet();
            return NumberSpelling.DECIMAL_COMMA;
        });
        assertThat(spelling.guess("1")).isEqualTo("1");
        assertThat(spelling.toPlain("-25")).contains("-25");
        assertThat(passes).hasValue(0);

        assertThat(spelling.guess("1.234")).isEqualTo("1234");
        assertThat(spelling.toPlain("1,5")).contains("1.5");
        assertThat(passes).hasValue(1);
    }
}
