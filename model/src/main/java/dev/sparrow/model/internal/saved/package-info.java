/** Models on disk. The formats are described in {@code docs/formats.md}. */
@NullMarked
package dev.sparrow.model.internal.saved;

import org.jspecify.annotations.NullMarked;
