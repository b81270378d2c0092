package dev.sparrow.data.internal.infer;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.FeatureSettings;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSettings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.CsvFile;
import dev.sparrow.data.internal.csv.CsvRows;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Makes a model's description from the settings and from blocks spread evenly over the log. The seed plays no part. */
public final class Inference {
    private static final int SAMPLE_CELLS = 1 << 20;
    private static final long MIN_ROWS = 1 << 14;
    private static final long ROOMY_ROWS = 1 << 20;
    private static final long MAX_ROWS = 1 << 24;
    private static final FeatureSettings.Category PLAIN_CATEGORY =
            new FeatureSettings.Category(Optional.empty(), Optional.empty(), Optional.empty());

    private final Log log;
    private final Settings settings;
    private final String label;
    private final LabelSample labels;
    private final Map<String, ColumnSample> samples = new LinkedHashMap<>();
    private final long sampledBlocks;

    private Inference(Log log, Settings settings) {
        this.log = log;
        this.settings = settings;
        CsvFile first = log.files().getFirst();
        label = settings.data()
                .label()
                .orElseThrow(() -> new BadInputException("Name the column to predict, with --label or data.label."));
        requireColumn(first, label, " for the label");
        settings.data().features().keySet().forEach(name -> requireColumn(first, name, ", which data.features names"));
        if (!(settings.data().features().getOrDefault(label, new FeatureSettings.Ignore())
                instanceof FeatureSettings.Ignore)) {
            throw new BadInputException(Wording.quote(label) + " is the label, so it cannot be in data.features too.");
        }
        if (log.rows() == 0) {
            throw new BadInputException(first.path() + " has a header but no rows.");
        }
        labels = new LabelSample(label);
        for (String name : first.columns()) {
            FeatureSettings given = settings.data().features().get(name);
            if (!name.isEmpty() && !name.equals(label) && !(given instanceof FeatureSettings.Ignore)) {
                Optional<String> separator =
                        given instanceof FeatureSettings.Category category ? category.separator() : Optional.empty();
                samples.put(name, new ColumnSample(separator.orElse(ColumnRules.LIST_SEPARATOR)));
            }
        }
        sampledBlocks = Math.min(
                log.blocks(), Math.max(2, SAMPLE_CELLS / first.columns().size() / CsvFile.BLOCK_ROWS));
    }

    /** A model, and how the log uses each of its tables. */
    public record Result(ModelSpec model, Map<String, TableLoad> loads) {}

    public static Result infer(Log log, Settings settings) {
        var inference = new Inference(log, settings);
        inference.sample();
        return inference.describe();
    }

    private static void requireColumn(CsvFile file, String column, String purpose) {
        if (column.isEmpty() || !file.columns().contains(column)) {
            throw Log.noSuchColumn(file, column, purpose);
        }
    }

    private void sample() {
        List<String> names = new ArrayList<>(samples.keySet());
        names.add(label);
        Map<CsvFile, int[]> cellsByFile = log.locate(names);
        ColumnSample[] columns = samples.values().toArray(ColumnSample[]::new);
        var row = new CsvRows();
        for (long i = 0; i < sampledBlocks; i++) {
            Log.Block block = log.block(i * log.blocks() / sampledBlocks);
            int[] cells = requireNonNull(cellsByFile.get(block.file()));
            block.file().read(block.inFile(), row, _ -> {
                for (int c = 0; c < columns.length; c++) {
                    columns[c].add(row.text(), row.from(cells[c]), row.to(cells[c]));
                }
                labels.add(row, cells[columns.length]);
            });
        }
        samples.values().forEach(ColumnSample::finish);
        // Clicks can be too rare for the sample to hold one.
        for (long i = 0; i < log.blocks() && !labels.hasBothValues(); i++) {
            Log.Block block = log.block(i);
            int cell = requireNonNull(cellsByFile.get(block.file()))[columns.length];
            block.file().read(block.inFile(), row, _ -> labels.add(row, cell));
        }
    }

