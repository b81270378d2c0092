package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.FeatureSettings;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.model.internal.encoding.ListReader;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.WeightScales;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the columns of a log that hold lists or vectors, and has its profile measure them as such. */
final class ListColumns {
    private final DatasetProfile profile;
    private final Map<String, ListRules.Form> forms = new HashMap<>();
    private final Map<String, WeightScales> scales = new HashMap<>();

    /** Takes one more pass unless all lists have bars or are typed, and another if some weights are numbers of their own. */
    ListColumns(DatasetProfile profile, Collection<String> names, Settings settings, List<String> notes) {
        this.profile = profile;
        Map<String, Reading> readings = new LinkedHashMap<>();
        for (String name : names) {
            ColumnProfile column = profile.column(name);
            if (column.mayHoldLists()) {
                ListRules.Form form = new ListRules(
                                column, settings.data().files().decimalMark().isPresent(), notes)
                        .decide();
                forms.put(name, form);
                if (form instanceof ListRules.Form.Vectors) {
                    readings.put(name, new Reading.Vectors());
                } else if (form instanceof ListRules.Form.Lists lists && !lists.isMeasured()) {
                    readings.put(
                            name,
                            new Reading.Lists(
                                    new ListReader(
                                            name, lists.separator(), Optional.of(lists.idSigns()), lists.isWeighted()),
                                    List.of()));
                }
            }
        }
        profile.measureAgain(readings);
        Map<String, Reading> withNumbers = new LinkedHashMap<>();
        readings.forEach((name, reading) -> {
            if (reading instanceof Reading.Lists lists && lists.reader().isWeighted()) {
                var rules = new WeightRules(profile.column(name).sampledLists());
                scales.put(name, rules.scales());
                if (!rules.numberIds().isEmpty()) {
                    withNumbers.put(name, new Reading.Lists(lists.reader(), rules.numberIds()));
                }
            }
        });
        profile.measureAgain(withNumbers);
    }

    ListRules.Form form(String name) {
        return forms.getOrDefault(name, new ListRules.Form.Single());
    }

    /** Every id of an identity table is a row number, so no word is one. */
    Column.Category category(ColumnProfile column, FeatureSettings.Category given, boolean isIdentity) {
        Optional<ListRules.Form.Lists> lists =
                form(column.name()) instanceof ListRules.Form.Lists found ? Optional.of(found) : Optional.empty();
        return new Column.Category(
                column.name(),
                given.table().orElse(column.name()),
                lists.map(ListRules.Form.Lists::separator).orElse(""),
                given.pooling().orElse(lists.isEmpty() ? Pooling.SUM : Pooling.MEAN),
                column.lengths().longest(),
                isIdentity ? List.of() : ColumnRules.literals(column),
                lists.map(ListRules.Form.Lists::idSigns),
                Optional.ofNullable(scales.get(column.name())),
                Optional.empty());
    }

    /** The numbers within a column's lists. */
    List<Column> items(String name) {
        ColumnProfile column = profile.column(name);
        List<String> ids = column.reading() instanceof Reading.Lists lists ? lists.itemIds() : List.of();
        return IntStream.range(0, ids.size())
                .<Column>mapToObj(at -> new Column.Item(
                        name, ids.get(at), NumberRules.number(column.items().get(at), Transform.AUTO, false)))
                .toList();
    }
}
