/** What the columns of a log mean. */
@NullMarked
package dev.sparrow.model.internal.schema;

import org.jspecify.annotations.NullMarked;
