package dev.sparrow.model.internal.export;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.PackedRows;
import dev.sparrow.model.internal.encoding.EncodedRows;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the weights of some rows' ids in an export. The ids go through passes so tight that many cache misses are under
 * way at once: first of the directories, and then of the entries. For one thread at a time.
 */
final class Locator {
    private final LayeredTable[] tables;
    private final int lastTouched;

    /** Null unless some table has a delta. */
    private final @Nullable LayeredSearch layered;

    /** Bags are numbered feature by feature, and each ends where the next starts. */
    private final int[] bagStarts;

    private int examples;
    private long[] ids = new long[0];
    private long[] homes = new long[0];
    private long[] places = new long[0];

    /** The weights that the ids have in their lists, if any has one. */
    private float[] factors = {};

    private boolean hasFactors;

    Locator(ExportFile export, int maxExamples) {
        tables = export.model().features().stream()
                .map(feature -> export.table(feature.table()))
                .toArray(LayeredTable[]::new);
        int narrowest =
                export.model().tables().stream().mapToInt(TableSpec::dim).min().orElse(1);
        lastTouched = Math.min(63, Integer.BYTES + PackedRows.rowBytes(narrowest, export.bits()) - 1);
        layered =
                Stream.of(tables).anyMatch(table -> table.depth() > 1) ? new LayeredSearch(tables, lastTouched) : null;
        bagStarts = new int[tables.length * maxExamples + 1];
    }

    void locate(EncodedRows rows, int firstRow, int rowCount) {
        examples = rowCount;
        int firstBag = firstRow * tables.length;
        int count = rows.bagStart(firstBag + rowCount * tables.length) - rows.bagStart(firstBag);
        if (ids.length <= count) {
            ids = new long[2 * count + 1];
            homes = new long[ids.length];
            places = new long[ids.length];
            factors = new float[ids.length];
        }
        hasFactors = rows.hasWeights();
        for (int feature = 0; feature < tables.length; feature++) {
            listIds(rows, firstBag + feature, feature * examples);
            if (hasFactors) {
                listFactors(rows, firstBag + feature, start(feature, 0));
            }
        }
        if (layered == null) {
            findInBase(count);
        } else {
            layered.find(ids, homes, places, feature -> start(feature, 0));
        }
    }

    private void findInBase(int count) {
        for (int feature = 0; feature < tables.length; feature++) {
            findSlots(tables[feature], start(feature, 0), start(feature + 1, 0));
        }
        readSlots(count);
        for (int feature = 0; feature < tables.length; feature++) {
            guess(tables[feature].base(), start(feature, 0), start(feature + 1, 0));
        }
        touchGuesses(count);
        for (int feature = 0; feature < tables.length; feature++) {
            confirm(tables[feature], start(feature, 0), start(feature + 1, 0));
        }
    }

    /** The index of a bag's first id. */
    int start(int feature, int example) {
        return bagStarts[feature * examples + example];
    }

    /** The address of an id's packed weights, or {@link PackedTable#ABSENT}. */
    long weights(int id) {
        return places[id];
    }

    float factor(int id) {
        return hasFactors ? factors[id] : 1;
    }

    void read(int feature, int id, long target) {
        tables[feature].read(places[id], homes[id], target);
    }

    private void listIds(EncodedRows rows, int firstSource, int firstBag) {
        int next = bagStarts[firstBag];
        for (int example = 0; example < examples; example++) {
            int from = rows.bagStart(firstSource + example * tables.length);
            int to = rows.bagStart(firstSource + example * tables.length + 1);
            if (to - from == 1) {
                ids[next++] = rows.id(from);
            } else {
                for (int id = from; id < to; id++) {
                    ids[next++] = rows.id(id);
                }
            }
            bagStarts[firstBag + example + 1] = next;
        }
    }

    private void listFactors(EncodedRows rows, int firstSource, int firstId) {
        int next = firstId;
        for (int bag = firstSource; bag < firstSource + examples * tables.length; bag += tables.length) {
            for (int id = rows.bagStart(bag); id < rows.bagStart(bag + 1); id++) {
                factors[next++] = rows.weight(id);
            }
        }
    }

    private void findSlots(LayeredTable table, int from, int to) {
        PackedTable base = table.base();
        for (int id = from; id < to; id++) {
            long home = table.homeOf(ids[id]);
            homes[id] = home;
            places[id] = base.slotOf(home);
        }
    }

    private void readSlots(int count) {
        for (int id = 0; id < count; id++) {
            places[id] = Memory.longAt(places[id], 0);
        }
    }

    private void guess(PackedTable table, int from, int to) {
        for (int id = from; id < to; id++) {
            places[id] = table.guess(homes[id], places[id]);
        }
    }

    /** The description at the file's end is longer than the reach of these reads. The store keeps the JIT from dropping them. */
    private void touchGuesses(int count) {
        int bits = 0;
        for (int id = 0; id < count; id++) {
            bits |= Memory.byteAt(places[id], 0) | Memory.byteAt(places[id], lastTouched);
        }
        places[count] = bits;
    }

    private void confirm(LayeredTable table, int from, int to) {
        for (int id = from; id < to; id++) {
            places[id] = table.confirm(ids[id], homes[id], places[id]);
        }
    }
}
