/** The L1 caches of tables on SSD, and the lists of the operations on them. */
@NullMarked
package dev.sparrow.device.internal.cache;

import org.jspecify.annotations.NullMarked;
