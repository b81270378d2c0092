package dev.sparrow.data.internal.infer;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.FeatureSettings;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Names;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.Projection;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.data.internal.source.DatasetPart;
import dev.sparrow.data.internal.source.Header;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.IdCount;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.LeadClock;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import dev.sparrow.model.internal.schema.Targets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a model's description from the settings and from a profile of the whole log. */
public final class Inference {
    /** A DLRM multiplies every pair of embeddings, so its size grows with the square of this. */
    private static final int MAX_EMBEDDINGS = 512;

    private static final FeatureSettings.Numeric AUTO_NUMBER = new FeatureSettings.Numeric(Transform.AUTO);
    private static final int MOST_REASONS = 8;
    private static final String LEAKS = "it was written after the label";

    private final Dataset dataset;
    private final Settings settings;
    private final List<String> labels;
    private final HistoryRules histories;
    private final String weight;

    /** The columns that may become features, each with what the user set for it. */
    private final Map<String, Optional<FeatureSettings>> wanted = new LinkedHashMap<>();

    /** What the user set, by the names that the file has. */
    private final Map<String, FeatureSettings> features = new LinkedHashMap<>();

    private final List<String> notes = new ArrayList<>();

    private Inference(Dataset dataset, Settings asGiven, List<String> labels) {
        this.dataset = dataset;

        DatasetPart first = dataset.files().getFirst();
        Header header = first.header();
        settings = asGiven.forTables(possibleTables(header, asGiven));
        this.labels = labels;
        settings.data().features().forEach((name, set) -> features.put(header.spelling(name), set));

        for (String name : features.keySet()) {
            if (name.isEmpty() || !header.columns().contains(name)) {
                throw first.noSuchColumn(name, ", which data.features names");
            }
        }
        for (String label : labels) {
            if (!(features.getOrDefault(label, new FeatureSettings.Ignore()) instanceof FeatureSettings.Ignore)) {
                throw new BadInputException(Wording.quote(label) + " is " + (labels.size() == 1 ? "the" : "a")
                        + " label, so it cannot be in data.features too.");
            }
        }
        weight = settings.data()
                .weight()
                .map(header::spelling)
                .or(() -> header.columnOf(Header.Type.WEIGHT))
                .orElse("");
        if (!weight.isEmpty() && !header.columns().contains(weight)) {
            throw first.noSuchColumn(weight, " for the weight");
        }
        if (labels.contains(weight)
                || !(features.getOrDefault(weight, new FeatureSettings.Ignore()) instanceof FeatureSettings.Ignore)) {
            throw new BadInputException(
                    Wording.quote(weight) + " is data.weight, so it can be neither the label nor a feature.");
        }
        if (dataset.rows() == 0) {
            throw new BadInputException(first.path() + " has a header but no rows.");
        }
        histories = new HistoryRules(
                features,
                first,
                Stream.concat(labels.stream(), Stream.of(weight)).toList());
        histories.queries().forEach(query -> features.putIfAbsent(query, FeatureSettings.Category.PLAIN));
        for (String name : header.columns()) {
            Optional<FeatureSettings> given = Optional.ofNullable(features.get(name));
            boolean isWanted = given.map(set -> !(set instanceof FeatureSettings.Ignore))
                    .orElse(settings.data().infer() && !isTag(name));
            if (isWanted && !name.isEmpty() && !labels.contains(name) && !name.equals(weight)) {
                wanted.put(
                        name,
                        given.or(() ->
                                Optional.of(FeatureSettings.Category.PLAIN).filter(_ -> settings.shapesTable(name))));
            }
        }
    }

    /** The names that a category's table may have. */
    private static Set<String> possibleTables(Header header, Settings settings) {
        Set<String> tables = new HashSet<>(header.columns());
        settings.data().features().forEach((name, set) -> {
            if (set instanceof FeatureSettings.Category category
                    && category.table().isPresent()) {
                tables.remove(header.spelling(name));
            }
        });
        settings.data().features().values().forEach(set -> {
            if (set instanceof FeatureSettings.Category category) {
                category.table().ifPresent(tables::add);
            }
        });
        return tables;
    }

