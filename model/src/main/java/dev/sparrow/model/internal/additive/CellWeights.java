package dev.sparrow.model.internal.additive;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.device.internal.hash.Hashes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The weights of the cells of all crosses. An entry is a long: 48 bits of a hash of the cross and the cell, and a float16. A cell that
 * has no entry weighs 0. Immutable.
 */
public final class CellWeights {
    /** Keeps a model's description to some 11 MB. */
    public static final int MOST = 1 << 20;

    public static final CellWeights NONE = new CellWeights(new long[0]);

    private static final int WEIGHT_BITS = Short.SIZE;

    /** Moves no score by a thousandth of itself. */
    private static final float NEGLIGIBLE = 5e-4f;

    private final long[] entries;

    /** Where the entries with each value of the upper bits start. */
    private final int[] starts;

    private final int shift;

    private CellWeights(long[] entries) {
        this.entries = entries;
        Arrays.sort(entries);
        int bits = Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(entries.length));
        shift = Long.SIZE - bits;
        starts = new int[(1 << bits) + 1];
        for (long entry : entries) {
            starts[slotOf(entry) + 1]++;
        }
        Arrays.parallelPrefix(starts, Integer::sum);
    }

    /** Adds to the weights of another. */
    public static final class Builder {
        private final CellWeights base;
        private final float[] sums;
        private final LongStream.Builder fresh = LongStream.builder();

        public Builder(CellWeights base) {
            this.base = base;
            sums = new float[base.entries.length];
            for (int at = 0; at < sums.length; at++) {
                sums[at] = weightOf(base.entries[at]);
            }
        }

        /** Once for each cell. */
        public void add(int cross, long cell, float weight) {
            long hash = hashOf(cross, cell);
            int found = base.find(hash);
            if (found >= 0) {
                sums[found] += weight;
            } else {
                fresh.add(entryOf(hash, weight));
            }
        }

        /** Keeps the largest. */
        public CellWeights build() {
            long[] all = LongStream.concat(
                            IntStream.range(0, sums.length).mapToLong(at -> entryOf(base.entries[at], sums[at])),
                            fresh.build())
                    .filter(entry -> Math.abs(weightOf(entry)) > NEGLIGIBLE)
                    .toArray();
            double least = all.length <= MOST
                    ? 0
                    : LongStream.of(all)
                            .mapToDouble(entry -> Math.abs(weightOf(entry)))
                            .sorted()
                            .toArray()[all.length - MOST - 1];
            return new CellWeights(LongStream.of(all)
                    .filter(entry -> Math.abs(weightOf(entry)) > least)
                    .toArray());
        }
    }

    /** Little-endian longs, which JSON has in base64. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static CellWeights of(byte[] bytes) {
        long[] entries = new long[bytes.length / Long.BYTES];
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(entries);
        if (bytes.length % Long.BYTES != 0
                || !LongStream.of(entries).allMatch(entry -> Float.isFinite(weightOf(entry)))) {
            throw new InvalidFieldException("cells", "whole entries with finite weights");
        }
        return new CellWeights(entries);
    }

    @JsonValue
    byte[] bytes() {
        ByteBuffer bytes = ByteBuffer.allocate(entries.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(entries);
        return bytes.array();
    }

    public int size() {
        return entries.length;
    }

    /** {@code cross} is the cross's place in the model. */
    public float weight(int cross, long cell) {
        int found = find(hashOf(cross, cell));
        return found < 0 ? 0 : weightOf(entries[found]);
    }

    long digest() {
        return LongStream.of(entries).map(entry -> Hashes.at(entry, 0)).sum();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CellWeights weights && Arrays.equals(entries, weights.entries);
    }

    @Override
    public int hashCode() {
        return entries.length;
    }

    private int find(long hash) {
        int slot = slotOf(hash);
        for (int at = starts[slot]; at < starts[slot + 1]; at++) {
            if ((entries[at] ^ hash) >>> WEIGHT_BITS == 0) {
                return at;
            }
        }
        return -1;
    }

    /** Rises with the signed value, as the entries do. */
    private int slotOf(long hash) {
        return (int) ((hash ^ Long.MIN_VALUE) >>> shift);
    }

    private static long hashOf(int cross, long cell) {
        return Hashes.at(cell, cross);
    }

    private static long entryOf(long hash, float weight) {
        return hash >>> WEIGHT_BITS << WEIGHT_BITS | Short.toUnsignedLong(Float.floatToFloat16(weight));
    }

    private static float weightOf(long entry) {
        return Float.float16ToFloat((short) entry);
    }
}
