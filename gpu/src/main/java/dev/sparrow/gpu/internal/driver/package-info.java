/** Loads and calls the CUDA driver and cuBLAS. */
@NullMarked
package dev.sparrow.gpu.internal.driver;

import org.jspecify.annotations.NullMarked;
