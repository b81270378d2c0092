package dev.sparrow.data.internal.events;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.events.ItemColumns;
import dev.sparrow.model.internal.events.TemporaryMemory;
import dev.sparrow.model.internal.events.Vocabulary;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Sorts a log's events by user and time. Those with one time keep the order of the files. Users are then taken in the order of their
 * hashes, so that nothing else of the files' order reaches the model.
 */
public final class EventsBuilder {
    private final TemporaryMemory memory;
    private final IdNumbers userNumbers;
    private final IdNumbers itemNumbers;

    /** For each event in file order, a pair: its time, and its user and its item. */
    private final long read;

    private int events;

    private EventsBuilder(long rows, TemporaryMemory memory) {
        this.memory = memory;
        userNumbers = new IdNumbers(memory);
        itemNumbers = new IdNumbers(memory);
        read = memory.longs(2 * rows).address();
    }

    /** The items' keys are their hashes. With {@code holdsOut}, the latest new item of each user who has several is held out. */
    public static Events build(
            EventLog log,
            Optional<Catalogue> catalogue,
            boolean holdsOut,
            TemporaryMemory memory,
            Consumer<String> note) {
        var builder = new EventsBuilder(log.dataset().rows(), memory);
        log.read(builder::add, note);
        if (builder.events == 0) {
            throw new BadInputException(
                    log.dataset().files().getFirst().path() + " has no row with both a user and an item.");
        }
        ItemColumns columns = catalogue
                .map(file -> file.read(builder.itemNumbers, memory, note))
                .orElseGet(() -> new ItemColumns(
                        memory.ints(builder.itemNumbers.size()), memory.ints(0), memory.ints(0), memory.ints(0)));
        if (builder.itemNumbers.size() > Events.MOST_ITEMS) {
            throw new BadInputException("There are " + Wording.count(builder.itemNumbers.size())
                    + " items, but the limit is " + Wording.count(Events.MOST_ITEMS) + ".");
        }
        var histories = new Histories(
                builder.userNumbers.finish(), builder.itemNumbers.finish(), builder.events, holdsOut, memory);
        builder.addUsersTo(histories);
        return histories.finish(columns);
    }

    private void add(Cells users, Cells items, int row, long time) {
        PairSort.set(
                read,
                events++,
                time,
                (long) userNumbers.numberOf(users, row) << Integer.SIZE | itemNumbers.numberOf(items, row));
    }

    private void addUsersTo(Histories histories) {
        Vocabulary users = histories.users();
        // Each user's count, then where the user's next event goes, and so at last where they end.
        long ends = memory.ints(users.size()).address();
        for (int event = 0; event < events; event++) {
            Memory.setInt(ends, userOf(event), Memory.intAt(ends, userOf(event)) + 1);
        }
        for (int user = 0, start = 0; user < users.size(); user++) {
            int count = Memory.intAt(ends, user);
            Memory.setInt(ends, user, start);
            start += count;
        }
        long byUser = memory.longs(2L * events).address();
        for (int event = 0; event < events; event++) {
            int place = Memory.intAt(ends, userOf(event));
            Memory.setInt(ends, userOf(event), place + 1);
            PairSort.set(
                    byUser,
                    place,
                    PairSort.first(read, event),
                    (long) event << Integer.SIZE | (int) PairSort.second(read, event));
        }
        for (int place = 0; place < users.size(); place++) {
            int user = users.numberAt(place);
            int start = user == 0 ? 0 : Memory.intAt(ends, user - 1);
            PairSort.sort(byUser, start, Memory.intAt(ends, user));
            histories.add(user, Memory.intAt(ends, user) - start, at -> (int) PairSort.second(byUser, start + at));
        }
    }

    private int userOf(int event) {
        return (int) (PairSort.second(read, event) >>> Integer.SIZE);
    }
}
