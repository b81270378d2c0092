package dev.sparrow.data.internal.infer;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DataSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.infer.LabelCounts.Value;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.schema.Label;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Decides which two values a binary label has, and which of them is positive.
 *
 * @param named the positive value, if the user has set it with {@code positiveKey}
 * @param mayBeNumber whether to offer that, should there be a third value
 */
record LabelRules(
        String column,
        LabelCounts counts,
        Optional<String> named,
        String positiveKey,
        boolean mayBeNumber,
        DataSettings data) {
    /** If more than one row in this many has another value, the column is no label, and skipping would hide that. */
    static final int SKIPPABLE = 10;

    /** Other values in at most one row of this many are slips. More of them make a scale, such as a rating. */
    static final int SLIPS = 100;

    /** A value that says neither yes nor no is positive only if at most one row in this many has it. */
    private static final int CLEARLY_RARE = 3;

    Label.Binary decide() {
        List<Value> pair = pair();
        if (pair.size() < 2) {
            throw new BadInputException("The label column " + Wording.quote(column) + " holds "
                    + (pair.isEmpty() ? "no value" : "only " + shown(pair))
                    + ". Training needs both positive and negative examples.");
        }
        requireNoThird(pair);
        String first = pair.getFirst().text();
        String second = pair.getLast().text();
        String positive = named.map(text -> known(text, pair))
                .or(() -> LabelWords.positiveOf(first, second))
                .orElseGet(() -> rarer(pair));
        List<Value> ordered = positive.equals(first) ? pair : pair.reversed();
        return new Label.Binary(
                column, ordered.getFirst().written(), ordered.getLast().written());
    }

    /** The commonest value and the next; but a usual one has a usual partner, however rare. */
    private List<Value> pair() {
        List<Value> ranked = counts.values().stream()
                .sorted(Comparator.comparingLong(value -> -value.rows()))
                .toList();
        if (ranked.size() < 2) {
            return ranked;
        }
        Value first = ranked.getFirst();
        List<String> partners = LabelWords.USUAL_YES.contains(first.text())
                ? LabelWords.USUAL_NO
                : LabelWords.USUAL_NO.contains(first.text()) ? LabelWords.USUAL_YES : List.of();
        return List.of(
                first,
                ranked.stream()
                        .filter(value -> partners.contains(value.text()))
                        .findFirst()
                        .orElse(ranked.get(1)));
    }

    private String rarer(List<Value> pair) {
        Value common = pair.getFirst();
        Value rare = pair.getLast();
        String labels = "The labels are " + shown(pair);
        if (data.files().negativeSampleRate() < 1) {
            throw new BadInputException(labels
                    + ". In a log with a data.negative-sample-rate, the rarer one need not be the positive one. Set "
                    + positiveKey + ".");
        }
        if (LabelWords.saysNo(rare.text(), common.text())) {
            throw new BadInputException(labels + ", which both say no. Set " + positiveKey + " to the one to predict.");
        }
        if (rare.rows() * CLEARLY_RARE > rare.rows() + common.rows()) {
            throw new BadInputException(labels
                    + ". They do not say which is the positive one, and neither is rare. Name it, as in --set "
                    + positiveKey + "="
                    + Wording.quote(rare.written()) + ".");
        }
        return rare.text();
    }

    private void requireNoThird(List<Value> pair) {
        var either =
                new Label.Binary(column, pair.getFirst().text(), pair.getLast().text());
        List<Value> others = counts.values().stream()
                .filter(value -> !either.isPositive(value.text()) && !either.isNegative(value.text()))
                .toList();
        long rows = counts.rows();
        long otherRows = rows
                - counts.values().stream().mapToLong(Value::rows).sum()
                + others.stream().mapToLong(Value::rows).sum();
        boolean skippable = otherRows * SKIPPABLE <= rows;
        if (others.isEmpty() || (data.skipBadRows() && skippable)) {
            return;
        }
        String fault =
                others.getFirst().firstPlace() + Wording.quote(others.getFirst().written())
                        + " is a third value beside " + shown(pair) + ", but a label has two. ";
        if (otherRows > 1 && otherRows * SLIPS > rows) {
            List<String> all =
                    counts.values().stream().map(Value::written).sorted().toList();
            throw new BadInputException(
                    fault + "This column has " + (all.size() >= LabelCounts.MOST_VALUES ? "at least " : "")
                            + Wording.count(all.size()) + ": " + Wording.some(all)
                            + ". Add a column with 1 for the values that count as positive and 0 for the others, or name another column with --label."
                            + asNumber());
        }
        fault += "Mend the row, or name another column with --label." + asNumber();
        throw skippable ? new BadRowException(fault).refusal() : new BadInputException(fault);
    }

    private String asNumber() {

        return mayBeNumber
                ? " To predict the number itself, set " + Wording.key("data", "labels", column, "kind") + " = number."
                : "";
    }

    private String known(String given, List<Value> pair) {
        byte[] bytes = given.strip().getBytes(StandardCharsets.UTF_8);
        String text = CellText.label(bytes, 0, bytes.length);
        if (pair.stream().noneMatch(value -> value.text().equals(text))) {
            throw new BadInputException(positiveKey + " is " + Wording.quote(given) + ", but the label column "
                    + Wording.quote(column) + " holds " + shown(pair) + ".");
        }
        return text;
    }

    private static String shown(List<Value> pair) {
        return pair.stream()
                .map(value -> Wording.quote(value.written()))
                .sorted()
                .collect(Collectors.joining(" and "));
    }
}
