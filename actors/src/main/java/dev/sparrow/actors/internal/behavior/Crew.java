package dev.sparrow.actors.internal.behavior;

import dev.sparrow.config.internal.Schedule;
import dev.sparrow.engine.internal.batch.Topology;
import java.util.List;

/**
 * All that the actors of a run are started with.
 *
 * @param updates how many the weights have had already
 */
public record Crew(Topology topology, List<DeviceParts> devices, Schedule schedule, long updates) {}
