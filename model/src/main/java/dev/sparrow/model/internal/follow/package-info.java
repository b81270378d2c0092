/** Following an export or a published folder from one version to the next. */
@NullMarked
package dev.sparrow.model.internal.follow;

import org.jspecify.annotations.NullMarked;
