package dev.sparrow.model.internal.encoding;

import dev.sparrow.device.internal.Head;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** Examples as the model takes them, row by row. One thread fills it; it is cleared and reused. */
public final class EncodedRows {
    /** The weight of a missing label. It counts for nothing, and still differs from that of a row that weighs 0. */
    private static final float MISSING = -0f;

    private final int numberCount;
    private final int bagCount;
    private final int targetFloats;
    private final float[] targets;
    private final float[] numbers;
    /** Where each bag's ids start, and one more for the end. */
    private final int[] bagStarts;

    private long[] ids;
    /** Those of the first {@link #weighed} ids. All later ones weigh 1, so rows without weights pay nothing. */
    private float[] weights = {};

    private int weighed;

    /** What one encoder of a cell leaves for the next. */
    private double[] itemNumbers = {};

    private boolean lastVectorIsMissing;
    private float rowWeight = 1;

    /** Room to turn a list round in. */
    private long[] turnedIds = {};

    private float[] turnedWeights = {};

    private long[] scratch = {};

    private int size;
    private int nextNumber;
    private int nextBag;
    private int nextId;

    public EncodedRows(BatchFormat format, int capacity) {
        numberCount = format.numbers();
        bagCount = format.features();
        targetFloats = format.targetFloats();
        targets = new float[capacity * targetFloats];
        numbers = new float[capacity * numberCount];
        bagStarts = new int[capacity * bagCount + 1];
        ids = new long[capacity * bagCount];
    }

    public static boolean isMissing(float labelWeight) {
        return Float.floatToRawIntBits(labelWeight) == Float.floatToRawIntBits(MISSING);
    }

    public void clear() {
        rowWeight = 1;
        size = 0;
        nextNumber = 0;
        nextBag = 0;
        nextId = 0;
        weighed = 0;
    }

    /** Gives back the room that longer lists than the present ones have left behind. */
    public void trim() {
        int needed = Math.max(nextId, bagStarts.length);
        if (ids.length > needed + needed / 2) {
            ids = Arrays.copyOf(ids, needed + needed / 8);
            weights = Arrays.copyOf(weights, weighed);
        }
    }

    public void endRow() {
        for (int at = size * targetFloats + 1;
                rowWeight != 1 && at < (size + 1) * targetFloats;
                at += Head.TARGET_FLOATS) {
            targets[at] *= rowWeight;
        }
        rowWeight = 1;
        size++;
    }

    /** Forgets the row being built. */
    public void dropRow() {
        rowWeight = 1;
        nextNumber = size * numberCount;
        nextBag = size * bagCount;
        nextId = bagStarts[nextBag];
        weighed = Math.min(weighed, nextId);
    }

    /** Reads from each cache line of the row but those of its ids. The result means nothing. */
    public int touchRow(int row) {
        int sum = Float.floatToRawIntBits(targets[row * targetFloats])
                + bagStarts[row * bagCount]
                + bagStarts[row * bagCount + bagCount / 2]
                + bagStarts[(row + 1) * bagCount];
        return numberCount == 0
                ? sum
                : sum
                        + Float.floatToRawIntBits(numbers[row * numberCount])
                        + Float.floatToRawIntBits(numbers[(row + 1) * numberCount - 1]);
    }

    public int touchIds(int row) {
        int first = bagStarts[row * bagCount];
        int last = bagStarts[(row + 1) * bagCount] - 1;
        int third = (last - first) / 3;
        return last < first ? 0 : (int) (ids[first] + ids[first + third] + ids[last - third] + ids[last]);
    }

    public void append(EncodedRows source, int row) {
        int firstId = source.bagStarts[row * bagCount];
        int count = source.bagStarts[(row + 1) * bagCount] - firstId;
        makeRoom(count);
        System.arraycopy(source.ids, firstId, ids, nextId, count);
        for (int id = firstId, end = Math.min(firstId + count, source.weighed); id < end; id++) {
            setWeight(nextId + id - firstId, source.weights[id]);
        }
        System.arraycopy(source.numbers, row * numberCount, numbers, nextNumber, numberCount);
        for (int bag = 1; bag <= bagCount; bag++) {
            bagStarts[nextBag + bag] = source.bagStarts[row * bagCount + bag] - firstId + nextId;
        }
        for (int at = 0; at < targetFloats; at++) {
            targets[size * targetFloats + at] = source.targets[row * targetFloats + at];
        }
        size++;
        nextNumber += numberCount;
        nextBag += bagCount;
        nextId += count;
    }

