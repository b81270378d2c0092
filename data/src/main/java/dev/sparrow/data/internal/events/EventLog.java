package dev.sparrow.data.internal.events;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DataSettings;
import dev.sparrow.config.internal.EventSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.DatasetUse;
import dev.sparrow.data.internal.input.PassListener;
import dev.sparrow.data.internal.input.Projection;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.data.internal.source.ReadOptions;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.events.TemporaryMemory;
import dev.sparrow.model.internal.events.Vocabulary;
import dev.sparrow.model.internal.schema.Schema;
import dev.sparrow.model.internal.schema.Targets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Files of events, opened. */
public final class EventLog implements AutoCloseable {
    /** A position in the sequence is an int, and each user takes one more. */
    private static final long MOST_ROWS = 1_000_000_000;

    /** Takes the cells of an event's user and item, and its time. */
    @FunctionalInterface
    interface Receiver {
        void event(Cells users, Cells items, int row, long time);
    }

    private final Dataset dataset;
    private final EventSettings columns;
    private final boolean skipsBadRows;
    private long anonymous;
    private long timeless;

    private EventLog(Dataset dataset, EventSettings given, boolean skipsBadRows) {
        this.dataset = dataset;
        this.skipsBadRows = skipsBadRows;
        columns = new EventSettings(
                columnOf(dataset, given.user(), "user"),
                columnOf(dataset, given.item(), "item"),
                given.time().map(time -> columnOf(dataset, time, "time")));
        if (names().stream().distinct().count() < names().size()) {
            throw new BadInputException(
                    "The user, the item and the time each need a column of their own, but they have "
                            + Wording.some(names()) + ".");
        }
        if (dataset.rows() > MOST_ROWS) {
            throw new BadInputException("The files have " + Wording.count(dataset.rows()) + " events, but the limit is "
                    + Wording.count(MOST_ROWS) + ". Give only the latest.");
        }
    }

    public static EventLog open(List<Path> paths, EventSettings columns, DataSettings data, PassListener listener) {
        Dataset dataset = open(paths, columns.item(), data, listener);
        try {
            return new EventLog(dataset, columns, data.skipBadRows());
        } catch (RuntimeException e) {
            dataset.close();
            throw e;
        }
    }

    /** The users that one column of some files names, each once, in order. */
    public static Vocabulary usersIn(
            List<Path> paths, String column, DataSettings data, TemporaryMemory memory, Consumer<String> note) {
        try (Dataset dataset = open(paths, column, data, PassListener.NONE)) {
            String name = columnOf(dataset, column, "user");
            var users = new IdNumbers(memory);
            new RowScan(data.skipBadRows())
                    .run(dataset, new Projection(dataset, List.of(name)), "reading users", (block, row) -> {
                        if (!IdNumbers.isMissing(block, block.column(0), row, name)) {
                            users.numberOf(block.column(0), row);
                        }
                    })
                    .ifPresent(note);
            return users.finish();
        }
    }

    /** The header is known by this column. */
    static Dataset open(List<Path> paths, String column, DataSettings data, PassListener listener) {
        return Dataset.open(
                paths,
                new ReadOptions(data.files(), Optional.of(column), List.of(), true),
                DatasetUse.inOrder(listener));
    }

    /** A name or a position, as the first file spells it. */
    static String columnOf(Dataset dataset, String given, String role) {
        String name = dataset.header().resolve(given);
        if (name.isEmpty() || !dataset.header().columns().contains(name)) {
            throw dataset.files().getFirst().noSuchColumn(given, " for the " + role);
        }
        return name;
    }

    public Dataset dataset() {
        return dataset;
    }

    /** As the files spell them. */
    public EventSettings columns() {
        return columns;
    }

    /** Hands over each event that has a user and an item, in file order. */
    void read(Receiver receiver, Consumer<String> note) {
        var projection = new Projection(dataset, names());
        Optional<EventTimes> times = columns.time().map(time -> new EventTimes(dataset, projection, time, 2));
        new RowScan(skipsBadRows)
                .run(dataset, projection, "reading events", (block, row) -> take(block, row, times, receiver))
                .ifPresent(note);
        dataset.notes(new Schema(Targets.NONE, List.of())).forEach(note);
        if (anonymous > 0) {
            note.accept("Left out " + Wording.count(anonymous) + " of " + Wording.count(dataset.rows())
                    + " rows, whose user or item is empty, or a word such as NA.");
        }
        if (timeless > 0) {
            note.accept(Wording.count(timeless) + " of " + Wording.count(dataset.rows())
                    + " events have no time, and count as their user's earliest.");
        }
    }

    @Override
    public void close() {
        dataset.close();
    }

    private void take(CellBlock block, int row, Optional<EventTimes> times, Receiver receiver) {
        if (IdNumbers.isMissing(block, block.column(0), row, columns.user())
                || IdNumbers.isMissing(block, block.column(1), row, columns.item())) {
            anonymous++;
            return;
        }
        long time = times.isPresent() ? times.get().read(block, row) : 0;
        timeless += time == EventTimes.MISSING ? 1 : 0;
        receiver.event(block.column(0), block.column(1), row, time);
    }

    private List<String> names() {
        return Stream.concat(Stream.of(columns.user(), columns.item()), columns.time().stream())
                .toList();
    }
}
