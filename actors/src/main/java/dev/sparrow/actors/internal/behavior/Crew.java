package dev.sparrow.actors.internal.behavior;

import dev.sparrow.config.internal.Schedule;
import dev.sparrow.engine.internal.batch.Topology;
import dev.sparrow.engine.internal.exchange.Spread;
import java.util.List;

/**
 * All that the actors of one process are started with.
 *
 * @param devices those of this process
 * @param updates how many the weights have had already
 */
public record Crew(Topology topology, Spread spread, List<DeviceParts> devices, Schedule schedule, long updates) {}
