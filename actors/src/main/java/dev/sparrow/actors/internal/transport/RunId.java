package dev.sparrow.actors.internal.transport;

import java.util.UUID;

/** Whose frames these are. A receiver drops those of any other run or generation. */
public record RunId(long run, int generation) {

    public static RunId fresh() {
        return new RunId(UUID.randomUUID().getLeastSignificantBits(), 0);
    }
}
