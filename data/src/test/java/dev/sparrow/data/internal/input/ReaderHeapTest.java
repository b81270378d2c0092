package dev.sparrow.data.internal.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.exchange.Spread;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReaderHeapTest {
    private static final int EPOCHS = 8;
    private static final int MANY_BLOCKS = 200;
    private static final int SMALLEST_OBJECT = 16;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"false, 1", "true, 1", "true, 2"})
    void aLargerBatchTakesNotOneObjectMoreForEachRow(boolean screened, int nodes) throws IOException {
        long few = bytesPerBatch(2, screened, nodes);
        long many = bytesPerBatch(MANY_BLOCKS, screened, nodes);

        assertThat(few).isPositive();
        assertThat(many - few).isLessThan(MANY_BLOCKS * Dataset.BLOCK_ROWS / nodes * SMALLEST_OBJECT / 2);
    }

    /** A batch is the whole log. The least counts, since the first epochs grow buffers. */
    private long bytesPerBatch(int blocks, boolean screened, int nodes) throws IOException {
        int rows = blocks * Dataset.BLOCK_ROWS;
        Stream<String> lines = IntStream.range(0, rows).mapToObj(r -> r % 2 + "," + r % 97 + ".5,u" + r % 89);
        Path file = Files.write(
                folder.resolve(blocks + ".csv"),
                Stream.concat(Stream.of("y,price,user"), lines).toList());
        Settings settings = Datasets.LABELLED
                .with("train", "{ batch-size = " + rows + ", epochs = " + EPOCHS + " }")
                .settings();
        try (var dataset = Dataset.open(List.of(file))) {
            Inference.Result inferred = Inference.infer(dataset, settings);
            ModelSpec model = inferred.model();
            if (screened) {
                Screening.skipBadRows(dataset, model, true);
            }
            BatchFormat format = model.batchFormat(settings.train(), TableLoad.idsPerBatch(inferred.loads()));
            try (var reader = new BatchReader(
                    new BlockEncoder(dataset, model, true, Split.ALL),
                    InputOrder.of(dataset, settings.train(), model, inferred.loads(), false),
                    InputOrder.Cursor.START,
                    new Spread(Collections.nCopies(nodes, 1), 0),
                    format,
                    List.of(),
                    Runnable::run)) {
                // The last epoch has no next one to parse.
                return IntStream.range(0, EPOCHS - 1)
                        .mapToLong(_ -> bytesOfNextBatch(reader, rows))
                        .min()
                        .orElseThrow();
            }
        }
    }

    private static long bytesOfNextBatch(BatchReader reader, int rows) {
        var threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long before = threads.getCurrentThreadAllocatedBytes();
        int examples = reader.next().orElseThrow().examplesInAll();
        long bytes = threads.getCurrentThreadAllocatedBytes() - before;
        assertThat(examples).isEqualTo(rows);
        return bytes;
    }
}
