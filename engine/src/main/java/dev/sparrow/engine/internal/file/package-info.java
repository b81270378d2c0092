/** Folders that one run owns at a time. */
@NullMarked
package dev.sparrow.engine.internal.file;

import org.jspecify.annotations.NullMarked;
