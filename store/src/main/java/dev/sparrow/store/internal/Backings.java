package dev.sparrow.store.internal;

import dev.sparrow.config.internal.StoreSettings;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.cache.Backing;
import dev.sparrow.embedding.internal.cache.RowStore;
import dev.sparrow.embedding.internal.count.Counters;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The stores, L2 memory and I/O threads of one process. Nothing is claimed until a shard asks. Close it once the
 * devices have stopped, and before their memory is freed.
 */
public final class Backings implements AutoCloseable {
    private final StoreSettings settings;
    private final Supplier<StoreFolder> claim;
    private final int shards;
    private final Counters counters;
    private final HostAllocator l2Memory = new HostAllocator(Long.MAX_VALUE);
    private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
    private final ExecutorService io;
    private @Nullable StoreFolder folder;

    /** {@code shards} is how many will ask. They share L2 and the threads evenly. */
    public Backings(StoreSettings settings, Supplier<StoreFolder> claim, int shards, Counters counters) {
        this.settings = settings;
        this.claim = claim;
        this.shards = shards;
        this.counters = counters;
        io = Executors.newFixedThreadPool(settings.threads(), task -> {
            Thread thread = Thread.ofPlatform()
                    .daemon()
                    .name("sparrow-store-" + threads.size())
                    .unstarted(task);
            threads.add(thread);
            return thread;
        });
    }

    /** {@code memory} is the store's own. */
    public Backing open(ShardLayout layout, Buffer memory) {
        if (folder == null) {
            folder = claim.get();
        }
        Set<Integer> recordSizes = layout.tables().stream()
                .filter(TableSlice::isCached)
                .map(TableSlice::recordBytes)
                .collect(Collectors.toCollection(TreeSet::new));
        Objects.checkIndex(layout.tables().size() - 1, 1 << RowStore.TABLE_BITS);
        Alignment alignment = settings.directIo() ? folder.directAlignment() : Alignment.NONE;
        return new Backing(
                new FileStore(
                        folder, recordSizes, memory, Math.ceilDiv(settings.threads(), shards), alignment, counters),
                io,
                l2Memory::allocate,
                settings.l2Bytes() / shards);
    }

    @Override
    public void close() {
        io.shutdown();
        threads.forEach(Threads::joinFully);
        try (l2Memory) {
            if (folder != null) {
                folder.close();
            }
        }
    }
}
