package dev.sparrow.runtime;

import java.util.OptionalLong;

/**
 * A host of the cluster is gone, and a part of the tables with it. On every host, close the runtime, open another, and
 * {@linkplain EmbeddingRuntime#restore() restore} both the tables and your own model to {@link #checkpointStep}.
 */
public final class NodeLostException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Negative if there is none. */
    private final long step;

    NodeLostException(String reason, OptionalLong checkpointStep) {
        super(reason + " Close the runtime on every host, open it again, and "
                + (checkpointStep.isPresent()
                        ? "go back to the checkpoint of step " + checkpointStep.getAsLong()
                                + ", with your own model too."
                        : "restore its newest checkpoint if it has one, with your own model too."));
        step = checkpointStep.orElse(-1);
    }

    /** The step of the last checkpoint that this host made or restored; empty if there is none. */
    public OptionalLong checkpointStep() {
        return step < 0 ? OptionalLong.empty() : OptionalLong.of(step);
    }
}
