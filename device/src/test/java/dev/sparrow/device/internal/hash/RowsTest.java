package dev.sparrow.device.internal.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.TableSpec;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RowsTest {
    @Test
    void anExactRowGivesItsIdBack() {
        LongStream.concat(
                        LongStream.of(0, 1, TableSpec.EXACT_ROWS - 1),
                        new Random(1).longs(1000, 0, TableSpec.EXACT_ROWS))
                .forEach(id -> assertThat(Rows.idOfExact(Rows.exactRow(id))).isEqualTo(id));
    }

    @Test
    void idsThatDifferOnlyInTheirUpperBitsHaveOtherRows() {
        assertThat(LongStream.range(0, 4).map(upper -> Rows.exactRow(upper << 62 | 7)))
                .doesNotHaveDuplicates()
                .allMatch(row -> row >= 0 && row < TableSpec.EXACT_ROWS);
    }

    @Test
    void idsInARowSpreadEvenlyOverTheShards() {
        int[] counts = new int[16];
        LongStream.range(0, 16_000).forEach(id -> counts[(int) (Rows.exactRow(id) >>> 58)]++);
        assertThat(IntStream.of(counts)).allMatch(count -> Math.abs(count - 1000) < 130);
    }
}
