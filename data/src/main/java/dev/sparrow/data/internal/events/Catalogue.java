package dev.sparrow.data.internal.events;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.DatasetEncoder;
import dev.sparrow.data.internal.input.PassListener;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.data.internal.source.Header;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.events.ItemColumns;
import dev.sparrow.model.internal.events.TemporaryMemory;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A file with a row for each item, whose other columns describe it. */
public final class Catalogue implements AutoCloseable {
    /** A longer list keeps its first ids, so that one item cannot swell every batch. */
    private static final int LONGEST_LIST = 256;

    /** A category with more values for each row, such as a title, would only be a second id. */
    private static final double MOST_VALUES_PER_ROW = 0.8;

    private final Dataset dataset;
    private final String key;
    private final boolean skipsBadRows;
    private final ModelSpec model;
    private final List<String> notes;

    /** For each bag, the most ids that an item has. */
    private final int[] longest;

    private Catalogue(Dataset dataset, String item, Settings settings) {
        this.dataset = dataset;
        key = EventLog.columnOf(dataset, item, "item");
        skipsBadRows = settings.data().skipBadRows();
        Inference.Result inferred = Inference.ofCatalogue(dataset, key, settings);
        if (inferred.model().schema().columns().stream()
                .anyMatch(column ->
                        column instanceof Column.Category list && list.history().isPresent())) {
            throw new BadInputException("A catalogue's lists are summed, so none can have pooling = attention.");
        }
        notes = inferred.notes();
        model = withoutSecondIds(inferred.model(), settings);
        longest = new int[model.schema().bags().size() + (model.schema().numberCount() > 0 ? 1 : 0)];
    }

    /** The key has the name of the log's item column. If the log's columns have no names, it is the first. */
    public static Catalogue open(List<Path> paths, String itemColumn, Settings settings, PassListener listener) {
        String item = Header.position(itemColumn).isPresent() ? "0" : itemColumn;
        Dataset dataset = EventLog.open(paths, item, settings.data(), listener);
        try {
            return new Catalogue(dataset, item, settings);
        } catch (RuntimeException e) {
            dataset.close();
            throw e;
        }
    }

    public Dataset dataset() {
        return dataset;
    }

    /** Its columns and their tables. */
    public ModelSpec model() {
        return model;
    }

    /** Once it has been read: the most ids that an item has in one of its bags. The numbers are the last. */
    public int longest(int bag) {
        return longest[bag];
    }

    /** Numbers the items that no event has, too. */
    ItemColumns read(IdNumbers items, TemporaryMemory memory, Consumer<String> note) {
        int seen = items.size();
        Buffer rowByItem = memory.ints(seen + dataset.rows());
        var encoder = new DatasetEncoder(dataset, model, false, 1, List.of(key));
        var bags = new Bags(memory);
        new RowScan(skipsBadRows)
                .run(dataset, encoder.projection(), "reading items", (block, row) -> {
                    Cells keys = encoder.extraColumn(block, 0);
                    if (IdNumbers.isMissing(block, keys, row, key)) {
                        throw new BadRowException(
                                block.place(row, key) + "the item is missing. Every row of a catalogue needs one.");
                    }
                    bags.encoded.clear();
                    encoder.encode(block, row, bags.encoded);
                    int item = items.numberOf(keys, row);
                    if (Memory.intAt(rowByItem.address(), item) != 0) {
                        throw new BadInputException(
                                block.place(row, key) + "the item " + Wording.quote(keys.string(row))
                                        + " is in the catalogue twice. Give each item one row.");
                    }
                    Memory.setInt(rowByItem.address(), item, bags.addEncoded());
                })
                .ifPresent(note);
        notes.forEach(note);
        dataset.notes(model.schema()).forEach(note);
        int added = items.size() - seen;
        if (added == bags.rows) {
            throw new BadInputException("No item of the events is in the column " + Wording.quote(key) + " of "
                    + dataset.files().getFirst().path()
                    + ", so its other columns cannot be learnt. Write the ids alike in both.");
        }
        note.accept("The catalogue describes " + Wording.count(bags.rows - added) + " of the " + Wording.count(seen)
                + " items that the events have" + (added == 0 ? "." : ", and " + Wording.count(added) + " more."));
        return new ItemColumns(rowByItem, bags.ends.contents(), bags.ids.contents(), bags.weights.contents());
    }

    @Override
    public void close() {
        dataset.close();
    }

    private ModelSpec withoutSecondIds(ModelSpec inferred, Settings settings) {
        Set<String> named = settings.data().features().keySet().stream()
                .map(dataset.header()::spelling)
                .collect(Collectors.toSet());
        Set<String> dropped = inferred.schema().columns().stream()
                .filter(column -> column instanceof Column.Category category
                        && !category.isList()
                        && !named.contains(category.name())
                        && (double) requireNonNull(inferred.schema().idCounts().get(category.table()))
                                        .ids()
                                > MOST_VALUES_PER_ROW * (double) dataset.rows())
                .map(Column::name)
                .collect(Collectors.toSet());
        ModelSpec lean = inferred.withColumns(inferred.schema().columns().stream()
                .map(column -> dropped.contains(column.name())
                        ? new Column.Ignored(column.name(), "nearly every item has a value of its own")
                        : column)
                .distinct()
                .toList());
        return lean.with(
                lean.tables().stream()
                        .filter(table -> !dropped.contains(table.name()))
                        .toList(),
                lean.dense());
    }

    /** The rows so far. Each bag's weights have the length 1 if they were all 1, so that no column outweighs the id. */
    private final class Bags {
        final EncodedRows encoded = new EncodedRows(model.rowFormat(), 1);
        final GrowingArray ends;
        final GrowingArray ids;
        final GrowingArray weights;
        final int lookedUp = model.schema().bags().size();
        final int numbers = model.schema().numberCount();
        int rows;

        Bags(TemporaryMemory memory) {
            ends = new GrowingArray(memory);
            ids = new GrowingArray(memory);
            weights = new GrowingArray(memory);
        }

        /** Returns the row's number from 1. */
        int addEncoded() {
            for (int bag = 0; bag < lookedUp; bag++) {
                int first = encoded.bagStart(bag);
                int length = Math.min(LONGEST_LIST, encoded.bagStart(bag + 1) - first);
                for (int id = first; id < first + length; id++) {
                    add(encoded.id(id), encoded.weight(id), length);
                }
                end(bag, length);
            }
            if (numbers > 0) {
                for (int number = 0; number < numbers; number++) {
                    add(number, encoded.number(number), numbers);
                }
                end(lookedUp, numbers);
            }
            return ++rows;
        }

        private void add(long id, float weight, int length) {
            ids.addLong(id);
            weights.addFloat(weight / (float) Math.sqrt(length));
        }

        private void end(int bag, int length) {
            longest[bag] = Math.max(longest[bag], length);
            ends.addLong(ids.bytes() / Long.BYTES);
        }
    }
}
