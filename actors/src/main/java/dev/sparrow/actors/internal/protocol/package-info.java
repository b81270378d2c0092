/** What the actors say to each other. These messages never leave the process. */
@NullMarked
package dev.sparrow.actors.internal.protocol;

import org.jspecify.annotations.NullMarked;
