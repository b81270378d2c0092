package dev.sparrow.model.internal.schema;

import com.fasterxml.jackson.databind.PropertyNamingStrategies.KebabCaseStrategy;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import dev.sparrow.config.internal.FeatureSettings;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.TowerSettings;
import dev.sparrow.config.internal.json.Within;
import dev.sparrow.device.internal.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a model that recommends makes its examples from events. The schema has the bags of one: a sum of the history for each recency,
 * and then the parts of each candidate. This record is saved as it is.
 *
 * @param negatives the random candidates that follow an example's own item
 * @param catalogue the columns that describe items
 */
@JsonNaming(KebabCaseStrategy.class)
public record Retrieval(
        String user,
        String item,
        Optional<String> time,
        List<Recency> recencies,
        @Within(max = TowerSettings.MOST_NEGATIVES) int negatives,
        List<Column> catalogue) {
    private static final List<Double> DECAYS = List.of(0.4, 0.75, 0.95);

    /** An item that would weigh less than this is left out of a sum. */
    private static final double LEAST_WEIGHT = 0.03;

    /** A sum of the latest items, each of which weighs {@code decay} times as much as the one after it. */
    public record Recency(
            @Within(max = 1) double decay,

            @Within(min = 1, max = FeatureSettings.LONGEST_HISTORY)
            int length) {}

    /** The slowest decay is made slower still if it would not reach the end of the history. */
    public static List<Recency> recenciesFor(int history) {
        List<Recency> recencies = new ArrayList<>();
        for (double decay : DECAYS.subList(0, DECAYS.size() - 1)) {
            recencies.add(new Recency(
                    decay, (int) Math.min(history, 1 + StrictMath.log(LEAST_WEIGHT) / StrictMath.log(decay))));
        }
        recencies.add(new Recency(Math.max(DECAYS.getLast(), StrictMath.pow(LEAST_WEIGHT, 1.0 / history)), history));
        return List.copyOf(recencies);
    }

    public int candidates() {
        return 1 + negatives;
    }

    public int longestHistory() {
        return recencies.stream().mapToInt(Recency::length).max().orElse(0);
    }

    /** The table with a row for each of the catalogue's numbers, which the number scales. */
    public static String numbersTable(String item) {
        return item + ":numbers";
    }

    /** The table of each part of an item: its id, then each of the catalogue's bags, and last all of its numbers. */
    public List<String> partTables() {
        var columns = new Schema(Targets.NONE, catalogue);
        return Stream.of(
                        Stream.of(item),
                        columns.bags().stream().map(Column.Bag::table),
                        Stream.of(numbersTable(item)).filter(_ -> columns.numberCount() > 0))
                .flatMap(tables -> tables)
                .toList();
    }

    /** That of an example. Its label is always 1: the item is the user's. */
    public Schema schema(Map<String, IdCount> idCounts) {
        List<Column> columns = new ArrayList<>();
        recencies.forEach(_ -> columns.add(bag("history " + columns.size(), item)));
        List<String> parts = partTables();
        for (int candidate = 0; candidate < candidates(); candidate++) {
            for (int part = 0; part < parts.size(); part++) {
                columns.add(bag("candidate " + candidate + ", part " + part, parts.get(part)));
            }
        }
        int numbers = candidates() * Op.SampledSoftmax.CANDIDATE_FLOATS;
        columns.add(
                new Column.Vector("candidates", Collections.nCopies(numbers, 0.0), Collections.nCopies(numbers, 1.0)));
        return new Schema(Targets.of(new Label.Binary(item, "1", "0")), List.copyOf(columns), idCounts);
    }

    private static Column bag(String name, String table) {
        return new Column.Category(name, table, "", Pooling.SUM, 1);
    }
}
