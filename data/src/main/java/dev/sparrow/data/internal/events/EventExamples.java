package dev.sparrow.data.internal.events;

import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.ExampleBlocks;
import dev.sparrow.data.internal.input.Permutation;
import dev.sparrow.data.internal.input.ReadAhead;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.events.TowerInputs;
import dev.sparrow.model.internal.schema.Retrieval;
import java.util.Arrays;

/**
 * The examples of two towers: an event's item, the history before it, and some random items. Each is a function of the seed, the epoch
 * and its place, and the places are shuffled over the whole log. Thread-safe.
 */
public final class EventExamples implements ExampleBlocks {
    /** The last pass takes so many others for each held-out event, so that the model does not drift to those alone. */
    private static final int OTHERS_IN_LAST_PASS = 3;

    /** It has no epoch's key. */
    private static final int LAST_PASS = -1;

    private final Events events;
    private final Retrieval retrieval;
    private final TowerInputs inputs;
    private final TrainSettings train;
    private final boolean isLastPass;
    private final int seenItems;
    private final long count;

    /** The last pass has the held-out events, and all others do not. */
    public EventExamples(Events events, Retrieval retrieval, TrainSettings train, boolean isLastPass) {
        this.events = events;
        this.retrieval = retrieval;
        this.train = train;
        this.isLastPass = isLastPass;
        inputs = new TowerInputs(retrieval, events);
        seenItems = events.seenItems();
        count = isLastPass
                ? events.heldOut() + Math.min(events.trainingExamples(), (long) OTHERS_IN_LAST_PASS * events.heldOut())
                : events.trainingExamples();
    }

    @Override
    public long blocks() {
        return Math.ceilDiv(count, Dataset.BLOCK_ROWS);
    }

    @Override
    public int rowsIn(long block, int slices) {
        return (int) Math.min(Dataset.BLOCK_ROWS, count - block * Dataset.BLOCK_ROWS);
    }

    @Override
    public void encode(long block, int slices, int epoch, ReadAhead ahead, EncodedRows rows) {
        long key = Hashes.at(Hashes.at(Hashes.text("events"), train.seed()), isLastPass ? LAST_PASS : epoch);
        var order = new Permutation(count, Hashes.at(key, -1));
        var others = new Permutation(events.trainingExamples(), Hashes.at(key, -2));
        long[] keys = new long[retrieval.longestHistory()];
        long first = block * Dataset.BLOCK_ROWS;
        int[] positions = new int[rowsIn(block, slices)];
        for (int at = 0; at < positions.length; at++) {
            long example = train.shuffle() ? order.at(first + at) : first + at;
            if (isLastPass) {
                example = example < events.heldOut()
                        ? events.trainingExamples() + example
                        : others.at(example - events.heldOut());
            }
            positions[at] = (int) example;
        }
        // Each in a loop of its own, so that the cache misses of the examples overlap.
        Arrays.setAll(positions, at -> events.positionOf(positions[at]));
        int[] items = new int[positions.length];
        Arrays.setAll(items, at -> events.itemAt(positions[at]));
        rows.clear();
        for (int at = 0; at < positions.length; at++) {
            add(positions[at], items[at], Hashes.at(key, first + at), keys, rows);
        }
    }

    @Override
    public String source() {
        return "the events";
    }

    private void add(int position, int target, long key, long[] keys, EncodedRows rows) {
        int length = 0;
        for (int item; length < keys.length && (item = events.itemAt(position - 1 - length)) != Events.BOUNDARY; ) {
            keys[length++] = events.key(item);
        }
        inputs.addHistory(rows, keys, length);
        addCandidate(target, Hashes.at(key, -1), rows);
        for (int negative = 0; negative < retrieval.negatives(); negative++) {
            addCandidate((int) Hashes.below(Hashes.at(key, negative), seenItems), Hashes.at(key, -2 - negative), rows);
        }
        inputs.endRow(rows, retrieval.candidates());
    }

    /**
     * The correction is the logarithm of the chance that a batch brings the item. A rare item often goes without its id, so that its
     * columns learn to stand for an item that is new.
     */
    private void addCandidate(int item, long noise, EncodedRows rows) {
        double users = isLastPass ? events.count(item) : events.trainingCount(item);
        double chance = users / (isLastPass ? events.exampleCount() : events.trainingExamples())
                + (double) retrieval.negatives() / seenItems;
        boolean withId = !events.columns().describes(item) || Hashes.fraction(noise) < users / (users + 1);
        inputs.addCandidate(rows, item, withId, (float) StrictMath.log(chance));
    }
}
