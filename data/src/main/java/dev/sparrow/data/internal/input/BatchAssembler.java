package dev.sparrow.data.internal.input;

import dev.sparrow.engine.internal.batch.Batch;
import dev.sparrow.engine.internal.batch.BatchFormat;
import dev.sparrow.engine.internal.batch.InputLists;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Memory;
import dev.sparrow.model.internal.encoding.EncodedRows;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Collects rows from many blocks, and lays them out feature by feature in one off-heap buffer. */
final class BatchAssembler {
    private final BatchFormat format;
    private final MemorySegment memory;
    private final EncodedRows[] sources;
    private final int[] rows;
    private final EncodedRows copies;
    private int size;

    BatchAssembler(BatchFormat format) {
        this.format = format;
        memory = Arena.ofAuto().allocate(format.maxBytes(), Long.BYTES);
        sources = new EncodedRows[format.maxExamples()];
        rows = new int[format.maxExamples()];
        copies = new EncodedRows(format, format.maxExamples());
    }

    boolean isFull() {
        return size == rows.length;
    }

    boolean isEmpty() {
        return size == 0;
    }

    void add(EncodedRows source, int row) {
        sources[size] = source;
        rows[size++] = row;
    }

    /** Copies the rows collected so far, because their blocks are about to be reused. */
    void detach() {
        for (int i = copies.size(); i < size; i++) {
            copies.append(sources[i], rows[i]);
            sources[i] = copies;
            rows[i] = i;
        }
    }

    /** The batch stays valid until the next one is finished. */
    Batch finish() {
        Buffer buffer = Buffer.of(memory);
        writeDense(
                format.labels(buffer, size).address(),
                format.numbers(buffer, size).address());
        InputLists.Builder lists = format.lists(buffer, size).build(format.features());
        for (int feature = 0; feature < format.features(); feature++) {
            var form = new InputLists.Form(size, idsOf(feature), Long.BYTES, InputLists.Bounds.LENGTHS, false);
            InputLists.Entry list = lists.add(form);
            writeList(feature, list.ids().address(), list.bounds().address());
        }
        var batch = new Batch(buffer.slice(0, format.listsOffset(size) + lists.bytes()), size);
        size = 0;
        copies.clear();
        return batch;
    }

    /** Also makes sure that the ids will fit. */
    private void writeDense(long labels, long numbers) {
        long ids = 0;
        for (int i = 0; i < size; i++) {
            EncodedRows source = sources[i];
            Memory.setFloat(labels, i, source.label(rows[i]));
            for (int n = 0; n < format.numbers(); n++) {
                Memory.setFloat(numbers, (long) i * format.numbers() + n, source.number(rows[i], n));
            }
            ids += source.bagStart(rows[i] + 1, 0) - source.bagStart(rows[i], 0);
        }
        if (ids > format.maxIds()) {
            throw BatchFormat.tooManyIds(ids, format.maxIds());
        }
    }

    private int idsOf(int feature) {
        int ids = 0;
        for (int i = 0; i < size; i++) {
            ids += sources[i].bagEnd(rows[i], feature) - sources[i].bagStart(rows[i], feature);
        }
        return ids;
    }

    private void writeList(int feature, long ids, long lengths) {
        int next = 0;
        for (int i = 0; i < size; i++) {
            EncodedRows source = sources[i];
            int from = source.bagStart(rows[i], feature);
            int to = source.bagEnd(rows[i], feature);
            Memory.setInt(lengths, i, to - from);
            for (int id = from; id < to; id++) {
                Memory.setLong(ids, next++, source.id(id));
            }
        }
    }
}
