package dev.sparrow.model.internal.encoding;

import dev.sparrow.engine.internal.batch.BatchFormat;
import java.util.Arrays;

/** Examples as the model takes them, row by row. One thread fills it; it is cleared and reused. */
public final class EncodedRows {
    private final int numberCount;
    private final int bagCount;
    private final float[] labels;
    private final float[] numbers;
    /** Where each bag's ids start, and one more for the end. */
    private final int[] bagStarts;

    private long[] ids;
    private int size;
    private int nextNumber;
    private int nextBag;
    private int nextId;

    public EncodedRows(BatchFormat format, int capacity) {
        numberCount = format.numbers();
        bagCount = format.features();
        labels = new float[capacity];
        numbers = new float[capacity * numberCount];
        bagStarts = new int[capacity * bagCount + 1];
        ids = new long[capacity * bagCount];
    }

    public void clear() {
        size = 0;
        nextNumber = 0;
        nextBag = 0;
        nextId = 0;
    }

    public void endRow() {
        size++;
    }

    /** Forgets the row being built. */
    public void dropRow() {
        nextNumber = size * numberCount;
        nextBag = size * bagCount;
        nextId = bagStarts[nextBag];
    }

    public void append(EncodedRows source, int row) {
        setLabel(source.label(row));
        for (int index = 0; index < numberCount; index++) {
            addNumber(source.number(row, index));
        }
        for (int feature = 0; feature < bagCount; feature++) {
            for (int id = source.bagStart(row, feature); id < source.bagEnd(row, feature); id++) {
                addId(source.id(id));
            }
            endBag();
        }
        endRow();
    }

    public int size() {
        return size;
    }

    public float label(int row) {
        return labels[row];
    }

    public float number(int row, int index) {
        return numbers[row * numberCount + index];
    }

    public int bagStart(int row, int feature) {
        return bagStarts[row * bagCount + feature];
    }

    public int bagEnd(int row, int feature) {
        return bagStarts[row * bagCount + feature + 1];
    }

    public long id(int index) {
        return ids[index];
    }

    void setLabel(float label) {
        labels[size] = label;
    }

    void addNumber(float value) {
        numbers[nextNumber++] = value;
    }

    void addId(long id) {
        if (nextId == ids.length) {
            ids = Arrays.copyOf(ids, 2 * ids.length);
        }
        ids[nextId++] = id;
    }

    void endBag() {
        bagStarts[++nextBag] = nextId;
    }
}
