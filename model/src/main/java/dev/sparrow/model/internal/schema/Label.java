package dev.sparrow.model.internal.schema;

/** The label column and its two values, in the form that {@code CellText.label} gives. {@code weight} names the column of example weights, or is empty. {@code offset} is added to every logit, to undo the sampling of negatives. */
public record Label(String column, String positive, String negative, String weight, double offset) {
    public Label(String column, String positive, String negative) {
        this(column, positive, negative, "", 0);
    }
}
