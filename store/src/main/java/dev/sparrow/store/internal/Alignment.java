package dev.sparrow.store.internal;

/**
 * What the positions, lengths and memory of a file's transfers have to be multiples of.
 *
 * @param block for those that go through the JDK
 * @param sector for the reads of a {@link ReadQueue}
 */
record Alignment(int block, int sector) {
    /** That of files which go through the system's cache. */
    static final Alignment NONE = new Alignment(1, 1);

    boolean isDirect() {
        return block > 1;
    }

    /** What buffers are measured in. */
    int page() {
        return Math.max(block, Workspace.PAGE);
    }
}
