package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.Names;
import dev.sparrow.model.internal.encoding.Cells;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The values of the label column, in the order in which they first come, each with its count. For one thread. */
final class LabelCounts {
    static final int MOST_VALUES = 1000;

    static final class Value {
        private final String text;
        private final String written;
        private final String firstPlace;
        private long rows;

        private Value(String text, String written, String firstPlace) {
            this.text = text;
            this.written = written;
            this.firstPlace = firstPlace;
        }

        void countRow() {
            rows++;
        }

        String text() {
            return text;
        }

        /** In the letter case of its first row. */
        String written() {
            return written;
        }

        /** The start of a message about the first row with this value. */
        String firstPlace() {
            return firstPlace;
        }

        long rows() {
            return rows;
        }
    }

    private final Map<String, Value> values = new LinkedHashMap<>();

    /** Stands for all values beyond the limit. */
    private final Value others = new Value("", "", "");

    Value find(String written, Supplier<String> place) {
        String text = Names.fold(written);
        Value known = values.get(text);
        if (known != null) {
            return known;
        }
        // A usual value is kept in any case, so that no heap of faults can hide it.
        return values.size() < MOST_VALUES || LabelWords.isUsual(text)
                ? values.computeIfAbsent(text, _ -> new Value(text, written, place.get()))
                : others;
    }

    /** Adds the counts of the rows that follow. */
    void addAll(LabelCounts later) {
        later.values.values().forEach(value -> find(value.written, value::firstPlace).rows += value.rows);
        others.rows += later.others.rows;
    }

    /** The same without words such as NA, unless one of them has to be a value for there to be two. */
    LabelCounts withoutMissing() {
        var known = new LabelCounts();
        values.values().stream()
                .filter(value -> !Cells.of(value.text).isMissingNumber(0))
                .forEach(value -> known.values.put(value.text, value));
        known.others.rows = others.rows;
        return known.values.size() < 2 && values.keySet().stream().noneMatch(LabelWords::isUsual) ? this : known;
    }

    List<Value> values() {
        return List.copyOf(values.values());
    }

    long rows() {
        return others.rows + values.values().stream().mapToLong(Value::rows).sum();
    }
}
