/** The HTTP server behind {@code sparrow serve}. */
@NullMarked
package dev.sparrow.serve.internal;

import org.jspecify.annotations.NullMarked;
