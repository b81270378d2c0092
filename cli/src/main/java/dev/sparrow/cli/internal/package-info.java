/** The {@code sparrow} command. */
@NullMarked
package dev.sparrow.cli.internal;

import org.jspecify.annotations.NullMarked;
