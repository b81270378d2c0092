package dev.sparrow.data.internal.infer;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.LabelSettings;
import dev.sparrow.config.internal.LossKind;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.Projection;
import dev.sparrow.data.internal.source.DatasetPart;
import dev.sparrow.data.internal.source.Header;
import dev.sparrow.device.internal.Head;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.Spelling;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.Targets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Decides what each label is, from the settings and from its values. */
final class TargetRules {
    /** With fewer values, a number may as well name classes. */
    private static final int FEWEST_OF_A_NUMBER = 5;

    /** A model starts no surer than this that a label never happens, or always. */
    private static final double LEAST_RATE = 1e-6;

    /** The labels, and the places of those that either happen in a row or do not: binary ones, and numbers that are mostly 0. */
    record Result(Targets targets, List<Integer> events) {}

    private final Dataset dataset;
    private final Settings settings;
    private final List<String> columns;
    private final Map<String, LabelSettings> set = new HashMap<>();

    /** Refuses settings that name no label, or that no values could make right. */
    TargetRules(Dataset dataset, Settings settings) {
        this.dataset = dataset;
        this.settings = settings;
        DatasetPart first = dataset.files().getFirst();
        Header header = first.header();
        List<String> named =
                settings.data().labels().stream().map(header::resolve).toList();
        columns = named.isEmpty()
                ? List.of(
                        header.columnOf(Header.Type.LABEL)
                                .orElseThrow(
                                        () -> new BadInputException(
                                                "Name the column to predict, with --label or data.label. To recommend from events, give --user and --item.")))
                : named;
        for (String label : columns) {
            if (label.isEmpty() || !header.columns().contains(label)) {
                String hint = label.contains(",")
                        ? " For several labels, give --label once for each."
                        : header.separator().isEmpty()
                                ? ""
                                : " If the file has no header, give the label's position, as in --label 0.";
                throw new BadInputException(
                        first.noSuchColumn(label, " for the label").getMessage() + hint);
            }
            if (columns.indexOf(label) != columns.lastIndexOf(label)) {
                throw new BadInputException(Wording.quote(label) + " is named as a label twice.");
            }
        }
        settings.data()
                .labelSettings()
                .forEach((name, label) ->
                        set.put(labelNamed(name, Wording.key("data", "labels", name) + " is set"), label));
    }

    List<String> columns() {
        return columns;
    }

    /** Whether nothing that is set rules out a plain click model. */
    boolean mayBeOneBinary() {
        return columns.size() == 1 && !settingsOf(0).kind().equals(Optional.of(LabelSettings.Kind.NUMBER));
    }

    /** {@code counts} has the values of each label. It reads the labels once more, unless there is one binary one. */
    Result decide(List<LabelCounts> counts, String weight) {
        List<Label> labels = IntStream.range(0, columns.size())
                .mapToObj(at -> labelOf(
                        at,
                        columns.size() == 1 ? counts.get(at) : counts.get(at).withoutMissing()))
                .toList();
        var draft = new Targets(labels, weight);
        requireSoundOrder(draft);
        if (draft.isOneBinary()) {
            return new Result(draft, List.of(0));
        }
        List<LabelSurvey.Moments> moments = new LabelSurvey(dataset, settings).measure(draft);
        return new Result(
                new Targets(
                        IntStream.range(0, labels.size())
                                .mapToObj(at -> measured(labels.get(at), moments.get(at)))
                                .toList(),
                        weight),
                IntStream.range(0, labels.size())
                        .filter(at -> labels.get(at) instanceof Label.Binary
                                || 2 * moments.get(at).weightOfZeros > moments.get(at).weight)
                        .boxed()
                        .toList());
    }

    private Label labelOf(int at, LabelCounts counts) {
        String column = columns.get(at);
        LabelSettings own = settingsOf(at);
        Optional<String> given =
                own.given().map(name -> labelNamed(name, key(at, "given") + " is " + Wording.quote(name)));
        float weight = own.weight().orElse(1f);
        Optional<String> positive =
                own.positive().or(() -> settings.data().positive().filter(_ -> at == 0));
        if (own.kind()
                .map(LabelSettings.Kind.NUMBER::equals)
                .orElseGet(() -> positive.isEmpty() && holdsNumbers(column, counts))) {
            if (positive.isPresent()) {
                throw new BadInputException(
                        "data.positive is set, but the label " + Wording.quote(column) + " is a number.");
            }
            if (counts.values().size() < 2) {
                throw new BadInputException("The label column " + Wording.quote(column) + " holds "
                        + (counts.values().isEmpty() ? "no value" : "only one value")
                        + ", so there is nothing to learn.");
            }
            return new Label.Numeric(column, own.loss().orElse(LossKind.SQUARED), 0, 1, given, weight, 0);
        }
        String positiveKey = at == 0 && own.positive().isEmpty() ? "data.positive" : key(at, "positive");
        Label.Binary two = new LabelRules(
                        column,
                        counts,
                        positive,
                        positiveKey,
                        own.kind().isEmpty() && rowsByNumber(column, counts).size() > 2,
                        settings.data())
                .decide();
        return new Label.Binary(column, two.positive(), two.negative(), given, weight, Optional.empty(), 0);
    }

