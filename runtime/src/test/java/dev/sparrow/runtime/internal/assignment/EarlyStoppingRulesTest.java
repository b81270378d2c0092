package dev.sparrow.runtime.internal.assignment;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EarlyStoppingRulesTest {
    @Test
    void onlyALargeLogOfManyIdsGetsOnePass() {
        assertThat(EarlyStopping.mostEpochs(true, 2_000_000, 500_000)).isOne();
        assertThat(EarlyStopping.mostEpochs(true, 2_000_000, 300)).isEqualTo(100);
        assertThat(EarlyStopping.mostEpochs(true, 100_000, 50_000)).isEqualTo(100);
        assertThat(EarlyStopping.mostEpochs(false, 2_000_000, 500_000)).isEqualTo(100);
    }
}
