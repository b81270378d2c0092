/** What a step costs on this machine. Nothing here has a say in a plan. */
@NullMarked
package dev.sparrow.runtime.internal.cost;

import org.jspecify.annotations.NullMarked;
