package dev.sparrow.actors.internal.behavior;

import java.util.List;
import dev.sparrow.engine.internal.batch.Topology;
import dev.sparrow.config.internal.Schedule;

/**
 * All that the actors of a run are started with.
 *
 * @param updates how many the weights have had already
 */
public record Crew(Topology topology, List<DeviceParts> devices, Schedule schedule, long updates) {}
