package dev.sparrow.embedding.internal.pipeline;

import dev.sparrow.device.internal.Device;

/** One stage of one step. A transfer counts towards the step that follows it. */
public record Work(Stage stage, long step) {
    public enum Stage {
        /** Makes one batch of the pieces that several processes sent. */
        MERGE(Device.Priority.PREFETCH),
        /** Has L2 read the rows of a batch that is prefetched later. */
        READ_AHEAD(Device.Priority.PREFETCH),
        /** P, which brings the batch's rows to their addresses. */
        PREFETCH(Device.Priority.PREFETCH),
        /** F, which is the lookup, and the dense forward. */
        FORWARD(Device.Priority.COMPUTE),
        DENSE_BACKWARD(Device.Priority.COMPUTE),
        DENSE_UPDATE(Device.Priority.COMPUTE),
        /** B, which is the sparse backward and update, or a release in its place. */
        END(Device.Priority.COMPUTE),
        /** Empties the scratch pad of a step that has ended. */
        WRITE_BACK(Device.Priority.PREFETCH),
        /** Moves rows to or from the host. */
        ROW_TRANSFER(Device.Priority.PREFETCH),
        /** Moves the dense weights likewise. */
        DENSE_TRANSFER(Device.Priority.COMPUTE);

        private final Device.Priority stream;

        Stage(Device.Priority stream) {
            this.stream = stream;
        }

        public Device.Priority stream() {
            return stream;
        }
    }
}