    private Result describe() {
        List<Column> columns = log.files().getFirst().columns().stream()
                .filter(name -> !name.equals(label))
                .map(this::column)
                .toList();
        Map<String, List<Column>> byTable = new LinkedHashMap<>();
        for (Column column : columns) {
            column.bag()
                    .ifPresent(bag -> byTable.computeIfAbsent(bag.table(), _ -> new ArrayList<>())
                            .add(column));
        }
        for (String named : settings.namedTables().keySet()) {
            if (!byTable.containsKey(named)) {
                throw new BadInputException(Wording.key("tables", named) + " is set, but no column uses that table."
                        + Wording.didYouMean(named, byTable.keySet()) + " The tables are "
                        + byTable.keySet().stream()
                                .limit(20)
                                .map(Wording::quote)
                                .collect(Collectors.joining(", ")) + (byTable.size() > 20 ? " and more." : "."));
            }
        }
        List<TableSpec> tables = byTable.entrySet().stream()
                .map(entry -> table(entry.getKey(), entry.getValue()))
                .toList();
        int dim = tables.isEmpty()
                ? settings.defaultTable().dim()
                : tables.getFirst().dim();
        var schema = new Schema(labels.toLabel(settings.data().positive()), columns);
        Map<String, TableLoad> loads = new HashMap<>();
        byTable.forEach((name, users) -> loads.put(name, loadOf(users)));
        return new Result(
                new ModelSpec(
                        schema, tables, dim, settings.model(), settings.train().seed()),
                loads);
    }

    private Column column(String name) {
        ColumnSample sample = samples.get(name);
        if (sample == null) {
            return new Column.Ignored(name, name.isEmpty() ? "it has no name" : "as set");
        }
        FeatureSettings given = settings.data().features().get(name);
        if (given instanceof FeatureSettings.Numeric number) {
            return ColumnRules.number(name, sample, number.transform());
        }
        if (given instanceof FeatureSettings.Category category) {
            return ColumnRules.category(name, sample, category);
        }
        if (settings.shapesTable(name)) {
            return ColumnRules.category(name, sample, PLAIN_CATEGORY);
        }
        if (sample.isConstant() && sampledBlocks == log.blocks()) {
            return new Column.Ignored(name, "it is the same in every row");
        }
        return ColumnRules.isNumber(name, sample)
                ? ColumnRules.number(name, sample, Transform.AUTO)
                : ColumnRules.category(name, sample, PLAIN_CATEGORY);
    }

    private TableSpec table(String name, List<Column> users) {
        TableSettings table = settings.table(name);
        for (Column user : users) {
            if (user instanceof Column.Numeric && (users.size() > 1 || settings.shapesTable(name))) {
                throw new BadInputException("The table " + Wording.quote(name)
                        + " belongs to the number column of that name, so it cannot be shared" + " or sized. Set "
                        + Wording.key("data", "features", name, "kind") + " = category, or use another table.");
            }
        }
        if (users.getFirst() instanceof Column.Numeric number) {
            return number.embedding() instanceof Column.Embedding.Buckets buckets
                    ? table.toSpec(name, buckets.bounds().size() + 1L, IdMapping.IDENTITY)
                    : table.toSpec(name, rowsFor(users), IdMapping.HASH);
        }
        if (table.ids() == IdMapping.IDENTITY && table.rows().isEmpty()) {
            throw new BadInputException("An identity table needs a row for each id. Set "
                    + Wording.key("tables", name, "rows") + " to the largest id plus one.");
        }
        return table.toSpec(name, () -> rowsFor(users));
    }

    /** Few ids get room enough that hardly two share a row. Many get twice their number. */
    private long rowsFor(List<Column> users) {
        double ids = loadOf(users).distinctIds();
        long rows =
                Math.max(Math.clamp((long) (128 * ids), MIN_ROWS, ROOMY_ROWS), Math.min((long) (2 * ids), MAX_ROWS));
        return Long.highestOneBit(2 * rows - 1);
    }

    private TableLoad loadOf(List<Column> users) {
        List<ColumnSample> own = users.stream()
                .map(user -> requireNonNull(samples.get(user.name())))
                .toList();
        return new TableLoad(
                users.size(),
                own.stream().mapToDouble(ColumnSample::idsPerCell).sum(),
                own.stream()
                        .mapToDouble(sample -> sample.estimateDistinct(log.rows()))
                        .sum(),
                own.stream().mapToDouble(ColumnSample::skew).average().orElseThrow());
    }
}
