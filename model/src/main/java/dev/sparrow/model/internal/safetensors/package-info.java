/** Weights to and from PyTorch. */
@NullMarked
package dev.sparrow.model.internal.safetensors;

import org.jspecify.annotations.NullMarked;