    /**
     * A model, how the log uses each of its tables, and what a user should hear of the choices.
     *
     * @param classWeights one for each of the log's paths, held-out rows included
     */
    public record Result(
            ModelSpec model,
            Map<String, TableLoad> loads,
            List<ClassWeights> classWeights,
            boolean labelIsSorted,
            List<String> notes) {
        public Result with(ModelSpec other) {
            return new Result(other, loads, classWeights, labelIsSorted, notes);
        }

        public Result with(Map<String, TableLoad> otherLoads, List<String> otherNotes) {
            return new Result(model, otherLoads, classWeights, labelIsSorted, otherNotes);
        }
    }

    public static Result infer(Dataset dataset, Settings settings) {
        Result result = describe(dataset, settings);
        requireAFeature(dataset, result.model().schema().columns());
        return result;
    }

    /** Every column of the result may be ignored. */
    static Result describe(Dataset dataset, Settings settings) {
        var targetRules = new TargetRules(dataset, settings);
        return new Inference(dataset, settings, targetRules.columns()).describe(targetRules);
    }

    /** The columns of a catalogue other than its key, which stands where a log has its label. The model has none. */
    public static Result ofCatalogue(Dataset dataset, String key, Settings settings) {
        var inference = new Inference(dataset, settings, List.of(key));
        var oneGroup =
                new DatasetProfile.Target(key, "", new DatasetProfile.Grouping.ByValue(_ -> 0), OptionalInt.of(0));
        return inference.describe(
                new DatasetProfile(dataset, oneGroup, inference.wanted, inference.settings),
                new TargetRules.Result(Targets.NONE, List.of()),
                1);
    }

    private Result describe(TargetRules targetRules) {
        List<String> firsts = targetRules.mayBeOneBinary() ? firstValues() : List.of();
        if (firsts.isEmpty() || firsts.size() > 2) {
            return describe(targetRules.decide(new LabelSurvey(dataset, settings).count(labels), weight));
        }
        // A click log's one pass both counts its label and measures its columns.
        String first = firsts.getFirst();
        var byFirst = new DatasetProfile.Grouping.ByValue(value -> value.equals(first) ? 1 : 0);
        var profile = new DatasetProfile(
                dataset,
                new DatasetProfile.Target(labels.getFirst(), weight, byFirst, OptionalInt.empty()),
                wanted,
                settings);
        TargetRules.Result decided = targetRules.decide(List.of(profile.labels()), weight);
        // Further values were put in the wrong group.
        return profile.labels().values().size() == 2
                        && decided.targets().labels().getFirst() instanceof Label.Binary two
                ? describe(profile, decided, two.isPositive(first) ? 1 : 0)
                : describe(decided);
    }

    private Result describe(TargetRules.Result decided) {
        return describe(
                new DatasetProfile(dataset, DatasetProfile.Target.of(decided.targets()), wanted, settings), decided, 1);
    }

    /** The lone label's values in the first block that has any. */
    private List<String> firstValues() {
        var projection = new Projection(dataset, labels);
        var cells = new CellBlock();
        Set<String> found = new LinkedHashSet<>();
        for (long block = 0; block < dataset.blocks() && found.isEmpty(); block++) {
            projection.read(
                    block,
                    cells,
                    () -> IntStream.range(0, cells.piece().rows())
                            .filter(row -> !cells.column(0).isEmpty(row))
                            .forEach(row -> found.add(cells.column(0).label(row))));
        }
        return List.copyOf(found);
    }

    private boolean isTag(String name) {
        return dataset.header().columnOf(Header.Type.TAG).equals(Optional.of(name));
    }

