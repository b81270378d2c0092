package dev.sparrow.actors.internal.protocol;

/** A message that may cross nodes. Only these are serialised. Any of them may be lost, so its sender repeats it. */
public interface Remote {}
