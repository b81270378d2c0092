package dev.sparrow.device.internal.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.RowFormat;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class InitialValuesTest {
    /** The next step's prefetch makes a new row again while this step looks it up. */
    @ParameterizedTest
    @EnumSource
    void aRowThatIsMadeAgainNeverShowsAnotherValue(Precision precision) {
        RowFormat format = new RowFormat(precision, Optimizer.ADAGRAD, 3);
        var values = new InitialValues(1, 0.5f, precision);
        try (var arena = Arena.ofShared()) {
            MemorySegment record =
                    arena.allocate(format.recordBytes(), Long.BYTES).fill((byte) -1);
            values.fillRecord(7, 0, format, record.address());
            MemorySegment made = arena.allocate(record.byteSize()).copyFrom(record);
            var maker = CompletableFuture.runAsync(() -> {
                for (int time = 0; time < 300_000; time++) {
                    values.fillRecord(7, 0, format, record.address());
                }
            });
            long changed = -1;
            while (!maker.isDone()) {
                changed = Math.max(changed, record.mismatch(made));
            }
            maker.join();
            assertThat(changed).isEqualTo(-1);
            assertThat(record.asSlice((long) format.columns() * precision.bytes())
                            .toArray(ValueLayout.JAVA_BYTE))
                    .containsOnly(0);
        }
    }
}