    private Result describe(DatasetProfile profile, TargetRules.Result decided, int positiveGroup) {
        Targets targets = decided.targets();
        var lists = new ListColumns(profile, wanted.keySet(), settings, notes);
        List<Column> read = dataset.header().columns().stream()
                .filter(name -> !labels.contains(name))
                .flatMap(name -> columns(name, profile, lists).stream())
                .toList();
        List<Column> honest = histories.apply(read);
        for (int event : decided.events()) {
            honest = targets.isOneBinary()
                    ? withoutLeaks(honest, profile, new LabelLeakDetector(positiveGroup))
                    : withoutLeaks(
                            honest,
                            new DatasetProfile(dataset, byEvent(targets, event), wanted, settings),
                            new LabelLeakDetector(1));
        }
        List<Column> columns = withinLimit(withLeadClock(honest, profile, decided));
        Map<String, List<Column>> byTable = TableRules.usersByTable(columns);
        Settings spelt = settings.forTables(byTable.keySet());
        for (String named : spelt.namedTables().keySet()) {
            // A run on events has further tables, and checks the names itself.
            if (!byTable.containsKey(named) && settings.data().events().isEmpty()) {
                throw new BadInputException(Wording.key("tables", named) + " is set, but no column uses that table."
                        + Wording.didYouMean(named, byTable.keySet()) + " The tables are "
                        + Wording.some(byTable.keySet()) + ".");
            }
        }
        var rules = new TableRules(profile, spelt);
        List<TableSpec> tables = new ArrayList<>();
        Map<String, TableLoad> loads = new HashMap<>();
        Map<String, IdCount> idCounts = new HashMap<>();
        Map<String, Long> namesakes =
                byTable.keySet().stream().collect(Collectors.groupingBy(Names::fold, Collectors.counting()));
        byTable.forEach((name, users) -> {
            long ids = rules.distinctIds(users);
            TableSpec table = rules.table(name, users);
            tables.add(namesakes.getOrDefault(Names.fold(name), 1L) == 1 ? table.withoutCase() : table);
            loads.put(name, rules.load(users, ids));
            idCounts.put(name, new IdCount(ids, false));
        });
        var model = new ModelSpec(
                dataset.spellings().record(new Schema(targets, columns, idCounts)),
                List.copyOf(tables),
                settings.defaultTable().dimAmong(tables),
                settings.model(),
                settings.train().seed());
        return new Result(model, loads, profile.classWeights(positiveGroup), profile.labelIsSorted(), notes);
    }

    private List<Column> columns(String name, DatasetProfile profile, ListColumns lists) {
        if (!wanted.containsKey(name)) {
            String reason = name.equals(weight)
                    ? "it is the weight"
                    : features.containsKey(name)
                            ? "as set"
                            : isTag(name) ? "it names the row or its group" : "data.features does not name it";
            return List.of(new Column.Ignored(name, name.isEmpty() ? "it has no name" : reason));
        }
        ColumnProfile column = profile.column(name);
        List<Column> parts = new ArrayList<>(
                column.given().map(given -> asSet(column, given, lists)).orElseGet(() -> inferred(column, lists)));
        if (mayBeFlagged(parts.getFirst()) && ColumnRules.isPartlyMissing(parts.getFirst(), column)) {
            parts.add(new Column.Missing(name));
        }
        parts.addAll(lists.items(name));
        return parts;
    }

    /** Explicit transforms and identity tables give just the inputs that other programs expect of them. */
    private boolean mayBeFlagged(Column column) {
        return switch (column) {
            case Column.Numeric number -> number.transform() == Transform.AUTO;
            case Column.Category category -> !isIdentity(category.table());
            case Column.Time _, Column.Vector _ -> true;
            case Column.Missing _, Column.Ignored _, Column.Item _ -> false;
        };
    }

    /** In several set epochs, nothing would stop the model from learning rare values by heart. */
    private Column.Numeric number(ColumnProfile column, Transform transform) {
        return NumberRules.number(
                column,
                transform,
                settings.train().stopsEarly() || settings.train().epochs() <= 1);
    }

    private boolean isIdentity(String table) {
        return settings.table(table).ids() == IdMapping.IDENTITY;
    }

    private List<Column> asSet(ColumnProfile column, FeatureSettings given, ListColumns lists) {
        return switch (given) {
            case FeatureSettings.Numeric number -> List.of(number(column, number.transform()));
            case FeatureSettings.Category category ->
                List.of(lists.category(
                        column, category, isIdentity(category.table().orElse(column.name()))));
            case FeatureSettings.Time time -> ColumnRules.time(column.name(), time.withHour());
            case FeatureSettings.Vector vector -> List.of(VectorRules.vector(column, vector.length()));
            case FeatureSettings.Ignore _ -> throw new IllegalStateException("An ignored column has no profile");
        };
    }

