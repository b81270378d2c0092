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
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes a model's description from the settings and from a sample of the log. */
public final class Inference {
    /** A DLRM multiplies every pair of embeddings, so its size grows with the square of this. */
    private static final int MAX_EMBEDDINGS = 512;

    private static final long MIN_ROWS = 1 << 14;
    private static final long ROOMY_ROWS = 1 << 20;
    private static final long MAX_ROWS = 1 << 24;
    private static final FeatureSettings.Category PLAIN_CATEGORY =
            new FeatureSettings.Category(Optional.empty(), Optional.empty(), Optional.empty());

    private final Log log;
    private final Settings settings;
    private final String label;
    private final String weight;
    private final Map<String, ColumnSample> samples = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();

    private Inference(Log log, Settings settings) {
        this.log = log;
        this.settings = settings;
        CsvFile first = log.files().getFirst();
        label = settings.data()
                .label()
                .map(first.layout()::resolve)
                .orElseThrow(() -> new BadInputException("Name the column to predict, with --label or data.label."));
        if (label.isEmpty() || !first.columns().contains(label)) {
            String hint = first.layout().syntax().isTyped()
                    ? ""
                    : " If the file has no header, give the label's position, as in --label 0.";
            throw new BadInputException(
                    Log.noSuchColumn(first, label, " for the label").getMessage() + hint);
        }
        for (String name : settings.data().features().keySet()) {
            if (name.isEmpty() || !first.columns().contains(name)) {
                throw Log.noSuchColumn(first, name, ", which data.features names");
            }
        }
        if (!(settings.data().features().getOrDefault(label, new FeatureSettings.Ignore())
                instanceof FeatureSettings.Ignore)) {
            throw new BadInputException(Wording.quote(label) + " is the label, so it cannot be in data.features too.");
        }
        weight = settings.data().weight().orElse("");
        if (!weight.isEmpty() && !first.columns().contains(weight)) {
            throw Log.noSuchColumn(first, weight, " for the weight");
        }
        if (weight.equals(label)
                || !(settings.data().features().getOrDefault(weight, new FeatureSettings.Ignore())
                        instanceof FeatureSettings.Ignore)) {
            throw new BadInputException(
                    Wording.quote(weight) + " is data.weight, so it can be neither the label nor a feature.");
        }
        if (log.rows() == 0) {
            throw new BadInputException(first.path() + " has a header but no rows.");
        }
        for (String name : first.columns()) {
            Optional<FeatureSettings> given =
                    Optional.ofNullable(settings.data().features().get(name));
            boolean wanted = given.map(set -> !(set instanceof FeatureSettings.Ignore))
                    .orElse(settings.data().infer());
            if (wanted && !name.isEmpty() && !name.equals(label) && !name.equals(weight)) {
                samples.put(
                        name,
                        new ColumnSample(
                                name,
                                given.or(() -> Optional.of(PLAIN_CATEGORY).filter(_ -> settings.shapesTable(name)))));
            }
        }
    }

    /** A model, how the log uses each of its tables, and what a user should hear of the choices. */
    public record Result(ModelSpec model, Map<String, TableLoad> loads, List<String> notes) {}

    public static Result infer(Log log, Settings settings) {
        return new Inference(log, settings).describe();
    }

