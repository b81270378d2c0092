package dev.sparrow.data.internal.infer;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.BadRowException;
import dev.sparrow.data.internal.csv.CsvRows;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.schema.Label;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds the label's two values, and which of them is positive. */
final class LabelSample {
    private static final List<String> POSITIVE = List.of("1", "+1", "true", "t", "yes", "y");
    private static final List<String> NEGATIVE = List.of("0", "-1", "false", "f", "no", "n");
    private static final int MOST_VALUES = 1000;

    /** If more than one row in this many has another value, the column is no label, and skipping would hide that. */
    private static final int RARE = 10;

    private static final class Value {
        final String text;
        final String firstPlace;
        long count;

        Value(String text, String firstPlace) {
            this.text = text;
            this.firstPlace = firstPlace;
        }
    }

    private final String column;
    private final boolean skipsBadRows;
    private final Map<String, Value> values = new LinkedHashMap<>();
    private long rows;

    LabelSample(String column, boolean skipsBadRows) {
        this.column = column;
        this.skipsBadRows = skipsBadRows;
    }

    /** Returns the row's label, which is empty if it is missing. */
    String add(CsvRows row, int cell) {
        String text = CellText.label(row.text(), row.from(cell), row.to(cell));
        if (text.isEmpty()) {
            if (!skipsBadRows) {
                throw new BadRowException(place(row) + "the label is missing. Every example needs one.").refusal();
            }
            return text;
        }
        rows++;
        if (values.size() < MOST_VALUES || values.containsKey(text)) {
            values.computeIfAbsent(text, _ -> new Value(text, place(row))).count++;
        }
        return text;
    }

    /** A second value that is no usual partner of a usual first may be a fault, with the true one still to come. */
    boolean isSettled() {
        List<Value> pair = pair();
        return pair.size() == 2 && (!skipsBadRows || isUsual(pair.getFirst()) == isUsual(pair.getLast()));
    }

    /** The positive value is the one given; else a spelling of 1, true or yes; else the rarer. */
    Label toLabel(Optional<String> given, boolean sampled) {
        List<Value> pair = pair();
        if (pair.size() < 2) {
            throw new BadInputException("The label column " + Wording.quote(column) + " holds "
                    + (pair.isEmpty() ? "no value" : "only " + shown(pair))
                    + ". Training needs both positive and negative examples.");
        }
        requireNoThird(pair);
        List<String> texts = pair.stream().map(value -> value.text).toList();
        if (sampled && given.isEmpty() && POSITIVE.stream().noneMatch(texts::contains)) {
            throw new BadInputException(
                    "The labels are " + shown(pair)
                            + ". In a log with a data.negative-sample-rate, the rarer one need not be the positive one. Set data.positive.");
        }
        String positive = given.map(text -> known(text, pair))
                .or(() -> POSITIVE.stream().filter(texts::contains).findFirst())
                .orElseGet(() -> pair.stream()
                        .min(Comparator.<Value>comparingLong(value -> value.count)
                                .thenComparing(value -> value.text))
                        .orElseThrow()
                        .text);
        return new Label(column, positive, texts.get(1 - texts.indexOf(positive)));
    }

    /** The commonest value and the next; but a usual one has a usual partner, however rare. */
    private List<Value> pair() {
        List<Value> ranked = values.values().stream()
                .sorted(Comparator.comparingLong(value -> -value.count))
                .toList();
        if (ranked.size() < 2) {
            return ranked;
        }
        Value first = ranked.getFirst();
        List<String> partners =
                POSITIVE.contains(first.text) ? NEGATIVE : NEGATIVE.contains(first.text) ? POSITIVE : List.of();
        return List.of(
                first,
                ranked.stream()
                        .filter(value -> partners.contains(value.text))
                        .findFirst()
                        .orElse(ranked.get(1)));
    }

    private void requireNoThird(List<Value> pair) {
        Optional<Value> third =
                values.values().stream().filter(value -> !pair.contains(value)).findFirst();
        boolean rare = (rows - pair.getFirst().count - pair.getLast().count) * RARE <= rows;
        if (third.isPresent() && !(skipsBadRows && rare)) {
            String fault = third.get().firstPlace + Wording.quote(third.get().text) + " is a third value beside "
                    + shown(pair) + ", but a label has two. Mend the row, or name another column with --label.";
            throw rare ? new BadRowException(fault).refusal() : new BadInputException(fault);
        }
    }

    private String known(String given, List<Value> pair) {
        byte[] bytes = given.strip().getBytes(StandardCharsets.UTF_8);
        String text = CellText.label(bytes, 0, bytes.length);
        if (pair.stream().noneMatch(value -> value.text.equals(text))) {
            throw new BadInputException("data.positive is " + Wording.quote(given) + ", but the label column "
                    + Wording.quote(column) + " holds " + shown(pair) + ".");
        }
        return text;
    }

    private static boolean isUsual(Value value) {
        return POSITIVE.contains(value.text) || NEGATIVE.contains(value.text);
    }

    private static String shown(List<Value> pair) {
        return pair.stream().map(value -> Wording.quote(value.text)).sorted().collect(Collectors.joining(" and "));
    }

    private String place(CsvRows row) {
        return row.place() + ", column " + Wording.quote(column) + ": ";
    }
}
