package dev.sparrow.runtime.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.actors.internal.timeline.Activity;
import dev.sparrow.actors.internal.timeline.Span;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BottleneckTest {
    @ParameterizedTest
    @CsvSource({
        "STORE_WAIT, 0, 90, The row store limited, 60%",
        "STORE_WAIT, 0, 30, The input limited, 50%",
        "PREFETCH, 10, 70, Prefetching limited, 50%",
        "PEER_WAIT, 20, 80, The exchange limited, 60%",
        "DENSE_BACKWARD, 20, 70, Compute limited, 90%"
    })
    void aGapInComputeIsLaidToWhatWentOnMeanwhile(Activity meanwhile, long from, long to, String cause, String share) {
        assertThat(new Bottleneck(gapWith(new Span(0, meanwhile, 2, from, to))).line())
                .startsWith(cause)
                .contains(share);
    }

    @Test
    void anotherDevicesStoreIsNotToBlame() {
        assertThat(new Bottleneck(gapWith(new Span(1, Activity.STORE_WAIT, 2, 0, 100))).share(Bottleneck.Use.STORE))
                .isZero();
    }

    @Test
    void theTimelinesOfNodesAreJoinedWhole(@TempDir Path folder) {
        var late = new Span(1, Activity.STORE_WAIT, 2, 30, 70);
        List<String> files = List.of(
                TimelineFile.write(new Timeline(List.of(late)), folder), TimelineFile.write(gapWith(null), folder));

        assertThat(TimelineFile.take(folder, files)).isEqualTo(gapWith(late));
        assertThat(folder).isEmptyDirectory();
    }

    private static Timeline gapWith(Span other) {
        var before = new Span(0, Activity.FORWARD, 1, 0, 20);
        var after = new Span(0, Activity.SPARSE_UPDATE, 1, 80, 100);
        return new Timeline(other == null ? List.of(before, after) : List.of(before, other, after));
    }
}
