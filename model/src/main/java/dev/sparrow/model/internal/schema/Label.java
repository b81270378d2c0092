package dev.sparrow.model.internal.schema;

/** The label column and its two values, in the form that {@code CellText.label} gives. */
public record Label(String column, String positive, String negative) {}
