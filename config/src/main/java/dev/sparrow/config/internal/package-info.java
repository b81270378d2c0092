/** Settings as validated records, and the wording of errors about them. */
@NullMarked
package dev.sparrow.config.internal;

import org.jspecify.annotations.NullMarked;