    /** With no room to spare, and with every row's weight times the factor. */
    public EncodedRows copy(BatchFormat format, float factor) {
        var copy = new EncodedRows(format, size);
        for (int row = 0; row < size; row++) {
            copy.append(this, row);
        }
        for (int at = 1; at < copy.targets.length; at += Head.TARGET_FLOATS) {
            copy.targets[at] *= factor;
        }
        return copy;
    }

    public int size() {
        return size;
    }

    public long heapBytes() {
        return ((long) targets.length + numbers.length + bagStarts.length + weights.length) * Float.BYTES
                + (long) ids.length * Long.BYTES;
    }

    public int idCount() {
        return nextId;
    }

    public int idCount(int feature) {
        int count = 0;
        for (int bag = feature; bag < nextBag; bag += bagCount) {
            count += bagStarts[bag + 1] - bagStarts[bag];
        }
        return count;
    }

    /** A binary label is 1 or 0. A missing one is 0. */
    public float label(int row, int label) {
        return targets[row * targetFloats + label * Head.TARGET_FLOATS];
    }

    /** The row's weight, unless the label {@link #isMissing}. */
    public float labelWeight(int row, int label) {
        return targets[row * targetFloats + label * Head.TARGET_FLOATS + 1];
    }

    /** All of a row's, as a {@link Head} takes them. */
    public void copyTargets(int row, float[] into) {
        System.arraycopy(targets, row * targetFloats, into, 0, targetFloats);
    }

    /** Where the ids of a bag start. Bags are numbered row by row, and each ends where the next starts. */
    public int bagStart(int bag) {
        return bagStarts[bag];
    }

    public long id(int index) {
        return ids[index];
    }

    /** What the row of the id at this index is multiplied by. */
    public float weight(int index) {
        return index < weighed ? weights[index] : 1;
    }

    /** Whether any id may weigh other than 1. */
    public boolean hasWeights() {
        return weighed > 0;
    }

