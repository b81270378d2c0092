package dev.sparrow.store.internal;

/**
 * The sizes of a stripe's parts, which follow from its memory.
 *
 * @param chunkSlots the slots that go to the disk in one write
 * @param depth the reads that may be under way at once
 * @param mergeBytes the buffers through which the index is merged
 */
record StripeLayout(int recordBytes, Alignment alignment, int chunkSlots, int depth, int mergeBytes) {
    static final int MOST_CHUNK_BYTES = 128 << 10;

    private static final int EXTENT_CHUNKS = 32;
    private static final int LEAST_MERGE_PAGES = 4;
    private static final int MOST_MERGE_BYTES = 512 << 10;

    static StripeLayout of(int recordBytes, Alignment alignment, long memory) {
        int slot = Slot.HEADER_BYTES + recordBytes;
        int page = alignment.page();
        int chunk = Math.clamp(memory / 64, 1, MOST_CHUNK_BYTES);
        int read = ReadQueue.bytesPerRead(Math.max(slot, IndexRun.PAGE_BYTES), alignment);
        return new StripeLayout(
                recordBytes,
                alignment,
                Workspace.roundUp(Math.max(chunk, slot), page) / slot,
                Math.clamp(memory / 16 / read, 1, ReadQueue.MOST_READS),
                Math.max(LEAST_MERGE_PAGES, (int) Math.min(memory / 32, MOST_MERGE_BYTES) / page) * page);
    }

    /** Buffers grow by less than a quarter of any more memory, so the index never has less than its least. */
    static long leastMemory(int recordBytes, Alignment alignment) {
        StripeLayout least = of(recordBytes, alignment, 0);
        long read = ReadQueue.bytesPerRead(least.longestRead(), alignment);
        return (2L * least.chunkBytes() + least.mergeBytes() + read + 4L * alignment.page() + RowIndex.LEAST_BYTES)
                * 4
                / 3;
    }

    int slotBytes() {
        return Slot.HEADER_BYTES + recordBytes;
    }

    int longestRead() {
        return Math.max(slotBytes(), IndexRun.PAGE_BYTES);
    }

    int chunkBytes() {
        return Workspace.roundUp(chunkSlots * slotBytes(), alignment.page());
    }

    int extentSlots() {
        return EXTENT_CHUNKS * chunkSlots;
    }

    long extentBytes() {
        return (long) EXTENT_CHUNKS * chunkBytes();
    }

    /** Where a slot of this extent lies in the file. */
    long position(Extent extent, long slot) {
        int index = (int) (slot - extent.firstSlot());
        return extent.place() * extentBytes()
                + (long) (index / chunkSlots) * chunkBytes()
                + (long) (index % chunkSlots) * slotBytes();
    }
}
