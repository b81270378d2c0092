package dev.sparrow.model.internal.events;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Ascending;
import java.lang.foreign.ValueLayout;

/**
 * A log of events, user by user and in the order of time, in memory that is mapped. Items are numbered by how many users have had
 * them, the most popular first. All arrays but the keys hold ints. Thread-safe.
 *
 * @param keys for each item, a long: the id by which its table knows it
 * @param counts for each item, the users who have had it
 * @param trainingCounts the same without the held-out events
 * @param byTrainingCount the items in the order of those
 * @param starts for each user, the position of the first event
 * @param sequence the item of each event. A {@link #BOUNDARY} stands before each user's, and at the end
 * @param examples the position of each event in which a user first has an item. The held-out ones come last
 * @param heldOutUsers the user of each of those
 */
public record Events(
        Vocabulary users,
        Vocabulary items,
        Buffer keys,
        Buffer counts,
        Buffer trainingCounts,
        Buffer byTrainingCount,
        Buffer starts,
        Buffer sequence,
        Buffer examples,
        Buffer heldOutUsers,
        ItemColumns columns) {
    public static final int BOUNDARY = -1;

    /** Each has to have a float of its own, from 1 up. */
    public static final int MOST_ITEMS = 1 << 29;

    public long key(int item) {
        return Memory.longAt(keys.address(), item);
    }

    public int count(int item) {
        return Memory.intAt(counts.address(), item);
    }

    public int trainingCount(int item) {
        return Memory.intAt(trainingCounts.address(), item);
    }

    public int popularInTraining(int rank) {
        return Memory.intAt(byTrainingCount.address(), rank);
    }

    /** Those that an event has. The others are only in the catalogue. */
    public int seenItems() {
        return Ascending.countBelow(this, items.size(), (all, item) -> -all.count(item), 0);
    }

    public int itemAt(int position) {
        return Memory.intAt(sequence.address(), position);
    }

    public int exampleCount() {
        return (int) (examples.bytes() / Integer.BYTES);
    }

    public int heldOut() {
        return (int) (heldOutUsers.bytes() / Integer.BYTES);
    }

    public int trainingExamples() {
        return exampleCount() - heldOut();
    }

    public int positionOf(int example) {
        return Memory.intAt(examples.address(), example);
    }

    /** All items of a user, the earliest first. */
    public int[] historyOf(int user) {
        int start = Memory.intAt(starts.address(), user);
        int end = start;
        while (itemAt(end) != BOUNDARY) {
            end++;
        }
        return itemsBetween(start, end);
    }

    /** Those that came before one of the held-out events. */
    public int[] historyBeforeHeldOut(int index) {
        int start = Memory.intAt(starts.address(), Memory.intAt(heldOutUsers.address(), index));
        return itemsBetween(start, positionOf(trainingExamples() + index));
    }

    private int[] itemsBetween(int start, int end) {
        return sequence.slice((long) start * Integer.BYTES, (long) (end - start) * Integer.BYTES)
                .onHost()
                .toArray(ValueLayout.JAVA_INT);
    }
}
