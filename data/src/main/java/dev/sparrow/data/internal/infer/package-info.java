/** Works out what the columns of a log mean, from a sample. */
@NullMarked
package dev.sparrow.data.internal.infer;

import org.jspecify.annotations.NullMarked;
