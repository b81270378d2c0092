package dev.sparrow.data.internal.infer;

/** The total weight of the positive and of the negative rows, as they stand in the files. Without a weight column, a row weighs 1. */
public record ClassWeights(double positive, double negative) {}
