package dev.sparrow.model.internal.export;

import dev.sparrow.device.internal.memory.Memory;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/**
 * Finds ids in an export with deltas, one layer at a time from the newest. Frequent ids are in the newest deltas, so most never
 * reach the large layers. As in {@link Locator}, each pass is tight. For one thread at a time.
 */
final class LayeredSearch {
    /** Some of the ids, as their indexes, feature by feature. */
    private static final class IdList {
        int[] ids = {};
        final int[] ends;

        IdList(int features) {
            ends = new int[features];
        }
    }

    private final LayeredTable[] tables;
    private final int depth;
    private final int lastTouched;

    /** Those that no layer has had so far. A feature's start where its ids do. */
    private final IdList pending;

    /** Those that the current layer's directory does not rule out. They lie back to back. */
    private final IdList likely;

    private long[] ids = {};
    private long[] homes = {};
    private long[] places = {};

    /** With a table for each feature. Every entry has a byte {@code lastTouched} after its start. */
    LayeredSearch(LayeredTable[] tables, int lastTouched) {
        this.tables = tables;
        this.lastTouched = lastTouched;
        depth = Stream.of(tables).mapToInt(LayeredTable::depth).max().orElse(0);
        pending = new IdList(tables.length);
        likely = new IdList(tables.length);
    }

    /** Sets each id's place to its weights, or to {@link PackedTable#ABSENT}. The arrays have room for one more. */
    void find(long[] allIds, long[] allHomes, long[] allPlaces, IntUnaryOperator startOfFeature) {
        ids = allIds;
        homes = allHomes;
        places = allPlaces;
        if (pending.ids.length < ids.length) {
            pending.ids = new int[ids.length];
            likely.ids = new int[ids.length];
        }
        for (int feature = 0; feature < tables.length; feature++) {
            listAll(feature, startOfFeature.applyAsInt(feature), startOfFeature.applyAsInt(feature + 1));
        }
        for (int age = 0; age < depth; age++) {
            for (int feature = 0; feature < tables.length; feature++) {
                if (age < tables[feature].depth()) {
                    readSlots(tables[feature].layer(age), startOfFeature.applyAsInt(feature), pending.ends[feature]);
                }
            }
            int count = 0;
            for (int feature = 0; feature < tables.length; feature++) {
                if (age < tables[feature].depth()) {
                    count = guess(feature, tables[feature].layer(age), startOfFeature.applyAsInt(feature), count);
                }
                likely.ends[feature] = count;
            }
            touchGuesses(count);
            for (int feature = 0; feature < tables.length; feature++) {
                if (age < tables[feature].depth()) {
                    confirm(feature, tables[feature].layer(age), feature == 0 ? 0 : likely.ends[feature - 1]);
                }
            }
        }
        for (int feature = 0; feature < tables.length; feature++) {
            for (int at = startOfFeature.applyAsInt(feature); at < pending.ends[feature]; at++) {
                places[pending.ids[at]] = PackedTable.ABSENT;
            }
        }
    }

    private void listAll(int feature, int from, int to) {
        LayeredTable table = tables[feature];
        for (int id = from; id < to; id++) {
            homes[id] = table.homeOf(ids[id]);
            pending.ids[id] = id;
        }
        pending.ends[feature] = to;
    }

    private void readSlots(PackedTable layer, int from, int to) {
        for (int at = from; at < to; at++) {
            int id = pending.ids[at];
            places[id] = Memory.longAt(layer.slotOf(homes[id]), 0);
        }
    }

    /** Moves pending ids to the likely ones, of which there are so many. It has no branch, which could not be predicted. */
    private int guess(int feature, PackedTable layer, int from, int likelyCount) {
        int count = likelyCount;
        int left = from;
        for (int at = from, to = pending.ends[feature]; at < to; at++) {
            int id = pending.ids[at];
            int hasSpan = layer.spanCount(homes[id], places[id]);
            places[id] = layer.guess(homes[id], places[id]);
            likely.ids[count] = id;
            count += hasSpan;
            pending.ids[left] = id;
            left += 1 - hasSpan;
        }
        pending.ends[feature] = left;
        return count;
    }

    /** The store keeps the JIT from dropping the reads. */
    private void touchGuesses(int count) {
        int bits = 0;
        for (int at = 0; at < count; at++) {
            long guess = places[likely.ids[at]];
            bits |= Memory.byteAt(guess, 0) | Memory.byteAt(guess, lastTouched);
        }
        likely.ids[count] = bits;
    }

    private void confirm(int feature, PackedTable layer, int from) {
        LayeredTable table = tables[feature];
        for (int at = from, to = likely.ends[feature]; at < to; at++) {
            int id = likely.ids[at];
            long entry = layer.rowOf(places[id]) == homes[id] ? places[id] : layer.entryOf(homes[id]);
            if (entry == PackedTable.ABSENT) {
                pending.ids[pending.ends[feature]++] = id;
            } else {
                places[id] = table.weightsFrom(ids[id], homes[id], entry);
            }
        }
    }
}
