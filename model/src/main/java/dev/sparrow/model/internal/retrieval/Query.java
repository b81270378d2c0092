package dev.sparrow.model.internal.retrieval;

import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.events.Vocabulary;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Whom to find items for: a history, and the items to leave out. */
public final class Query {
    private final int[] history;
    private final int[] excluded;

    /** The history is the earliest first. It holds only items that an event has. */
    private Query(int[] history, int[] excluded) {
        this.history = history.clone();
        this.excluded = excluded.clone();
        Arrays.sort(this.excluded);
    }

    public static Query of(int[] history, boolean keepsSeen) {
        return new Query(history, keepsSeen ? new int[0] : history);
    }

    /** That of a user of the events, or else of one with no history. */
    public static Query ofUser(Events events, String id, boolean keepsSeen) {
        int user = events.users().find(id);
        return of(user == Vocabulary.ABSENT ? new int[0] : events.historyOf(user), keepsSeen);
    }

    /** The items are the earliest first. As in the events, one that comes twice in a row counts once. */
    public static Query ofItems(Events events, List<String> ids, boolean keepsSeen) {
        int[] known = ids.stream()
                .mapToInt(events.items()::find)
                .filter(item -> item != Vocabulary.ABSENT)
                .toArray();
        int[] history = IntStream.range(0, known.length)
                .filter(at -> events.count(known[at]) > 0 && (at == 0 || known[at] != known[at - 1]))
                .map(at -> known[at])
                .toArray();
        return new Query(history, keepsSeen ? new int[0] : known);
    }

    public boolean hasHistory() {
        return history.length > 0;
    }

    public boolean allows(int item) {
        return Arrays.binarySearch(excluded, item) < 0;
    }

    /** Fills the keys with those of the latest items, the very latest first, and returns how many it has. */
    int latestKeys(Events events, long[] keys) {
        int count = Math.min(keys.length, history.length);
        for (int back = 0; back < count; back++) {
            keys[back] = events.key(history[history.length - 1 - back]);
        }
        return count;
    }
}
