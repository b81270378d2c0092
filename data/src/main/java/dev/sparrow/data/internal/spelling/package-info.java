/** Works out how files write their numbers and dates. */
@NullMarked
package dev.sparrow.data.internal.spelling;

import org.jspecify.annotations.NullMarked;