    private List<Column> inferred(ColumnProfile column, ListColumns lists) {
        ListRules.Form form = lists.form(column.name());
        Optional<String> useless = form instanceof ListRules.Form.Ragged
                ? Optional.of("its lists hold fractions, which are no ids, and differ in length, as vectors do not")
                : ColumnRules.reasonToLeaveOut(column);
        if (useless.isPresent()) {
            return List.of(new Column.Ignored(column.name(), useless.get()));
        }
        if (form instanceof ListRules.Form.Vectors) {
            return List.of(VectorRules.vector(column, OptionalInt.empty()));
        }
        if (form instanceof ListRules.Form.Lists) {
            return asSet(column, FeatureSettings.Category.PLAIN, lists);
        }
        if (ColumnRules.isTime(column)) {
            return ColumnRules.time(column.name(), column.counts().hasClock);
        }
        if (!ColumnRules.isNumber(column)) {
            ColumnRules.doubt(column).ifPresent(notes::add);
        } else if (ColumnRules.actsLikeIds(column)) {
            notes.add("The column " + Wording.quote(column.name())
                    + " is read as ids: each of its numbers has a rate of its own, unlike its neighbours'."
                    + " If it holds amounts, set " + Wording.key("data", "features", column.name(), "kind")
                    + " = number.");
        } else {
            return List.of(number(column, Transform.AUTO));
        }
        return asSet(column, FeatureSettings.Category.PLAIN, lists);
    }

    /** A column that the user named stays. So do all, if no other feature would be left. */
    private List<Column> withoutLeaks(List<Column> columns, DatasetProfile profile, LabelLeakDetector detector) {
        Map<String, Column> firsts = new LinkedHashMap<>();
        columns.stream()
                .filter(column -> !(column instanceof Column.Ignored))
                .forEach(column -> firsts.putIfAbsent(column.name(), column));
        Map<String, String> leaks = new HashMap<>();
        for (String name : firsts.keySet()) {
            if (mayBeLeftOut(name, profile)) {
                detector.evidence(profile.column(name)).ifPresent(evidence -> leaks.put(name, evidence));
            }
        }
        boolean drops = leaks.size() < firsts.size();
        firsts.forEach((name, column) -> {
            String evidence = leaks.get(name);
            if (evidence == null) {
                detector.warning(profile.column(name), column instanceof Column.Numeric)
                        .ifPresent(notes::add);
            } else if (drops) {
                noteLeak(column, "It " + evidence);
            } else {
                notes.add("Warning: the column " + Wording.quote(name) + " " + evidence
                        + ", so it may not be known when you score. It is used because there is no other feature.");
            }
        });
        List<Column> kept = new ArrayList<>();
        for (Column column : columns) {
            if (!drops || !leaks.containsKey(column.name())) {
                kept.add(column);
            } else if (column.equals(firsts.get(column.name()))) {
                kept.add(new Column.Ignored(column.name(), LEAKS));
            }
        }
        return kept;
    }

    /** Groups the rows in which one label has happened, and those in which it has not. */
    private static DatasetProfile.Target byEvent(Targets targets, int label) {
        var target = DatasetProfile.Target.of(targets, label, DatasetProfile.NO_GROUP);
        return targets.labels().get(label) instanceof Label.Numeric ? target.byZero() : target;
    }

    private boolean mayBeLeftOut(String name, DatasetProfile profile) {
        return profile.column(name).given().isEmpty() && !settings.namedTables().containsKey(name);
    }

    private void noteLeak(Column column, String evidence) {
        notes.add("The column " + Wording.quote(column.name()) + " is left out. " + evidence
                + ", so it was written after the label. If it is known when you score, put it back with --set "
                + Wording.key("data", "features", column.name(), "kind") + "=" + kindOf(column) + ".");
    }

