package dev.sparrow.data.internal.input;

import dev.sparrow.engine.internal.batch.Batch;
import dev.sparrow.engine.internal.batch.BatchFormat;
import dev.sparrow.engine.internal.batch.InputLists;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.model.internal.encoding.EncodedRows;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Collects rows from many blocks, and lays them out feature by feature in one off-heap buffer. */
final class BatchAssembler {
    private final BatchFormat format;
    private final MemorySegment memory;
    /** Copying a row reads its cache lines together, where a walk by feature would miss them one by one. */
    private final EncodedRows rows;

    BatchAssembler(BatchFormat format) {
        this.format = format;
        memory = Arena.ofAuto().allocate(format.maxBytes(), Long.BYTES);
        rows = new EncodedRows(format, format.maxExamples());
    }

    boolean isFull() {
        return rows.size() == format.maxExamples();
    }

    boolean isEmpty() {
        return rows.size() == 0;
    }

    void add(EncodedRows source, int row) {
        rows.append(source, row);
        if (rows.idCount() > format.maxIds()) {
            throw BatchFormat.tooManyIds(format.maxIds());
        }
    }

    /** The batch stays valid until the next one is finished. */
    Batch finish() {
        int size = rows.size();
        Buffer buffer = Buffer.of(memory);
        rows.copyDense(format.labels(buffer, size), format.numbers(buffer, size));
        InputLists.Builder lists = format.lists(buffer, size).build(format.features());
        for (int feature = 0; feature < format.features(); feature++) {
            var form = new InputLists.Form(size, rows.idCount(feature), Long.BYTES, InputLists.Bounds.LENGTHS, false);
            InputLists.Entry list = lists.add(form);
            rows.copyFeature(feature, list.ids().address(), list.bounds().address());
        }
        rows.clear();
        return new Batch(buffer.slice(0, format.listsOffset(size) + lists.bytes()), size);
    }
}
