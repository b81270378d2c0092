/** An HTTP service that scores with an exported model. */
@NullMarked
package dev.sparrow.examples.scoring;

import org.jspecify.annotations.NullMarked;
