package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.data.internal.csv.BlockReader;
import dev.sparrow.data.internal.csv.CsvRows;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.data.internal.input.LogPart;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds how many ids a log can put into one batch: those of each column's longest lists, should they all meet. */
public final class BatchRoom {
    private static final byte[] ITEM_MARK = {CellText.ITEM_MARK};

    private BatchRoom() {}

    /**
     * The loads, with room for the batches of one more log. A table that has no load gets a guess. The log is read only if
     * the model has lists.
     */
    public static Map<String, TableLoad> widen(
            Map<String, TableLoad> loads, Log log, ModelSpec model, TrainSettings train) {
        List<Column.Category> lists = model.schema().columns().stream()
                .flatMap(column ->
                        column instanceof Column.Category list && list.isList() ? Stream.of(list) : Stream.empty())
                .toList();
        Map<String, ListLengths> lengths = new HashMap<>();
        if (!lists.isEmpty() && log.blocks() > 0) {
            List<int[]> cells = log.locate(lists.stream().map(Column::name).toList());
            ParallelScan.run(log, train.threads(), () -> scanner(log, lists, cells), (List<ListLengths> found) -> {
                for (int list = 0; list < lists.size(); list++) {
                    lengths.computeIfAbsent(lists.get(list).name(), _ -> new ListLengths())
                            .addAll(found.get(list));
                }
            });
        }
        Map<String, List<Column>> byTable =
                TableRules.usersByTable(model.schema().columns());
        Map<String, TableLoad> widened = new HashMap<>();
        for (TableSpec table : model.tables()) {
            List<Column> users = byTable.getOrDefault(table.name(), List.of());
            long ids = users.stream()
                    .mapToLong(user ->
                            idsPerBatch(user, lengths.getOrDefault(user.name(), new ListLengths()), train.batchSize()))
                    .sum();
            widened.put(
                    table.name(),
                    loads.getOrDefault(table.name(), TableLoad.guess(table, users.size()))
                            .withRoomFor(ids));
        }
        return widened;
    }

    /** Any cell may give one id, whatever its lengths say. */
    static long idsPerBatch(Column column, ListLengths lengths, int batchSize) {
        return column instanceof Column.Category category && category.isList()
                ? Math.max(batchSize, lengths.mostItemsIn(batchSize))
                : batchSize;
    }

    private static Function<ParallelScan.Blocks, List<ListLengths>> scanner(
            Log log, List<Column.Category> lists, List<int[]> cellsByFile) {
        var reader = new BlockReader();
        CsvRows row = reader.cells();
        byte[][] separators = lists.stream()
                .map(list -> list.separator().getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        return blocks -> {
            List<ListLengths> found =
                    Stream.generate(ListLengths::new).limit(lists.size()).toList();
            for (long block = blocks.first(); block < blocks.end(); block++) {
                LogPart part = log.partOf(block);
                int[] cells = cellsByFile.get(part.index());
                part.open(block, reader);
                while (reader.next()) {
                    for (int list = 0; list < cells.length && row.isWellFormed(); list++) {
                        found.get(list)
                                .add(
                                        countItems(
                                                separators[list],
                                                row.text(),
                                                row.from(cells[list]),
                                                row.to(cells[list])),
                                        1);
                    }
                }
            }
            return found;
        };
    }

    /** Missing items count too, which errs on the safe side. */
    private static int countItems(byte[] separator, byte[] text, int from, int to) {
        boolean typed = CellText.isMarkedList(text, from, to);
        byte[] between = typed ? ITEM_MARK : separator;
        int items = 0;
        for (int start = typed ? from + 1 : from;
                start < to;
                start = CellText.find(between, text, start, to) + between.length) {
            items++;
        }
        return items;
    }
}
