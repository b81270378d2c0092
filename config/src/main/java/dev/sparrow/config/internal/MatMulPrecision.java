package dev.sparrow.config.internal;

/** What a GPU may round the factors of a matrix product to, so that its tensor cores can take them. Sums and results stay float32. */
public enum MatMulPrecision {
    FLOAT32,
    TF32,
    BFLOAT16
}
