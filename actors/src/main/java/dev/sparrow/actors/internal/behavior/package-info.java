/** The actors. They decide what runs and when; the device's streams do the work. */
@NullMarked
package dev.sparrow.actors.internal.behavior;

import org.jspecify.annotations.NullMarked;
