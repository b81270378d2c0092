package dev.sparrow.runtime.internal.stream;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.encoding.RowsFile;
import dev.sparrow.model.internal.published.LearntBatch;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The latest events that were learnt, by which a version is judged. They are kept in a file too, or a restart would let any version
 * pass. That file is no part of the model: if it cannot be read, there are just no events yet. For one thread.
 */
final class RecentEvents {
    private static final int VERSION = 1;
    private static final int MOST_EVENTS = 10_000;
    private static final int MOST_IDS = 2 << 20;
    /** The file is written again once so large a share of it is new. */
    private static final int STALE_SHARE = 4;

    private final Path file;
    private final BatchFormat format;
    private final Deque<LearntBatch> batches = new ArrayDeque<>();
    private long events;
    private long ids;
    private long unsaved;

    RecentEvents(Path folder, BatchFormat format) {
        file = folder.resolve("recent-events");
        this.format = format;
    }

    /** Those up to this step. Later ones will be learnt again. */
    void load(long lastStep) {
        batches.clear();
        events = 0;
        ids = 0;
        try {
            byte[] bytes = Files.readAllBytes(file);
            var input = new DataInputStream(new ByteArrayInputStream(bytes));
            if (input.readInt() == VERSION && input.readInt() == checksum(bytes, 2 * Integer.BYTES)) {
                for (EncodedRows rows : RowsFile.read(input, format)) {
                    var batch = new LearntBatch(input.readLong(), rows, RowsFile.readFloats(input, format.labels()));
                    if (batch.step() <= lastStep) {
                        add(batch);
                    }
                }
            }
        } catch (IOException _) {
            // A run writes it only once it has learnt something.
        }
        unsaved = 0;
    }

    void add(LearntBatch batch) {
        batches.add(batch);
        events += batch.rows().size();
        ids += batch.rows().idCount();
        unsaved += batch.rows().size();
        while (batches.size() > 1 && (events > MOST_EVENTS || ids > MOST_IDS)) {
            EncodedRows oldest = batches.remove().rows();
            events -= oldest.size();
            ids -= oldest.idCount();
        }
    }

    List<LearntBatch> batches() {
        return List.copyOf(batches);
    }

    /** Whether the file is due to be written. It then counts as written. */
    boolean takeStaleness() {
        boolean isStale = STALE_SHARE * unsaved > events;
        unsaved = isStale ? 0 : unsaved;
        return isStale;
    }

    /** For any thread. */
    void save(List<LearntBatch> taken) {
        try {
            var rows = new ByteArrayOutputStream();
            var output = new DataOutputStream(rows);
            RowsFile.write(taken.stream().map(LearntBatch::rows).toList(), format, output);
            for (LearntBatch batch : taken) {
                output.writeLong(batch.step());
                RowsFile.writeFloats(batch.priorOutputs(), output);
            }
            byte[] bytes = rows.toByteArray();
            FileIo.publish(file, channel -> {
                FileIo.writeFully(
                        channel,
                        ByteBuffer.allocate(2 * Integer.BYTES)
                                .putInt(VERSION)
                                .putInt(checksum(bytes, 0))
                                .flip());
                FileIo.writeFully(channel, ByteBuffer.wrap(bytes));
            });
        } catch (IOException e) {
            throw Wording.cannot("write", file, e);
        }
    }

    private static int checksum(byte[] bytes, int from) {
        var checksum = new CRC32C();
        checksum.update(bytes, from, bytes.length - from);
        return (int) checksum.getValue();
    }
}
