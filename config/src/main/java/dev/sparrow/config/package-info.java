/** The error that Sparrow raises for input or settings that it cannot use. */
@NullMarked
package dev.sparrow.config;

import org.jspecify.annotations.NullMarked;
