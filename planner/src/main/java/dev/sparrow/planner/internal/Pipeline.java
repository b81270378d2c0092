package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.Settings;

/**
 * What a step's time depends on besides its plan. Every host is taken to be like this one.
 *
 * @param dense the work of one device's share of the examples in the dense model
 * @param numbers the cells of an example that are no ids
 * @param cores those of a host
 */
public record Pipeline(Settings settings, int batchSize, int maxIds, Tally dense, int numbers, int cores) {}
