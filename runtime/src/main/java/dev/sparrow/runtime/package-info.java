/** Sparrow's API for training inside a Java program. Start at {@link dev.sparrow.runtime.Trainer}. */
@NullMarked
package dev.sparrow.runtime;

import org.jspecify.annotations.NullMarked;
