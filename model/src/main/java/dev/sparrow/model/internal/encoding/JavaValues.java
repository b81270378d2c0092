package dev.sparrow.model.internal.encoding;

import dev.sparrow.model.internal.schema.Column;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The cell that a value in a caller's map stands for. */
final class JavaValues {
    private JavaValues() {}

    /** Throws {@link BadCellException} for a value that the column cannot take. */
    static void add(@Nullable Object value, Column column, Cells cells) {
        if (value instanceof Long whole) {
            cells.addWhole(whole);
        } else if (value instanceof Integer whole) {
            cells.addWhole(whole);
        } else if (value instanceof String text) {
            cells.addText(Cells.TEXT, text);
        } else {
            addOther(value, column, cells);
        }
    }

    static void addDouble(double value, Column column, Cells cells) {
        if (column instanceof Column.Category && Math.abs(value) >= ValueText.EXACT_DOUBLES) {
            throw lostDigits(Double.toString(value));
        }
        cells.addDouble(value);
    }

    static void addFloat(float value, Column column, Cells cells) {
        if (column instanceof Column.Category && Math.abs(value) >= ValueText.EXACT_FLOATS) {
            throw lostDigits(Float.toString(value));
        }
        cells.addFloat(value);
    }

    private static BadCellException lostDigits(String value) {
        return new BadCellException(
                value,
                "is too large to be an id in floating point, which has lost its last digits. Give a long or text.");
    }

    private static void addOther(@Nullable Object value, Column column, Cells cells) {
        switch (value) {
            case null -> cells.addMissing();
            case Double number -> addDouble(number, column, cells);
            case Float number -> addFloat(number, column, cells);
            case CharSequence text -> cells.addText(Cells.TEXT, text.toString());
            case Iterable<?> items -> addList(items, column, cells);
            case Object[] items -> addList(Arrays.asList(items), column, cells);
            case long[] items -> addList(Arrays.stream(items).boxed().toList(), column, cells);
            case int[] items -> addList(Arrays.stream(items).boxed().toList(), column, cells);
            case float[] items when column instanceof Column.Vector -> addVector(items.length, at -> items[at], cells);
            case double[] items when column instanceof Column.Vector -> addVector(items.length, at -> items[at], cells);
            case float[] items ->
                addList(
                        IntStream.range(0, items.length)
                                .mapToObj(at -> items[at])
                                .toList(),
                        column,
                        cells);
            case double[] items -> addList(Arrays.stream(items).boxed().toList(), column, cells);
            case Map<?, ?> weights -> addWeighted(weights, column, cells);
            default ->
                cells.addText(
                        Cells.PLAIN_TEXT,
                        ValueText.of(value)
                                .orElseThrow(
                                        () -> new BadCellException(
                                                value.getClass().getName(),
                                                "is no kind of value that a log holds. Give text, a number, a java.time value, a list, or a map of ids to weights.")));
        }
    }

    private static void addVector(int length, IntToDoubleFunction values, Cells cells) {
        for (int at = 0; at < length; at++) {
            cells.items().addDouble(values.applyAsDouble(at));
        }
        cells.endList();
    }

    private static void addList(Iterable<?> items, Column column, Cells cells) {
        requireLists(column, items);
        for (Object item : items) {
            addItem(item, column, cells);
        }
        cells.endList();
    }

    private static void addWeighted(Map<?, ?> weights, Column column, Cells cells) {
        requireLists(column, weights);
        weights.forEach((id, weight) -> {
            if (!(weight instanceof Number number) || !Float.isFinite(number.floatValue())) {
                throw new BadCellException(id + "=" + weight, "has no finite number for its weight.");
            }
            addItem(id, column, cells);
            cells.items().weighLast(number.floatValue());
        });
        cells.endList();
    }

    private static void addItem(@Nullable Object item, Column column, Cells cells) {
        if (item != null && (item.getClass().isArray() || item instanceof Iterable<?> || item instanceof Map<?, ?>)) {
            throw new BadCellException(item.getClass().getName(), "is a list inside a list.");
        }
        add(item, column, cells.items());
    }

    private static void requireLists(Column column, Object value) {
        if (!(column instanceof Column.Vector || (column instanceof Column.Category category && category.isList()))) {
            throw BadCellException.ofList(value.toString());
        }
    }
}
