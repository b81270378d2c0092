package dev.sparrow.model.internal.linear;

import dev.sparrow.engine.internal.batch.Feature;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The examples that are fitted together. Their inputs are numbered like the weights: the bias, the numbers, and then the ids of
 * an {@link IdIndex}.
 */
final class Chunk {
    /** The same inputs, weight by weight: those of weight k are from {@code starts[k]} to {@code ends[k]}. */
    @SuppressWarnings("ArrayRecordComponent") // They are never compared.
    record Columns(int[] starts, int[] ends, int[] examples, float[] values) {}

    private final IdIndex index;
    private final int numberCount;
    private final int[] tableOfBag;
    private float[] targets = new float[0];
    private float[] numbers = new float[0];
    private int[] bagStarts = new int[1];
    private int[] ids = new int[0];
    private int size;

    Chunk(ModelSpec model, IdIndex index) {
        this.index = index;
        numberCount = model.schema().numberCount();
        tableOfBag = model.features().stream().mapToInt(Feature::table).toArray();
    }

    int size() {
        return size;
    }

    /** What the memory and the time of a fit follow. */
    long inputs() {
        return (long) size * (1 + numberCount)
                + Math.max(bagStarts[size * tableOfBag.length], size * tableOfBag.length);
    }

    /** The example's weight, negated for a negative. */
    float target(int example) {
        return targets[example];
    }

    void clear() {
        size = 0;
    }

    void add(EncodedRows rows, int row) {
        int bags = tableOfBag.length;
        int next = bagStarts[size * bags];
        makeRoom(next + rows.bagStart((row + 1) * bags) - rows.bagStart(row * bags));
        targets[size] = rows.label(row);
        for (int number = 0; number < numberCount; number++) {
            numbers[size * numberCount + number] = rows.number(row * numberCount + number);
        }
        for (int bag = 0; bag < bags; bag++) {
            for (int id = rows.bagStart(row * bags + bag); id < rows.bagStart(row * bags + bag + 1); id++) {
                ids[next++] = index.add(tableOfBag[bag], index.keyOf(tableOfBag[bag], rows.id(id)));
            }
            bagStarts[size * bags + bag + 1] = next;
        }
        size++;
    }

    /** The bags in {@code means} take the mean of their ids, and the others the sum. */
    Columns columns(BitSet means) {
        int firstId = 1 + numberCount;
        int[] starts = new int[firstId + index.size() + 1];
        Arrays.fill(starts, 1, firstId + 1, size);
        for (int id = 0; id < bagStarts[size * tableOfBag.length]; id++) {
            starts[firstId + ids[id] + 1] += ids[id] == IdIndex.ABSENT ? 0 : 1;
        }
        for (int weight = 1; weight < starts.length; weight++) {
            starts[weight] += starts[weight - 1];
        }
        int inputs = starts[starts.length - 1];
        var columns = new Columns(starts, starts.clone(), new int[inputs], new float[inputs]);
        for (int example = 0, bag = 0; example < size; example++) {
            put(columns, 0, example, 1);
            for (int number = 0; number < numberCount; number++) {
                put(columns, 1 + number, example, numbers[example * numberCount + number]);
            }
            for (int feature = 0; feature < tableOfBag.length; feature++, bag++) {
                float value = means.get(feature) ? 1f / (bagStarts[bag + 1] - bagStarts[bag]) : 1;
                for (int id = bagStarts[bag]; id < bagStarts[bag + 1]; id++) {
                    put(columns, firstId + ids[id], example, ids[id] == IdIndex.ABSENT ? 0 : value);
                }
            }
        }
        return columns;
    }

    /** An id that comes twice in an example is one input, or its curvature would be too small. */
    private static void put(Columns columns, int weight, int example, float value) {
        if (value == 0) {
            return;
        }
        int end = columns.ends[weight];
        if (end == columns.starts[weight] || columns.examples[end - 1] != example) {
            columns.examples[end] = example;
            columns.ends[weight] = ++end;
        }
        columns.values[end - 1] += value;
    }

    private void makeRoom(int idCount) {
        if (size == targets.length) {
            targets = Arrays.copyOf(targets, 256 + size + size / 2);
            numbers = Arrays.copyOf(numbers, targets.length * numberCount);
            bagStarts = Arrays.copyOf(bagStarts, targets.length * tableOfBag.length + 1);
        }
        if (idCount > ids.length) {
            ids = Arrays.copyOf(ids, idCount + idCount / 2);
        }
    }
}
