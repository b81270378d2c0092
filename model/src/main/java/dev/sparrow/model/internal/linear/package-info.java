/** A logistic regression over numbers, ids and crosses, which learns its own penalties. */
@NullMarked
package dev.sparrow.model.internal.linear;

import org.jspecify.annotations.NullMarked;
