/** Local ways to write numbers and dates, and their translation to the plain ones that a model reads. */
@NullMarked
package dev.sparrow.data.internal.spelling;

import org.jspecify.annotations.NullMarked;
