/** A trainer that keeps its own dense model, and leaves the embedding tables to Sparrow. */
@NullMarked
package dev.sparrow.examples.twotower;

import org.jspecify.annotations.NullMarked;
