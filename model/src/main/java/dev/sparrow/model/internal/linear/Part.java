package dev.sparrow.model.internal.linear;

import dev.sparrow.model.internal.additive.Term;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A part of the schema, with its places in an encoded row. A place is -1 if the part has none. */
public record Part(Column column, int number, int flag, int bag) {
    /** One for each float of a vector, and one for each other column that gives a feature. */
    public static List<Part> of(Schema schema) {
        List<Part> parts = new ArrayList<>();
        List<Column> columns = schema.columns();
        for (int at = 0, number = 0, bag = 0;
                at < columns.size();
                number += columns.get(at).numbers(), bag += columns.get(at++).bags()) {
            Column column = columns.get(at).feature();
            boolean flagged = at + 1 < columns.size() && columns.get(at + 1) instanceof Column.Missing;
            int flag = flagged ? number + column.numbers() : -1;
            switch (column) {
                case Column.Numeric _ -> parts.add(new Part(column, number, flag, column.bags() > 0 ? bag : -1));
                case Column.Category _, Column.Time _ -> parts.add(new Part(column, -1, -1, bag));
                case Column.Vector _ ->
                    IntStream.range(number, number + column.numbers())
                            .forEach(cell -> parts.add(new Part(column, cell, flag, -1)));
                default -> {}
            }
        }
        return parts;
    }

    /** A number's buckets are no ids. */
    boolean hasIds() {
        return bag >= 0
                && !(column instanceof Column.Numeric numeric
                        && numeric.embedding() instanceof Column.Embedding.Buckets);
    }

    public boolean isList() {
        return column instanceof Column.Category category && category.isList();
    }

    /** For each count, bins of about equal shares of the training rows. A value that fills several has one. */
    public List<Term.Bins> bins(Examples examples, int... counts) {
        float[] values = new float[examples.training()];
        int size = 0;
        for (int row = 0; row < values.length; row++) {
            if (flag < 0 || examples.rows().number(row, flag) == 0) {
                values[size++] = examples.rows().number(row, number);
            }
        }
        float[] sorted = Arrays.copyOf(values, size);
        Arrays.sort(sorted);
        return IntStream.of(counts)
                .mapToObj(count -> new Term.Bins(number, flag, bounds(sorted, count)))
                .distinct()
                .toList();
    }

    /** Each bin takes its share of the values that are left, so those beside a very common one are still told apart. */
    private static List<Float> bounds(float[] sorted, int count) {
        int[] ends = IntStream.rangeClosed(1, sorted.length)
                .filter(end -> end == sorted.length || sorted[end] > sorted[end - 1])
                .toArray();
        int most = Math.max(1, sorted.length / count);
        long left = IntStream.range(0, ends.length)
                .map(at -> Math.min(most, ends[at] - (at == 0 ? 0 : ends[at - 1])))
                .sum();
        List<Float> bounds = new ArrayList<>();
        long filled = 0;
        for (int at = 0; at < ends.length - 1 && bounds.size() < count - 1; at++) {
            filled += Math.min(most, ends[at] - (at == 0 ? 0 : ends[at - 1]));
            int next = Math.min(most, ends[at + 1] - ends[at]);
            if (ends.length <= count || (2 * filled + next) * (count - bounds.size()) > 2 * left) {
                float below = sorted[ends[at] - 1];
                float between = (float) (((double) below + sorted[ends[at]]) / 2);
                bounds.add(between < sorted[ends[at]] ? between : below);
                left -= filled;
                filled = 0;
            }
        }
        return List.copyOf(bounds);
    }
}
