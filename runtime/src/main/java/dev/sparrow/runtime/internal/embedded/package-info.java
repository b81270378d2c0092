/** Tables for a trainer that keeps its own dense model. */
@NullMarked
package dev.sparrow.runtime.internal.embedded;

import org.jspecify.annotations.NullMarked;
