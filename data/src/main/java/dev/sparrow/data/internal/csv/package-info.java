/** CSV files, read by block number without making a string of any cell. */
@NullMarked
package dev.sparrow.data.internal.csv;

import org.jspecify.annotations.NullMarked;
