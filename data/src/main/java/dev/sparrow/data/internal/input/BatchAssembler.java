package dev.sparrow.data.internal.input;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.embedding.internal.batch.Batch;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.Piece;
import dev.sparrow.model.internal.encoding.EncodedRows;
import java.util.Arrays;
import java.util.List;

/** Collects rows from many blocks, and lays them out feature by feature in one off-heap buffer. */
final class BatchAssembler {
    private static final int ROWS_AT_ONCE = 64;

    private final String source;
    private final BatchFormat format;
    private final Buffer buffer;
    /** Copying a row reads its cache lines together, where a walk by feature would miss them one by one. */
    private final EncodedRows rows;

    /** Where each of those rows stands in the batch. */
    private final int[] places;

    private final EncodedRows[] waitingBlocks;
    private final int[] waitingRows;
    private int waiting;
    private int examples;

    /** For each bag, the ids at which a batch ends early, and those that it has. Empty if only its examples end it. */
    private final int[] room;

    private final int[] used;
    private boolean hasRunOut;

    /** Written so that the JIT keeps the loads that made it. */
    @SuppressWarnings("unused")
    private int touched;

    BatchAssembler(String source, BatchFormat format, List<Integer> roomByBag, Buffer buffer) {
        room = roomByBag.stream().mapToInt(Integer::intValue).toArray();
        used = new int[room.length];
        this.source = source;
        places = new int[format.maxExamples()];
        waitingBlocks = new EncodedRows[places.length];
        waitingRows = new int[places.length];
        this.format = format;
        this.buffer = buffer.slice(0, format.maxBytes());
        rows = new EncodedRows(format, format.maxExamples());
    }

    boolean isFull() {
        return hasRunOut || examples == format.maxExamples();
    }

    /** Counts the row's ids. If they do not fit, the batch is full. */
    boolean hasRoomFor(EncodedRows block, int row) {
        for (int bag = 0, at = row * room.length; bag < room.length; bag++, at++) {
            used[bag] += block.bagStart(at + 1) - block.bagStart(at);
            hasRunOut |= used[bag] > room[bag] && examples > 0;
        }
        return !hasRunOut;
    }

    boolean isEmpty() {
        return examples == 0;
    }

    /** Leaves a place for a row that another process reads. */
    void skip() {
        examples++;
    }

    /** The block must stay as it is until {@link #copyRows} or {@link #finish}. */
    void add(EncodedRows block, int row) {
        places[rows.size() + waiting] = examples++;
        waitingBlocks[waiting] = block;
        waitingRows[waiting++] = row;
    }

    void copyRows() {
        for (int from = 0; from < waiting; from += ROWS_AT_ONCE) {
            copyRows(from, Math.min(waiting, from + ROWS_AT_ONCE));
        }
        waiting = 0;
    }

    /** Shuffled rows have left the cache. Tight loops over many of them meet their misses together. */
    private void copyRows(int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            sum += waitingBlocks[i].touchRow(waitingRows[i]);
        }
        for (int i = from; i < to; i++) {
            sum += waitingBlocks[i].touchIds(waitingRows[i]);
        }
        touched = sum;
        for (int i = from; i < to; i++) {
            rows.append(waitingBlocks[i], waitingRows[i]);
            if (rows.idCount() > format.maxIds()) {
                throw JaggedBatch.tooManyIds("A batch from " + source, rows.idCount(), format.maxIds());
            }
        }
    }

    /** The batch stays valid until the next one is finished. */
    Piece finish() {
        copyRows();
        int size = rows.size();

        rows.copyDense(format.targets(buffer, size), format.numbers(buffer, size));
        InputLists.Builder lists = format.lists(buffer).build(format.features());
        for (int feature = 0; feature < format.features(); feature++) {
            boolean weighted = rows.hasWeights(feature);
            var form =
                    new InputLists.Form(size, rows.idCount(feature), Long.BYTES, InputLists.Bounds.LENGTHS, weighted);
            InputLists.Entry list = lists.add(form);
            rows.copyFeature(feature, list.ids().address(), list.bounds().address());
            if (weighted) {
                rows.copyWeights(feature, list.weights().address());
            }
        }
        rows.clear();
        var piece = new Piece(
                new Batch(buffer.slice(0, format.listsOffset() + lists.bytes()), size), row -> places[row], examples);
        examples = 0;
        hasRunOut = false;
        Arrays.fill(used, 0);
        return piece;
    }
}