    /** The distances between several Unix times take one more pass. One may leak the label although neither time does. */
    private List<Column> withLeadClock(List<Column> columns, DatasetProfile profile, TargetRules.Result decided) {
        Targets targets = decided.targets();
        Map<String, LeadClock> leads = ClockRules.leads(columns, profile);
        if (leads.isEmpty() || targets.labels().isEmpty()) {
            return columns;
        }
        Map<String, Optional<FeatureSettings>> clocks = new LinkedHashMap<>();
        leads.forEach((name, lead) -> {
            clocks.put(lead.column(), Optional.of(AUTO_NUMBER));
            clocks.put(name, Optional.of(AUTO_NUMBER));
        });
        var distances =
                new DatasetProfile(dataset, DatasetProfile.Target.of(targets), clocks, leads, Map.of(), settings);
        List<DatasetProfile> byEvents = targets.isOneBinary()
                ? List.of(distances)
                : decided.events().stream()
                        .map(event ->
                                new DatasetProfile(dataset, byEvent(targets, event), clocks, leads, Map.of(), settings))
                        .toList();
        var detector = new LabelLeakDetector(1);
        List<Column> measured = new ArrayList<>(columns);
        leads.forEach((name, lead) -> {
            Column number = number(distances.column(name), Transform.AUTO).with(lead);
            int at = measured.stream().map(Column::name).toList().indexOf(name);
            Optional<String> leak = byEvents.stream()
                    .flatMap(groups -> detector.evidence(groups.column(name)).stream())
                    .findFirst()
                    .filter(_ -> mayBeLeftOut(name, profile));
            if (leak.isPresent()) {
                noteLeak(number, "Its distance from " + Wording.quote(lead.column()) + " " + leak.get());
                measured.removeIf(column -> column.name().equals(name));
                measured.add(at, new Column.Ignored(name, LEAKS));
            } else {
                measured.set(at, number);
                byEvents.stream()
                        .flatMap(groups -> detector.warning(groups.column(name), true).stream())
                        .filter(warning -> !notes.contains(warning))
                        .findFirst()
                        .ifPresent(notes::add);
            }
        });
        return measured;
    }

    private static void requireAFeature(Dataset dataset, List<Column> columns) {
        List<String> reasons = new ArrayList<>();
        for (Column column : columns) {
            if (!(column instanceof Column.Ignored ignored)) {
                return;
            }
            reasons.add(Wording.quote(ignored.name()) + " (" + ignored.reason() + ")");
        }
        int more = reasons.size() - MOST_REASONS;
        throw new BadInputException(dataset.files().getFirst().path() + " has no column to learn from."
                + (reasons.isEmpty()
                        ? " It holds only the label."
                        : " Left out: "
                                + String.join(
                                        ", ",
                                        reasons.stream().limit(MOST_REASONS).toList())
                                + (more > 0 ? ", and " + Wording.count(more) + " more." : "."))
                + " Add a column that differs between rows, or name one in data.features.");
    }

    private static String kindOf(Column first) {
        return switch (first) {
            case Column.Numeric _ -> "number";
            case Column.Vector _ -> "vector";
            case Column.Time time -> time.part() == Column.Time.Part.HOUR ? "time" : "date";
            default -> "category";
        };
    }

    /** Numbers can do without their embeddings; categories cannot. */
    private List<Column> withinLimit(List<Column> columns) {
        if (embeddings(columns) <= MAX_EMBEDDINGS) {
            return columns;
        }
        List<Column> lean = columns.stream()
                .map(column -> column.withNumber(number -> number.with(new Column.Embedding.None())))
                .toList();
        if (embeddings(lean) > MAX_EMBEDDINGS) {
            throw new BadInputException(
                    dataset.files().getFirst().path() + " gives " + Wording.count(embeddings(lean))
                            + " categories, lists and parts of times, but the limit is " + MAX_EMBEDDINGS
                            + ". Name the ones to use in data.features and set data.infer = false, or join columns into lists.");
        }
        notes.add("The numbers get no embeddings, since a model may have only " + MAX_EMBEDDINGS + ".");
        return lean;
    }

    private static long embeddings(List<Column> columns) {
        return columns.stream().filter(column -> column.bag().isPresent()).count();
    }
}