    public boolean hasWeights(int feature) {
        for (int bag = feature; bag < nextBag && bagStarts[bag] < weighed; bag += bagCount) {
            for (int id = bagStarts[bag]; id < bagStarts[bag + 1]; id++) {
                if (weight(id) != 1) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Writes the weights of one feature's ids to this address. */
    public void copyWeights(int feature, long target) {
        int written = 0;
        for (int bag = feature; bag < nextBag; bag += bagCount) {
            for (int id = bagStarts[bag]; id < bagStarts[bag + 1]; id++) {
                Memory.setFloat(target, written++, weight(id));
            }
        }
    }

    public void copyNumbers(int firstRow, int rows, Buffer target) {
        MemorySegment.copy(
                numbers, firstRow * numberCount, target.onHost(), ValueLayout.JAVA_FLOAT, 0, rows * numberCount);
    }

    public void copyDense(Buffer toTargets, Buffer toNumbers) {
        MemorySegment.copy(targets, 0, toTargets.onHost(), ValueLayout.JAVA_FLOAT, 0, size * targetFloats);
        copyNumbers(0, size, toNumbers);
    }

    /** Writes one feature's ids, and the length of each of its bags, to these addresses. */
    public void copyFeature(int feature, long toIds, long toLengths) {
        int written = 0;
        for (int row = 0; row < size; row++) {
            int from = bagStarts[row * bagCount + feature];
            int to = bagStarts[row * bagCount + feature + 1];
            Memory.setInt(toLengths, row, to - from);
            if (to - from == 1) {
                Memory.setLong(toIds, written++, ids[from]);
                continue;
            }
            for (int id = from; id < to; id++) {
                Memory.setLong(toIds, written++, ids[id]);
            }
        }
    }

    /** Whether the bag that was ended last has no id. */
    boolean lastBagIsEmpty() {
        return bagStarts[nextBag] == bagStarts[nextBag - 1];
    }

    public float number(int index) {
        return numbers[index];
    }

    public float number(int row, int number) {
        return numbers[row * numberCount + number];
    }

    public int bagStart(int row, int bag) {
        return bagStarts[row * bagCount + bag];
    }

    /** Room for whoever works on these rows. */
    public long[] scratch(int length) {
        if (scratch.length < length) {
            scratch = new long[length];
        }
        return scratch;
    }

    public void setLabel(int label, float value) {
        setTarget(label, value, 1);
    }

    void setLabelMissing(int label) {
        setTarget(label, 0, MISSING);
    }

    /** Counts once the row ends. */
    void weigh(float weight) {
        rowWeight *= weight;
    }

    public void addNumber(float value) {
        numbers[nextNumber++] = value;
    }

    public void addId(long id) {
        makeRoom(1);
        ids[nextId++] = id;
    }

    /** Those of a bag of another's, with their weights. */
    void addIdsOf(EncodedRows source, int bag) {
        for (int id = source.bagStarts[bag]; id < source.bagStarts[bag + 1]; id++) {
            addId(source.ids[id]);
            weighLastId(source.weight(id));
        }
    }

    public void weighLastId(float weight) {
        setWeight(nextId - 1, weight);
    }

    /** Room for the numbers that a list holds, all 0. */
    double[] clearItemNumbers(int count) {
        if (itemNumbers.length < count) {
            itemNumbers = new double[count];
        }
        Arrays.fill(itemNumbers, 0, count, 0);
        return itemNumbers;
    }

    double itemNumber(int place) {
        return itemNumbers[place];
    }

    void setVectorMissing(boolean missing) {
        lastVectorIsMissing = missing;
    }

    boolean lastVectorIsMissing() {
        return lastVectorIsMissing;
    }

    /** Adds one row's cells from this encoder on, up to one that is not usual. Returns that encoder, or their count. */
    int addUsual(UsualCells usual, int row, int firstEncoder) {
        makeRoom((size + 1) * bagCount - nextBag);
        int number = nextNumber;
        int bag = nextBag;
        int id = nextId;
        int encoder = firstEncoder;
        for (int end = usual.encoders(); encoder < end; encoder++) {
            int index = usual.indexOf(row, encoder);
            int parts = usual.parts(index);
            if (parts == 0) {
                break;
            }
            if ((parts & UsualCells.NUMBER) != 0) {
                numbers[number++] = usual.number(index);
            }
            if ((parts & UsualCells.BAG) != 0) {
                // Whether a cell is missing cannot be predicted, so no branch asks.
                ids[id] = usual.id(index);
                id += parts / UsualCells.ID;
                bagStarts[++bag] = id;
            }
        }
        nextNumber = number;
        nextBag = bag;
        nextId = id;
        return encoder;
    }

    void addBag(long id) {
        addId(id);
        endBag();
    }

    public void endBag() {
        bagStarts[++nextBag] = nextId;
    }

    /** In the place of {@link #endBag}: makes so many bags of the last ids, one to each and the very last first. Returns how many have one. */
    int endHistory(int bags) {
        int first = bagStarts[nextBag];
        int length = Math.min(bags, nextId - first);
        if (turnedIds.length < length) {
            turnedIds = new long[bags];
            turnedWeights = new float[bags];
        }
        for (int at = 0; at < length; at++) {
            turnedIds[at] = ids[nextId - 1 - at];
            turnedWeights[at] = weight(nextId - 1 - at);
        }
        nextId = first;
        weighed = Math.min(weighed, first);
        for (int at = 0; at < length; at++) {
            ids[nextId] = turnedIds[at];
            setWeight(nextId++, turnedWeights[at]);
            endBag();
        }
        Arrays.fill(bagStarts, nextBag + 1, nextBag + 1 + bags - length, nextId);
        nextBag += bags - length;
        return length;
    }

    void setTarget(int label, float value, float weight) {
        targets[size * targetFloats + label * Head.TARGET_FLOATS] = value;
        targets[size * targetFloats + label * Head.TARGET_FLOATS + 1] = weight;
    }

    /** Weights are set in the order of their ids. */
    private void setWeight(int index, float weight) {
        if (weight != 1) {
            if (index >= weights.length) {
                weights = Arrays.copyOf(weights, ids.length);
            }
            Arrays.fill(weights, weighed, index, 1);
            weights[index] = weight;
            weighed = index + 1;
        }
    }

    private void makeRoom(int moreIds) {
        if (nextId + moreIds > ids.length) {
            ids = Arrays.copyOf(ids, Math.max(nextId + moreIds, 2 * ids.length));
        }
    }
}
