/** The small file that a service scores with. */
@NullMarked
package dev.sparrow.model.internal.export;

import org.jspecify.annotations.NullMarked;
