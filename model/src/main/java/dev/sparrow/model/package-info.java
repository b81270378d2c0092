/** Scoring with an exported model, inside a service. */
@NullMarked
package dev.sparrow.model;

import org.jspecify.annotations.NullMarked;
