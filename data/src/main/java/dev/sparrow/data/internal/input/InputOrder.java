package dev.sparrow.data.internal.input;

import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The order of the rows, as a pure function. Each epoch deals the blocks of all files into windows of equal size, and
 * shuffles the rows within each window. So a batch draws on hundreds of places in a file, even one sorted by user.
 *
 * @param stretches counts of blocks, which come one after another. Each is ordered as it would be alone
 * @param slices if more than 1, what is dealt is not a block, but every so-manyth row of one. Neighbours then train far apart
 * @param strata how many runs of blocks make one of the {@link Pools} of a large input; 0 if it is one pool whatever its size
 */
public record InputOrder(
        List<Long> stretches, int epochs, boolean shuffle, long seed, int maxWindowBlocks, int slices, int strata) {
    /** Four million rows. */
    private static final long POOL_BLOCKS = 1 << 14;

    private static final int STRATA = 32;

    /** With fewer, the rows of a rare label that stand together would all fall into a few pools. */
    private static final int STRATA_OF_SORTED_LABELS = 1024;

    private static final int CLUSTERED_SLICES = 4;
    private static final int AUTO_WINDOW_ROWS = 65_536;
    private static final int MOST_ROWS_IN_ONE_WINDOW = 4 * AUTO_WINDOW_ROWS;
    private static final long AUTO_WINDOW_BYTES = 64 << 20;
    private static final int IN_ORDER_WINDOW_BLOCKS = 16;

    /** A place between two batches: this many rows of that window have been used. */
    public record Cursor(int epoch, long window, int rowsTaken) {
        public static final Cursor START = new Cursor(0, 0, 0);
    }

    /** A window, counted within its stretch. */
    private record Place(long firstSlice, Pools pools, long window) {}

    /** One pass in file order, for batches of this format. */
    public static InputOrder once(Dataset dataset, BatchFormat format) {
        return asGiven(dataset.blocks(), 1, format);
    }

    /** So many passes over blocks that are not to be shuffled. */
    public static InputOrder asGiven(long blocks, int epochs, BatchFormat format) {
        return new InputOrder(List.of(blocks), epochs, false, 0, blocksInOrder(format), 1, 0);
    }

    /** A shuffled window draws on all of the log, so it is sized for rows of the mean length, and a few long ones do not shrink it. */
    public static InputOrder of(
            Dataset dataset,
            TrainSettings train,
            ModelSpec model,
            Map<String, TableLoad> loads,
            boolean labelIsSorted) {
        BatchFormat format = model.batchFormat(train, TableLoad.idsPerBatch(loads));
        long meanIds = loads.values().stream()
                .mapToLong(load -> (long) Math.ceil(load.idsPerExample()))
                .sum();
        long fit = rowsThatFit(format, Math.max(format.features(), meanIds));
        // A sorted log in two or three windows would be judged each time just after training on a part of its users.
        long all = dataset.blocks() * Dataset.BLOCK_ROWS;
        boolean takesAll = train.stopsEarly() && all <= Math.min(fit, MOST_ROWS_IN_ONE_WINDOW);
        int rows = train.shuffleWindow()
                .orElse((int) Math.min(fit, takesAll ? MOST_ROWS_IN_ONE_WINDOW : AUTO_WINDOW_ROWS));
        int windowBlocks = train.shuffle() ? Math.max(1, rows / Dataset.BLOCK_ROWS) : blocksInOrder(format);
        // Slices cost a scan of the block each, and an input in its turn has to be ordered as it would be alone.
        boolean slices = train.shuffle()
                && !train.byInput()
                && dataset.blocks() > windowBlocks
                && Clustering.isIn(dataset, model);
        return new InputOrder(
                train.byInput() ? dataset.blocksByPath() : List.of(dataset.blocks()),
                train.epochs(),
                train.shuffle(),
                train.seed(),
                windowBlocks,
                slices ? CLUSTERED_SLICES : 1,
                labelIsSorted ? STRATA_OF_SORTED_LABELS : STRATA);
    }

    /** Long rows may stand together, so each counts as those of the fullest batch. The order is the same for any size. */
    private static int blocksInOrder(BatchFormat format) {
        long rows = rowsThatFit(format, Math.ceilDiv(format.maxIds(), format.maxExamples()));
        return Math.clamp(rows / Dataset.BLOCK_ROWS, 1, IN_ORDER_WINDOW_BLOCKS);
    }

    private static long rowsThatFit(BatchFormat format, long idsPerRow) {
        return AUTO_WINDOW_BYTES / (Float.BYTES * (1L + format.numbers() + format.features()) + Long.BYTES * idsPerRow);
    }

    boolean isOver(Cursor cursor) {
        return cursor.epoch() >= epochs || windows() == 0;
    }

    Cursor windowAfter(Cursor cursor) {
        return cursor.window() + 1 < windows()
                ? new Cursor(cursor.epoch(), cursor.window() + 1, 0)
                : new Cursor(cursor.epoch() + 1, 0, 0);
    }

    /** No window has more blocks. */
    int mostBlocks() {
        return (int) Math.min(maxWindowBlocks, slices * stretches.stream().reduce(0L, Math::max));
    }

    /** Lists the slices of the cursor's window, numbered block by block and ascending, and returns how many there are. */
    int listBlocks(Cursor cursor, long[] target) {
        Place at = placeOf(cursor);
        long windows = windowsInPool(at.pools());
        long index = at.window() / windows;
        long key = Hashes.at(epochKey(cursor), -1);
        Pools.Pool pool = at.pools().pool(index, key);
        var permutation = new Permutation(pool.size(), index == 0 ? key : Hashes.at(key, -index));
        long first = firstOf(at.window() % windows, windows, pool.size());
        int count = (int) (firstOf(at.window() % windows + 1, windows, pool.size()) - first);
        for (int i = 0; i < count; i++) {
            target[i] = at.firstSlice() + pool.slice(shuffle ? permutation.at(first + i) : first + i);
        }
        Arrays.sort(target, 0, count);
        return count;
    }

    /** The blocks that one of so many nodes parses from this place in the cursor's list on, up to the epoch's end. */
    LongStream blocksFrom(Cursor cursor, int place, int nodes) {
        return LongStream.range(cursor.window(), windows()).flatMap(window -> {
            long[] listed = new long[mostBlocks()];
            int count = listBlocks(new Cursor(cursor.epoch(), window, 0), listed);
            int first = window == cursor.window() ? place : place % nodes;
            return IntStream.iterate(first, at -> at < count, at -> at + nodes).mapToLong(at -> listed[at] / slices);
        });
    }

    /** Puts the first {@code count} items in the order of the cursor's window. */
    void arrange(Cursor cursor, int[] items, int count) {
        long key = Hashes.at(epochKey(cursor), placeOf(cursor).window());
        for (int i = count - 1; shuffle && i > 0; i--) {
            int other = (int) Hashes.below(Hashes.at(key, i), i + 1);
            int item = items[i];
            items[i] = items[other];
            items[other] = item;
        }
    }

    /** In an epoch. */
    public long windows() {
        return stretches.stream().map(this::poolsOf).mapToLong(this::windowsIn).sum();
    }

    private Pools poolsOf(long blocks) {
        return new Pools(blocks, slices, shuffle ? strata : 0, Math.max(POOL_BLOCKS, maxWindowBlocks));
    }

    private long windowsIn(Pools pools) {
        return pools.count() * windowsInPool(pools);
    }

    private long windowsInPool(Pools pools) {
        return Math.ceilDiv(pools.mostSlices(), maxWindowBlocks);
    }

    private Place placeOf(Cursor cursor) {
        long window = cursor.window();
        long firstSlice = 0;
        for (long stretch : stretches) {
            Pools pools = poolsOf(stretch);
            if (window < windowsIn(pools)) {
                return new Place(firstSlice, pools, window);
            }
            window -= windowsIn(pools);
            firstSlice += slices * stretch;
        }
        throw new IllegalArgumentException("The input has no window " + cursor.window());
    }

    private static long firstOf(long window, long windows, long size) {
        return window * (size / windows) + Math.min(window, size % windows);
    }

    private long epochKey(Cursor cursor) {
        return Hashes.at(Hashes.at(Hashes.text("shuffle"), seed), cursor.epoch());
    }
}
