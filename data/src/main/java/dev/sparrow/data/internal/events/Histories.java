package dev.sparrow.data.internal.events;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.events.ItemColumns;
import dev.sparrow.model.internal.events.TemporaryMemory;
import dev.sparrow.model.internal.events.Vocabulary;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Lays out one user's history after another's, and then numbers the items by their popularity. For one thread. */
final class Histories {
    private final Vocabulary users;
    private final Vocabulary items;
    private final boolean holdsOut;
    private final TemporaryMemory memory;
    private final Buffer starts;
    private final Buffer sequence;
    private final Buffer examples;
    private final Buffer heldOutUsers;
    private final long heldOutPositions;

    /** These three go by the items' first numbers. The last has the user, from 1, who has last had the item. */
    private final Buffer counts;

    private final Buffer trainingCounts;
    private final long lastUsers;
    private int positions;
    private int trainingExamples;
    private int heldOut;

    Histories(Vocabulary users, Vocabulary items, int events, boolean holdsOut, TemporaryMemory memory) {
        this.users = users;
        this.items = items;
        this.holdsOut = holdsOut;
        this.memory = memory;
        starts = memory.ints(users.size());
        sequence = memory.ints(1L + events + users.size());
        examples = memory.ints(events);
        heldOutUsers = memory.ints(users.size());
        heldOutPositions = memory.ints(users.size()).address();
        counts = memory.ints(items.size());
        trainingCounts = memory.ints(items.size());
        lastUsers = memory.ints(items.size()).address();
        Memory.setInt(sequence.address(), positions++, Events.BOUNDARY);
    }

    Vocabulary users() {
        return users;
    }

    /** An item that comes twice in a row counts once. One that comes back later is in the history again, but is no example. */
    void add(int user, int events, IntUnaryOperator itemAt) {
        Memory.setInt(starts.address(), user, positions);
        int firstExample = trainingExamples;
        for (int event = 0; event < events; event++) {
            int item = itemAt.applyAsInt(event);
            if (Memory.intAt(lastUsers, item) != user + 1) {
                Memory.setInt(lastUsers, item, user + 1);
                Memory.setInt(examples.address(), trainingExamples++, positions);
                increase(counts, item, 1);
                increase(trainingCounts, item, 1);
            }
            if (item != Memory.intAt(sequence.address(), positions - 1)) {
                Memory.setInt(sequence.address(), positions++, item);
            }
        }
        Memory.setInt(sequence.address(), positions++, Events.BOUNDARY);
        if (holdsOut && trainingExamples - firstExample > 1) {
            int position = Memory.intAt(examples.address(), --trainingExamples);
            increase(trainingCounts, Memory.intAt(sequence.address(), position), -1);
            Memory.setInt(heldOutPositions, heldOut, position);
            Memory.setInt(heldOutUsers.address(), heldOut++, user);
        }
    }

    /** The columns go by the items' first numbers. */
    Events finish(ItemColumns columns) {
        Memory.copy(
                heldOutPositions,
                examples.address() + (long) trainingExamples * Integer.BYTES,
                (long) heldOut * Integer.BYTES);
        Buffer places = descending(place -> Memory.intAt(counts.address(), items.numberAt(place)));
        IntUnaryOperator firstNumberOf = item -> items.numberAt(Memory.intAt(places.address(), item));
        Buffer keys = memory.longs(items.size());
        long newNumbers = memory.ints(items.size()).address();
        for (int item = 0; item < items.size(); item++) {
            Memory.setLong(keys.address(), item, items.hashAt(Memory.intAt(places.address(), item)));
            Memory.setInt(newNumbers, firstNumberOf.applyAsInt(item), item);
        }
        for (int position = 0; position < positions; position++) {
            int item = Memory.intAt(sequence.address(), position);
            Memory.setInt(
                    sequence.address(), position, item == Events.BOUNDARY ? item : Memory.intAt(newNumbers, item));
        }
        Buffer inTraining = renumbered(trainingCounts, firstNumberOf);
        return new Events(
                users,
                renumberedItems(firstNumberOf, newNumbers),
                keys,
                renumbered(counts, firstNumberOf),
                inTraining,
                descending(item -> Memory.intAt(inTraining.address(), item)),
                starts,
                firstInts(sequence, positions),
                firstInts(examples, trainingExamples + heldOut),
                firstInts(heldOutUsers, heldOut),
                new ItemColumns(
                        renumbered(columns.rows(), firstNumberOf),
                        columns.bagEnds(),
                        columns.ids(),
                        columns.weights()));
    }

    /** The numbers below the count of items, by a count that each has. */
    private Buffer descending(IntUnaryOperator countOf) {
        long pairs = memory.longs(2L * items.size()).address();
        IntStream.range(0, items.size()).forEach(at -> PairSort.set(pairs, at, -countOf.applyAsInt(at), at));
        PairSort.sort(pairs, 0, items.size());
        return forEachItem(at -> (int) PairSort.second(pairs, at));
    }

    private Vocabulary renumberedItems(IntUnaryOperator firstNumberOf, long newNumbers) {
        var renumbered = new Vocabulary(
                memory.longs(2L * items.size()),
                memory.longs(items.size()),
                memory.allocate(items.text().bytes()));
        long end = 0;
        for (int at = 0; at < items.size(); at++) {
            PairSort.set(
                    renumbered.byHash().address(), at, items.hashAt(at), Memory.intAt(newNumbers, items.numberAt(at)));
            Buffer id = items.utf8(firstNumberOf.applyAsInt(at));
            Memory.copy(id.address(), renumbered.text().address() + end, id.bytes());
            end += id.bytes();
            Memory.setLong(renumbered.textEnds().address(), at, end);
        }
        return renumbered;
    }

    private Buffer renumbered(Buffer values, IntUnaryOperator firstNumberOf) {
        return forEachItem(item -> Memory.intAt(values.address(), firstNumberOf.applyAsInt(item)));
    }

    private Buffer forEachItem(IntUnaryOperator value) {
        Buffer values = memory.ints(items.size());
        IntStream.range(0, items.size()).forEach(item -> Memory.setInt(values.address(), item, value.applyAsInt(item)));
        return values;
    }

    private static Buffer firstInts(Buffer values, int count) {
        return values.slice(0, (long) count * Integer.BYTES);
    }

    private static void increase(Buffer values, int index, int amount) {
        Memory.setInt(values.address(), index, Memory.intAt(values.address(), index) + amount);
    }
}
