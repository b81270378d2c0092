package dev.sparrow.data.internal.infer;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.CsvRows;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.schema.Label;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds the label's two values, and which of them is positive. */
final class LabelSample {
    private static final List<String> POSITIVE = List.of("1", "+1", "true", "t", "yes", "y");

    private final String column;
    private final Map<String, Long> counts = new TreeMap<>();

    LabelSample(String column) {
        this.column = column;
    }

    void add(CsvRows row, int cell) {
        String value = CellText.label(row.text(), row.from(cell), row.to(cell));
        if (value.isEmpty()) {
            throw new BadInputException(place(row) + "the label is missing. Every example needs one.");
        }
        if (counts.size() == 2 && !counts.containsKey(value)) {
            throw new BadInputException(place(row) + Wording.quote(value) + " is a third value after " + values()
                    + ", but a label has two. Mend the row, or name another column with --label.");
        }
        counts.merge(value, 1L, Long::sum);
    }

    boolean hasBothValues() {
        return counts.size() == 2;
    }

    /** The positive value is the one given; else a spelling of 1, true or yes; else the rarer. */
    Label toLabel(Optional<String> given) {
        if (!hasBothValues()) {
            throw new BadInputException("The label column " + Wording.quote(column) + " holds only " + values()
                    + ". Training needs both positive and negative examples.");
        }
        String positive = given.map(this::known)
                .or(() -> POSITIVE.stream().filter(counts::containsKey).findFirst())
                .orElseGet(() -> Collections.min(counts.entrySet(), Map.Entry.comparingByValue())
                        .getKey());
        return new Label(
                column,
                positive,
                counts.keySet().stream()
                        .filter(value -> !value.equals(positive))
                        .findFirst()
                        .orElseThrow());
    }

    private String known(String given) {
        byte[] text = given.strip().getBytes(StandardCharsets.UTF_8);
        String value = CellText.label(text, 0, text.length);
        if (!counts.containsKey(value)) {
            throw new BadInputException("data.positive is " + Wording.quote(given) + ", but the label column "
                    + Wording.quote(column) + " holds " + values() + ".");
        }
        return value;
    }

    private String values() {
        return counts.keySet().stream().map(Wording::quote).collect(Collectors.joining(" and "));
    }

    private String place(CsvRows row) {
        return row.place() + ", column " + Wording.quote(column) + ": ";
    }
}
