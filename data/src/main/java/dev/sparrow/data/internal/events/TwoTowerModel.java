package dev.sparrow.data.internal.events;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.EventSettings;
import dev.sparrow.config.internal.IdFrequencies;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSettings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.encoding.CategoryEncoder;
import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.schema.IdCount;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Retrieval;
import dev.sparrow.network.internal.TwoTowers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The description of the model for some events, and how its examples use each table. */
public record TwoTowerModel(ModelSpec model, Map<String, TableLoad> loads) {
    /** The least rows of a hashed or collision-free table for each item. */
    private static final long ROWS_PER_ITEM = 4;

    /** The batch size has been chosen. The catalogue has been read. */
    public static TwoTowerModel of(
            Events events, EventSettings columns, Optional<Catalogue> catalogue, Settings given) {
        var retrieval = new Retrieval(
                columns.user(),
                columns.item(),
                columns.time(),
                Retrieval.recenciesFor(given.towers().history()),
                given.towers().negatives(),
                catalogue.map(file -> file.model().schema().columns()).orElse(List.of()));
        List<String> parts = retrieval.partTables();
        Settings settings = given.forTables(parts);
        requireKnownTables(settings, parts);
        List<TableSpec> tables = new ArrayList<>(List.of(itemTable(events, retrieval.item(), settings)));
        Map<String, IdCount> ids = new HashMap<>();
        catalogue.ifPresent(file -> addTablesOf(file.model(), retrieval.item(), settings, tables, ids));
        ids.put(retrieval.item(), new IdCount(events.seenItems(), false));
        requireOneDim(tables);
        int dim = tables.getFirst().dim();
        var shape = new TwoTowers.Shape(dim, retrieval.recencies().size(), retrieval.candidates(), parts.size());
        var model = new ModelSpec(
                retrieval.schema(ids),
                List.copyOf(tables),
                dim,
                settings.model().withKind(ModelSettings.Kind.TOWERS),
                settings.train().seed(),
                Optional.of(
                        TwoTowers.of(shape, settings.model(), settings.towers().temperature())),
                Optional.empty(),
                Optional.of(retrieval));
        return new TwoTowerModel(
                model,
                loadsOf(events, retrieval, catalogue, ids, settings.train().batchSize()));
    }

    /** An identity table knows an item by its id as a number, and not by its hash. The events have to be writable. */
    public void setKeys(Events events) {
        TableSpec table = model.tables().getFirst();
        int items = table.ids() == IdMapping.IDENTITY ? events.seenItems() : 0;
        for (int item = 0; item < items; item++) {
            Memory.setLong(
                    events.keys().address(),
                    item,
                    CategoryEncoder.keyOf(events.items().id(item), table));
        }
    }

    private static TableSpec itemTable(Events events, String name, Settings settings) {
        TableSettings table = settings.table(name);
        table.requireSizeIfIdentity(name);
        return table.toSpec(
                        name,
                        () -> table.ids() == IdMapping.EXACT
                                ? events.seenItems()
                                : ROWS_PER_ITEM * Long.highestOneBit(2L * events.seenItems() - 1))
                .withoutCase();
    }

    private static void addTablesOf(
            ModelSpec catalogue, String item, Settings settings, List<TableSpec> tables, Map<String, IdCount> ids) {
        for (TableSpec table : catalogue.tables()) {
            if (table.name().equals(item)) {
                throw new BadInputException("The table " + Wording.quote(item)
                        + " is the items' own, so no column of the catalogue can share it.");
            }
            tables.add(table);
            ids.put(table.name(), requireNonNull(catalogue.schema().idCounts().get(table.name())));
        }
        int numbers = catalogue.schema().numberCount();
        if (numbers > 0) {
            String name = Retrieval.numbersTable(item);
            tables.add(settings.table(name)
                    .toSpec(name, numbers, IdMapping.IDENTITY)
                    .withoutCase());
            ids.put(name, new IdCount(numbers, false));
        }
    }

    private static Map<String, TableLoad> loadsOf(
            Events events,
            Retrieval retrieval,
            Optional<Catalogue> catalogue,
            Map<String, IdCount> ids,
            int batchSize) {
        int candidates = retrieval.candidates();
        int most = candidates
                + retrieval.recencies().stream()
                        .mapToInt(Retrieval.Recency::length)
                        .sum();
        // An event has half of its user's events before it, on average.
        double history = events.exampleCount() / (2.0 * events.users().size());
        double usual = candidates
                + retrieval.recencies().stream()
                        .mapToDouble(recency -> Math.min(history, recency.length()))
                        .sum();
        Map<String, TableLoad> loads = new HashMap<>();
        loads.put(
                retrieval.item(),
                new TableLoad(
                        retrieval.recencies().size() + candidates,
                        usual,
                        events.seenItems(),
                        frequencies(events, usual),
                        (long) most * batchSize));
        List<String> parts = retrieval.partTables();
        for (int part = 1; part < parts.size(); part++) {
            int longest = candidates * catalogue.orElseThrow().longest(part - 1);
            double distinct = (double)
                    Math.max(1, requireNonNull(ids.get(parts.get(part))).ids());
            loads.merge(
                    parts.get(part),
                    new TableLoad(candidates, longest, distinct, 1).withRoomFor((long) longest * batchSize),
                    (a, b) -> new TableLoad(
                            a.features() + b.features(),
                            a.idsPerExample() + b.idsPerExample(),
                            distinct,
                            a.frequencies(),
                            a.idsPerBatch() + b.idsPerBatch()));
        }
        return loads;
    }

    /** All items with one count take one term. */
    private static IdFrequencies frequencies(Events events, double idsPerExample) {
        Map<Integer, Integer> itemsByCount = new TreeMap<>();
        IntStream.range(0, events.seenItems()).forEach(item -> itemsByCount.merge(events.count(item), 1, Integer::sum));
        ToDoubleFunction<DoubleUnaryOperator> sum = ofChance -> itemsByCount.entrySet().stream()
                .mapToDouble(
                        run -> run.getValue() * ofChance.applyAsDouble((double) run.getKey() / events.exampleCount()))
                .sum();
        return IdFrequencies.of(
                idsPerExample * events.exampleCount(),
                draws -> sum.applyAsDouble(chance -> -StrictMath.expm1(-draws * chance)),
                sum.applyAsDouble(chance -> chance * chance));
    }

    private static void requireKnownTables(Settings settings, List<String> tables) {
        for (String named : settings.namedTables().keySet()) {
            if (!tables.contains(named)) {
                throw new BadInputException(Wording.key("tables", named) + " is set, but the model has no such table."
                        + Wording.didYouMean(named, tables) + " The tables are " + Wording.some(tables) + ".");
            }
        }
    }

    private static void requireOneDim(List<TableSpec> tables) {
        if (tables.stream().map(TableSpec::dim).distinct().count() > 1
                || tables.getFirst().dim() < 2) {
            throw new BadInputException(
                    "An item's vector is the sum of its parts, so all tables need one dim, of 2 or more. Set only tables.default.dim.");
        }
    }
}
