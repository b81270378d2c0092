package dev.sparrow.model.internal.schema;

/** The label column and its two values, in the form that {@code CellText.label} gives. {@code weight} names the column of example weights, or is empty. */
public record Label(String column, String positive, String negative, String weight) {
    public Label(String column, String positive, String negative) {
        this(column, positive, negative, "");
    }
}
