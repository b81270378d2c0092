/** The hashes that saved models depend on. */
@NullMarked
package dev.sparrow.engine.internal.hash;

import org.jspecify.annotations.NullMarked;
