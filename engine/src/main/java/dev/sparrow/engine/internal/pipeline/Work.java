package dev.sparrow.engine.internal.pipeline;

/** One stage of one step. */
public record Work(Stage stage, long step) {

    public boolean endsStep() {
        return stage == Stage.BACKWARD || stage == Stage.RELEASE;
    }

    public enum Stage {
        /** P, on the prefetch stream. All others run on the compute stream. */
        PREFETCH,
        /** F, and the dense forward. */
        FORWARD,
        DENSE_BACKWARD,
        DENSE_UPDATE,
        /** B: the sparse backward and update, which ends the step. */
        BACKWARD,
        /** Ends a step that has no backward. */
        RELEASE
    }
}
