package dev.sparrow.data.internal.infer;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.IdFrequencies;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSettings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sizes a table, and says how it is used, from the columns that use it. */
public record TableRules(DatasetProfile profile, Settings settings) {
    private static final long MIN_ROWS = 1 << 14;
    private static final long ROOMY_ROWS = 1 << 20;

    /** Just under 128, so that the error of a count does not double the table of a round number of ids. */
    private static final long ROOMY_ROWS_PER_ID = 126;

    private static final long HASHED_ROWS_PER_ID = 4;
    private static final long COLLISION_FREE_ROWS_PER_ID = 2;

    /** The columns of each table, in the order of the model's tables. */
    static Map<String, List<Column>> usersByTable(List<Column> columns) {
        Map<String, List<Column>> byTable = new LinkedHashMap<>();
        for (Column column : columns) {
            column.bag()
                    .ifPresent(bag -> byTable.computeIfAbsent(bag.table(), _ -> new ArrayList<>())
                            .add(column.feature()));
        }
        return byTable;
    }

    TableSpec table(String name, List<Column> users) {
        TableSettings table = settings.table(name);
        for (Column user : users) {
            if (!(user instanceof Column.Category) && (users.size() > 1 || settings.shapesTable(name))) {
                throw new BadInputException("The table " + Wording.quote(name) + " belongs to the "
                        + (user instanceof Column.Time ? "time" : "number") + " column " + Wording.quote(user.name())
                        + ", so it cannot be shared or sized. Set "
                        + Wording.key("data", "features", user.name(), "kind") + " = category, or use another table.");
            }
        }
        long ids = distinctIds(users);
        if (hasFixedIds(users.getFirst())) {
            return table.toSpec(name, ids, IdMapping.IDENTITY);
        }
        if (users.getFirst() instanceof Column.Numeric) {
            return table.toSpec(name, rowsFor(ids, IdMapping.HASH), IdMapping.HASH);
        }
        table.requireSizeIfIdentity(name);
        return table.toSpec(name, () -> rowsFor(ids, table.ids()));
    }

    long distinctIds(List<Column> users) {
        return switch (users.getFirst()) {
            case Column.Time time -> time.part().rows();
            case Column.Numeric number
            when number.embedding() instanceof Column.Embedding.Buckets buckets ->
                buckets.bounds().size() + 1L;
            default ->
                ColumnProfile.distinctIds(
                        profiles(users),
                        users.stream()
                                .flatMap(user -> (user instanceof Column.Category category
                                                ? category.literals()
                                                : List.<String>of())
                                        .stream())
                                .toList());
        };
    }

    TableLoad load(List<Column> users, long distinctIds) {
        int batchSize = settings.train().batchSize();
        long idsPerBatch = users.stream()
                .mapToLong(user ->
                        BatchRoom.idsPerBatch(user, profile.column(user.name()).lengths(), batchSize))
                .sum();
        if (users.getFirst() instanceof Column.Time) {
            return new TableLoad(1, 1, (double) distinctIds, 0).withRoomFor(idsPerBatch);
        }
        return new TableLoad(
                users.stream().mapToInt(Column::bags).sum(),
                users.stream().mapToDouble(this::idsPerExample).sum(),
                (double) distinctIds,
                frequencies(users),
                idsPerBatch);
    }

    /** Few ids get room enough that hardly two share a row. Many get a few rows each, of which the unused take no memory. */
    public static long rowsFor(long ids, IdMapping mapping) {
        long rowsPerId = mapping == IdMapping.ZCH ? COLLISION_FREE_ROWS_PER_ID : HASHED_ROWS_PER_ID;
        long rows = Math.max(Math.clamp(ROOMY_ROWS_PER_ID * ids, MIN_ROWS, ROOMY_ROWS), rowsPerId * ids);
        return Math.min(TableSpec.MAX_ROWS, Long.highestOneBit(2 * rows - 1));
    }

    /** A number's buckets hold about equal shares of its cells. */
    private IdFrequencies frequencies(List<Column> users) {
        if (hasFixedIds(users.getFirst())) {
            return IdFrequencies.ofPowerLaw((double) distinctIds(users), 0);
        }
        List<ColumnProfile> own = profiles(users);
        return SampledIds.frequencies(
                own.stream()
                        .flatMapToLong(column -> Arrays.stream(column.sampledIds()))
                        .toArray(),
                own.stream().mapToLong(column -> column.counts().items).sum(),
                distinctIds(users));
    }

    private double idsPerExample(Column user) {
        double inCell = profile.column(user.name()).idsPerCell();
        return user instanceof Column.Category list && list.history().isPresent()
                ? Math.min(inCell, user.bags())
                : inCell;
    }

    private static boolean hasFixedIds(Column user) {
        return user instanceof Column.Time
                || (user instanceof Column.Numeric number && number.embedding() instanceof Column.Embedding.Buckets);
    }

    private List<ColumnProfile> profiles(List<Column> users) {
        return users.stream().map(user -> profile.column(user.name())).toList();
    }
}
