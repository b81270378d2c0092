/** The Aeron data plane. */
@NullMarked
package dev.sparrow.actors.internal.transport;

import org.jspecify.annotations.NullMarked;