    private Result describe() {
        var sample = new LogSample(
                log, label, List.copyOf(samples.values()), settings.data().skipBadRows());
        Label labelValues = sample.labels()
                .toLabel(settings.data().positive(), settings.data().files().negativeSampleRate() < 1);
        List<Column> columns = withinLimit(log.files().getFirst().columns().stream()
                .filter(name -> !name.equals(label))
                .flatMap(name -> columns(name).stream())
                .toList());
        columns.stream()
                .filter(column -> !(column instanceof Column.Ignored))
                .flatMap(column -> sample
                        .giveaways()
                        .warning(
                                requireNonNull(samples.get(column.name())),
                                column instanceof Column.Numeric,
                                labelValues.positive())
                        .stream())
                .distinct()
                .forEach(notes::add);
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
                        + Wording.some(byTable.keySet()) + ".");
            }
        }
        List<TableSpec> tables = byTable.entrySet().stream()
                .map(entry -> table(entry.getKey(), entry.getValue()))
                .toList();
        int dim = tables.isEmpty()
                ? settings.defaultTable().dim()
                : tables.getFirst().dim();
        var schema = new Schema(new Label(label, labelValues.positive(), labelValues.negative(), weight, 0), columns);
        Map<String, TableLoad> loads = new HashMap<>();
        byTable.forEach((name, users) -> loads.put(name, loadOf(users)));
        return new Result(
                new ModelSpec(
                        schema, tables, dim, settings.model(), settings.train().seed()),
                loads,
                notes);
    }

    private List<Column> columns(String name) {
        ColumnSample sample = samples.get(name);
        if (sample == null) {
            String reason = name.equals(weight)
                    ? "it is the weight"
                    : settings.data().features().containsKey(name) ? "as set" : "data.features does not name it";
            return List.of(new Column.Ignored(name, name.isEmpty() ? "it has no name" : reason));
        }
        return sample.given().map(given -> asSet(sample, given)).orElseGet(() -> inferred(sample));
    }

    private static List<Column> asSet(ColumnSample sample, FeatureSettings given) {
        return switch (given) {
            case FeatureSettings.Numeric number ->
                List.of(ColumnRules.number(sample.name(), sample, number.transform()));
            case FeatureSettings.Category category -> List.of(ColumnRules.category(sample.name(), sample, category));
            case FeatureSettings.Time time -> ColumnRules.time(sample.name(), time.withHour());
            case FeatureSettings.Ignore _ -> throw new IllegalStateException("An ignored column has no sample");
        };
    }

    private List<Column> inferred(ColumnSample sample) {
        String name = sample.name();
        Optional<String> useless = ColumnRules.reasonToLeaveOut(sample);
        if (useless.isPresent()) {
            return List.of(new Column.Ignored(name, useless.get()));
        }
        if (ColumnRules.isTime(sample)) {
            return ColumnRules.time(name, sample.hasClock());
        }
        if (ColumnRules.isNumber(name, sample)) {
            return List.of(ColumnRules.number(name, sample, Transform.AUTO));
        }
        ColumnRules.doubt(sample).ifPresent(notes::add);
        return List.of(ColumnRules.category(name, sample, PLAIN_CATEGORY));
    }

    /** Numbers can do without their embeddings; categories cannot. */
    private List<Column> withinLimit(List<Column> columns) {
        if (embeddings(columns) <= MAX_EMBEDDINGS) {
            return columns;
        }
        List<Column> lean = columns.stream()
                .map(column -> column instanceof Column.Numeric number
                        ? new Column.Numeric(
                                number.name(),
                                number.transform(),
                                number.mean(),
                                number.deviation(),
                                new Column.Embedding.None())
                        : column)
                .toList();
        if (embeddings(lean) > MAX_EMBEDDINGS) {
            throw new BadInputException(
                    log.files().getFirst().path() + " gives " + Wording.count(embeddings(lean))
                            + " categories, lists and parts of times, but the limit is " + MAX_EMBEDDINGS
                            + ". Name the ones to use in data.features and set data.infer = false, or join columns into lists.");
        }
        notes.add("The numbers get no embeddings, since a model may have only " + MAX_EMBEDDINGS + ".");
        return lean;
    }

    private static long embeddings(List<Column> columns) {
        return columns.stream().filter(column -> column.bag().isPresent()).count();
    }

    private TableSpec table(String name, List<Column> users) {
        TableSettings table = settings.table(name);
        for (Column user : users) {
            if (!(user instanceof Column.Category) && (users.size() > 1 || settings.shapesTable(name))) {
                throw new BadInputException("The table " + Wording.quote(name) + " belongs to the "
                        + (user instanceof Column.Time ? "time" : "number") + " column " + Wording.quote(user.name())
                        + ", so it cannot be shared or sized. Set "
                        + Wording.key("data", "features", user.name(), "kind") + " = category, or use another table.");
            }
        }
        if (users.getFirst() instanceof Column.Time time) {
            return table.toSpec(name, time.part().rows(), IdMapping.IDENTITY);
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
        if (users.getFirst() instanceof Column.Time time) {
            return new TableLoad(1, 1, time.part().rows(), 0);
        }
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
