package dev.sparrow.model.internal.schema;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.PropertyNamingStrategies.KebabCaseStrategy;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import dev.sparrow.config.internal.DataSettings;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.IfAbsent;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.config.internal.json.Within;
import dev.sparrow.model.internal.encoding.DateSpelling;
import dev.sparrow.model.internal.encoding.KnownSpelling;
import dev.sparrow.model.internal.encoding.NumberSpelling;
import dev.sparrow.network.internal.graph.Graph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A {@link ModelSpec} as it is saved. Everything is spelled out, so that no later default can change a saved model. */
@JsonNaming(KebabCaseStrategy.class)
record SavedSpec(
        long seed,
        @Within(min = 1, max = TableSpec.MAX_DIM) int dim,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<OneLabel> label,
        @IfAbsent("[]") List<Label> labels,
        @IfAbsent("\"\"") String weight,
        List<Column> columns,
        @IfAbsent("[]") List<TableIds> idCounts,
        @IfAbsent("[]") List<ColumnSpelling> spellings,
        List<TableSpec> tables,
        ModelSettings dense,
        Optional<Graph> network,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<Ensemble> ensemble,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<Retrieval> retrieval)
        implements Checked {

    /** How format 1 has its label. That of tables alone has no name. */
    record OneLabel(
            String column,
            String positive,
            String negative,
            @IfAbsent("\"\"") String weight,
            @IfAbsent("0") double offset) {
        Targets toTargets() {
            return column.isEmpty()
                    ? Targets.NONE
                    : new Targets(List.of(new Label.Binary(column, positive, negative).withOffset(offset)), weight);
        }
    }

    record TableIds(
            String table,
            @Within long ids,
            @JsonProperty("lower-bound") boolean lowerBound) {}

    @JsonInclude(JsonInclude.Include.NON_ABSENT)
    record ColumnSpelling(
            String column, Optional<NumberSpelling> numbers, Optional<DateSpelling> dates, Optional<String> unit)
            implements Checked {
        static ColumnSpelling of(String column, KnownSpelling spelling, Optional<String> unit) {
            return switch (spelling) {
                case NumberSpelling numbers -> new ColumnSpelling(column, Optional.of(numbers), Optional.empty(), unit);
                case DateSpelling dates -> new ColumnSpelling(column, Optional.empty(), Optional.of(dates), unit);
            };
        }

        KnownSpelling spelling() {
            return dates.isPresent() ? dates.get() : numbers.orElseThrow();
        }

        @Override
        public void check() {
            if (numbers.isEmpty() && dates.isEmpty()) {
                throw new InvalidFieldException("numbers", "a spelling, unless dates has one");
            }
        }
    }

    static SavedSpec of(ModelSpec model) {
        Schema schema = model.schema();
        List<TableIds> idCounts = new ArrayList<>();
        new TreeMap<>(schema.idCounts())
                .forEach((table, count) -> idCounts.add(new TableIds(table, count.ids(), count.isLowerBound())));
        List<ColumnSpelling> spellings = new ArrayList<>();
        new TreeMap<>(schema.spellings())
                .forEach((column, spelling) -> spellings.add(ColumnSpelling.of(
                        column, spelling, Optional.ofNullable(schema.units().get(column)))));
        return new SavedSpec(
                model.seed(),
                model.dim(),
                Optional.empty(),
                schema.targets().labels(),
                schema.targets().weight(),
                schema.columns(),
                idCounts,
                spellings,
                model.tables(),
                model.dense(),
                model.hasNetwork() ? Optional.of(model.ownNetwork()) : Optional.empty(),
                model.ensemble(),
                model.retrieval());
    }

    ModelSpec toModel() {
        Map<String, IdCount> byTable = new HashMap<>();
        idCounts.forEach(count -> byTable.put(count.table(), new IdCount(count.ids(), count.lowerBound())));
        Map<String, KnownSpelling> byColumn = new HashMap<>();
        spellings.forEach(entry -> byColumn.put(entry.column(), entry.spelling()));
        Map<String, String> units = new HashMap<>();
        spellings.forEach(entry -> entry.unit().ifPresent(unit -> units.put(entry.column(), unit)));
        return new ModelSpec(
                new Schema(targets(), columns, byTable, byColumn, units),
                tables,
                dim,
                dense,
                seed,
                network,
                ensemble,
                retrieval);
    }

    @Override
    public void check() {
        Map<String, Long> rows = new HashMap<>();
        tables.forEach(table -> rows.put(table.name(), table.rows()));
        if (rows.size() < tables.size()) {
            throw new InvalidFieldException("tables", "tables with a name of their own");
        }
        for (int at = 0; at < columns.size(); at++) {
            Column column = columns.get(at);
            if (column instanceof Column.Missing flag && (at == 0 || !flags(flag, columns.get(at - 1)))) {
                throw new InvalidFieldException("columns", "a list in which each flag follows its column");
            }
            if (column instanceof Column.Item item && !followsItsList(item, at)) {
                throw new InvalidFieldException(
                        "columns", "a list in which each item follows its weighted list, and has no lead");
            }
            if (column instanceof Column.Numeric number && !hasSoundLead(number)) {
                throw new InvalidFieldException(
                        "columns",
                        "a list in which each lead is a number with no lead of its own, and no number with a lead is embedded by value");
            }
            if (column.bag()
                    .filter(bag -> rows.getOrDefault(bag.table(), 0L) < leastRows(column.feature()))
                    .isPresent()) {
                throw new InvalidFieldException(
                        "tables", "a list with a table that fits the column " + Wording.quote(column.name()));
            }
        }
        checkLabels();
        checkNetwork();
        if (network.filter(Graph::endsInSoftmax).isPresent() != retrieval.isPresent()
                || retrieval
                        .filter(events -> !events.schema(Map.of()).columns().equals(columns))
                        .isPresent()) {
            throw new InvalidFieldException("retrieval", "that of the model's columns, and given only with two towers");
        }
        if (ensemble.isPresent() && !toModel().takes(ensemble.get())) {
            throw new InvalidFieldException("ensemble", "one that fits the model's columns and its network");
        }
    }

    private Targets targets() {
        return label.map(OneLabel::toTargets).orElseGet(() -> new Targets(labels, weight));
    }

    private void checkLabels() {
        Targets targets = targets();
        int count = targets.labels().size();
        if (count > DataSettings.MOST_LABELS
                || (count == 0) != columns.isEmpty()
                || Set.copyOf(targets.names()).size() < count
                || targets.inOrderOfEvents().size() < count
                || IntStream.range(0, count)
                        .map(targets::given)
                        .anyMatch(given -> given >= 0 && labels.get(given) instanceof Label.Numeric)) {
            throw new InvalidFieldException(
                    "labels",
                    "1 to " + DataSettings.MOST_LABELS
                            + " columns, each of which is given only a binary one, and not in a circle");
        }
    }

    /** Format 1 has no network, and means the stock one. */
    private void checkNetwork() {
        if (network.isEmpty()
                ? dense.kind() == ModelSettings.Kind.CUSTOM || dense.kind() == ModelSettings.Kind.TOWERS
                : !NetworkInputs.fit(toModel(), network.get())) {
            throw new InvalidFieldException("network", "one that takes the model's columns and gives its labels");
        }
    }

    /** The ids of times and buckets are used as row numbers unchecked, so their tables have to be large enough. */
    private static long leastRows(Column column) {
        return switch (column) {
            case Column.Time time -> time.part().rows();
            case Column.Numeric number
            when number.embedding() instanceof Column.Embedding.Buckets buckets ->
                buckets.bounds().size() + 1L;
            default -> 1;
        };
    }

    private static boolean flags(Column.Missing flag, Column column) {
        return flag.name().equals(column.name())
                && (column instanceof Column.Numeric
                        || column instanceof Column.Vector
                        || (column instanceof Column.Category list
                                && list.history().isEmpty())
                        || column instanceof Column.Time);
    }

    private boolean followsItsList(Column.Item item, int at) {
        int before = at > 0 && columns.get(at - 1) instanceof Column.Missing ? at - 2 : at - 1;
        return before >= 0
                && item.number().lead().isEmpty()
                && columns.get(before).name().equals(item.name())
                && (columns.get(before) instanceof Column.Item
                        || (columns.get(before) instanceof Column.Category list
                                && list.isList()
                                && list.weights().isPresent()));
    }

    private boolean hasSoundLead(Column.Numeric number) {
        return number.lead().isEmpty()
                || (!(number.embedding() instanceof Column.Embedding.ByValue)
                        && columns.stream()
                                .anyMatch(column -> column instanceof Column.Numeric other
                                        && other.lead().isEmpty()
                                        && other.name()
                                                .equals(number.lead().get().column())));
    }
}
