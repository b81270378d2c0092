package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.ParallelScan;
import dev.sparrow.data.internal.input.Projection;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.encoding.ListReader;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Finds how many ids a log can put into one batch: those of each column's longest lists, should they all meet. */
public final class BatchRoom {
    /** Room in a scored batch for lists of this mean length, if the model has seen such. */
    private static final int ROOMY_LIST = 64;

    private BatchRoom() {}

    /**
     * The loads, with room for the batches of one more log. A table that has no load gets a guess. The log is read only if
     * the model has lists.
     */
    public static Map<String, TableLoad> widen(
            Map<String, TableLoad> loads, Dataset dataset, ModelSpec model, TrainSettings train) {
        List<Column.Category> lists = model.schema().columns().stream()
                .flatMap(column ->
                        column instanceof Column.Category list && list.isList() ? Stream.of(list) : Stream.empty())
                .toList();
        Map<String, ListLengths> lengths = new HashMap<>();
        if (!lists.isEmpty() && dataset.blocks() > 0) {
            var cells = new Projection(dataset, lists.stream().map(Column::name).toList());
            ParallelScan.run(
                    dataset,
                    "measuring lists",
                    train.threads(),
                    () -> scanner(lists, cells),
                    (List<ListLengths> found) -> {
                        for (int list = 0; list < lists.size(); list++) {
                            lengths.computeIfAbsent(lists.get(list).name(), _ -> new ListLengths())
                                    .addAll(found.get(list));
                        }
                    });
        }
        return withRoom(
                loads,
                model,
                user -> idsPerBatch(user, lengths.getOrDefault(user.name(), new ListLengths()), train.batchSize()));
    }

    /** For each bag, the ids that a batch gets room for if it may end early. That takes no pass, and any row fits. */
    public static List<Integer> forScoring(ModelSpec model, TrainSettings train) {
        return model.schema().columns().stream()
                .flatMap(column -> Collections.nCopies(column.bags(), scoredIds(column, train.batchSize())).stream())
                .toList();
    }

    /** The loads that have the room of {@link #forScoring}. */
    public static Map<String, TableLoad> scoringLoads(ModelSpec model, TrainSettings train) {
        return withRoom(Map.of(), model, user -> (long) user.bags() * scoredIds(user, train.batchSize()));
    }

    /** The loads for batches that end only once they are past the room of {@link #forScoring}, as those of a stream do. */
    public static Map<String, TableLoad> streamLoads(ModelSpec model, TrainSettings train) {
        return withRoom(
                Map.of(),
                model,
                user -> (long) user.bags() * scoredIds(user, train.batchSize())
                        + (isPooledList(user) ? CellText.LONGEST_LIST : 0));
    }

    private static boolean isPooledList(Column column) {
        return column instanceof Column.Category list
                && list.isList()
                && list.history().isEmpty();
    }

    private static int scoredIds(Column column, int batchSize) {
        return column instanceof Column.Category list && isPooledList(list)
                ? Math.max(CellText.LONGEST_LIST, Math.clamp(list.longest(), 1, ROOMY_LIST) * batchSize)
                : batchSize;
    }

    private static Map<String, TableLoad> withRoom(
            Map<String, TableLoad> loads, ModelSpec model, ToLongFunction<Column> idsOfUser) {
        Map<String, List<Column>> byTable =
                TableRules.usersByTable(model.schema().columns());
        Map<String, TableLoad> widened = new HashMap<>();
        for (TableSpec table : model.tables()) {
            List<Column> users = byTable.getOrDefault(table.name(), List.of());
            long ids = users.stream().mapToLong(idsOfUser).sum();
            widened.put(
                    table.name(),
                    loads.getOrDefault(
                                    table.name(),
                                    TableLoad.guess(
                                            table,
                                            users.stream()
                                                    .mapToInt(Column::bags)
                                                    .sum()))
                            .withRoomFor(ids));
        }
        return widened;
    }

    /** Any cell may give one id, whatever its lengths say. */
    static long idsPerBatch(Column column, ListLengths lengths, int batchSize) {
        return column instanceof Column.Category category && category.isList()
                ? Math.clamp(
                        lengths.mostItemsIn(batchSize),
                        batchSize,
                        category.history().isPresent() ? (long) batchSize * category.bags() : Long.MAX_VALUE)
                : batchSize;
    }

    private static Function<ParallelScan.Blocks, List<ListLengths>> scanner(
            List<Column.Category> lists, Projection projection) {
        var cells = new CellBlock();
        List<ListReader> readers = lists.stream().map(ListReader::of).toList();
        return blocks -> {
            List<ListLengths> found =
                    Stream.generate(ListLengths::new).limit(lists.size()).toList();
            for (long block = blocks.first(); block < blocks.end(); block++) {
                projection.read(block, cells, () -> {
                    for (int list = 0; list < lists.size(); list++) {
                        for (int row = 0; row < cells.piece().rows(); row++) {
                            // Missing items count too, which errs on the safe side.
                            found.get(list)
                                    .add(
                                            ParsedLists.itemsOf(readers.get(list)::read, cells.column(list), row)
                                                    .size(),
                                            1);
                        }
                    }
                });
            }
            return found;
        };
    }
}