    /** The rows of each value that is a number. */
    private Map<Double, Long> rowsByNumber(String column, LabelCounts counts) {
        DatasetPart first = dataset.files().getFirst();
        Spelling spelling = dataset.spellings()
                .of(first.index())
                .numbers(new Projection(dataset, List.of(column)).placeIn(first, 0));
        Map<Double, Long> rows = new HashMap<>();
        counts.values()
                .forEach(value ->
                        rows.merge(Cells.of(spelling.guess(value.text())).number(0) + 0.0, value.rows(), Long::sum));
        rows.remove(Double.NaN);
        return rows;
    }

    /** A few slips among 0s and 1s do not make a number, unless they count on from there. */
    private boolean holdsNumbers(String column, LabelCounts counts) {
        Map<Double, Long> rowsByNumber = rowsByNumber(column, counts);
        long others = counts.withoutMissing().values().stream()
                        .mapToLong(LabelCounts.Value::rows)
                        .sum()
                - rowsByNumber.values().stream().mapToLong(Long::longValue).sum();
        long ones = rowsByNumber.getOrDefault(1.0, 0L);
        long rest = counts.rows()
                - ones
                - Math.max(rowsByNumber.getOrDefault(0.0, 0L), rowsByNumber.getOrDefault(-1.0, 0L));
        boolean countsOn = rowsByNumber.keySet().containsAll(List.of(2.0, 3.0))
                && rowsByNumber.keySet().stream().allMatch(number -> number >= 0);
        boolean areSlips = ones > rest
                && rest * (settings.data().skipBadRows() ? LabelRules.SKIPPABLE : LabelRules.SLIPS) <= counts.rows()
                && !countsOn;
        return rowsByNumber.size() >= FEWEST_OF_A_NUMBER && others * LabelRules.SKIPPABLE <= counts.rows() && !areSlips;
    }

    private void requireSoundOrder(Targets targets) {
        List<Integer> order = targets.inOrderOfEvents();

        for (int at = 0; at < columns.size(); at++) {
            int given = targets.given(at);
            if (!order.contains(at)) {
                throw new BadInputException(
                        key(at, "given") + " leads round in a circle. Some label has to happen first.");
            }
            if (given != Head.ALWAYS && targets.labels().get(given) instanceof Label.Numeric) {
                throw new BadInputException(key(at, "given") + " is " + Wording.quote(columns.get(given))
                        + ", which is a number. Only a binary label happens or does not.");
            }
        }
        targets.requireFitForSample(settings.data().files().negativeSampleRate());
        if (targets.labels().stream().allMatch(label -> label.weight() == 0)) {
            throw new BadInputException(
                    "Every label has a weight of 0, so there is nothing to learn. Raise " + key(0, "weight") + ".");
        }
    }

    private static Label measured(Label label, LabelSurvey.Moments moments) {
        if (moments.weight == 0) {
            throw new BadInputException(
                    "The label " + Wording.quote(label.column()) + " has no value in any row that counts"
                            + label.given()
                                    .map(other -> ", which are those where " + Wording.quote(other) + " is positive")
                                    .orElse("")
                            + ".");
        }
        return switch (label) {
            case Label.Binary two ->
                new Label.Binary(
                        two.column(),
                        two.positive(),
                        two.negative(),
                        two.given(),
                        two.weight(),
                        Optional.of(Math.clamp(moments.mean, LEAST_RATE, 1 - LEAST_RATE)),
                        0);
            case Label.Numeric number -> {
                float mean = (float) moments.mean;
                if (number.loss() == LossKind.POISSON && mean <= 0) {
                    throw new BadInputException("The label " + Wording.quote(label.column())
                            + " is 0 in every row that counts, so there is nothing to learn.");
                }
                float deviation = (float) moments.deviation();
                yield new Label.Numeric(
                        number.column(),
                        number.loss(),
                        mean,
                        deviation > 0 ? deviation : 1,
                        number.given(),
                        number.weight(),
                        0);
            }
        };
    }

    private String labelNamed(String name, String where) {
        String column = dataset.header().resolve(name);
        if (!columns.contains(column)) {
            throw new BadInputException(
                    where + ", but " + Wording.quote(name) + " is not a label." + Wording.didYouMean(name, columns)
                            + " The labels are " + Wording.some(columns) + "; give --label once for each.");
        }
        return column;
    }

    private LabelSettings settingsOf(int at) {
        return set.getOrDefault(columns.get(at), LabelSettings.NONE);
    }

    private String key(int at, String setting) {
        return Wording.key("data", "labels", columns.get(at), setting);
    }
}
