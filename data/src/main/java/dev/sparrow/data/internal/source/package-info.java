/** Whatever a user names, brought to delimited UTF-8 text that can be read at any position. */
@NullMarked
package dev.sparrow.data.internal.source;

import org.jspecify.annotations.NullMarked;
