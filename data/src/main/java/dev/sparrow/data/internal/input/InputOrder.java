package dev.sparrow.data.internal.input;

import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.engine.internal.batch.BatchFormat;
import dev.sparrow.engine.internal.hash.Hashes;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The order of the rows, as a pure function. Each epoch deals the blocks of all files into windows of equal size, and
 * shuffles the rows within each window. So a batch draws on hundreds of places in a file, even one sorted by user.
 *
 * @param stretches counts of blocks, which come one after another. Each is ordered as it would be alone
 * @param slices if more than 1, what is dealt is not a block, but every so-manyth row of one. Neighbours then train far apart
 */
public record InputOrder(
        List<Long> stretches, int epochs, boolean shuffle, long seed, int maxWindowBlocks, int slices) {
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
    private record Place(long firstBlock, long blocks, long window) {}

    /** One pass in file order, for batches of this format. */
    public static InputOrder once(Log log, BatchFormat format) {
        return new InputOrder(List.of(log.blocks()), 1, false, 0, blocksInOrder(format), 1);
    }

    /** A shuffled window draws on all of the log, so it is sized for rows of the mean length, and a few long ones do not shrink it. */
    public static InputOrder of(Log log, TrainSettings train, ModelSpec model, Map<String, TableLoad> loads) {
        BatchFormat format = model.batchFormat(train, TableLoad.idsPerBatch(loads));
        long meanIds = loads.values().stream()
                .mapToLong(load -> (long) Math.ceil(load.idsPerExample()))
                .sum();
        long fit = rowsThatFit(format, Math.max(format.features(), meanIds));
        // A sorted log in two or three windows would be judged each time just after training on a part of its users.
        long all = log.blocks() * Log.BLOCK_ROWS;
        boolean takesAll = train.stopsEarly() && all <= Math.min(fit, MOST_ROWS_IN_ONE_WINDOW);
        int rows = train.shuffleWindow()
                .orElse((int) Math.min(fit, takesAll ? MOST_ROWS_IN_ONE_WINDOW : AUTO_WINDOW_ROWS));
        int windowBlocks = train.shuffle() ? Math.max(1, rows / Log.BLOCK_ROWS) : blocksInOrder(format);
        // Slices cost a scan of the block each, and an input in its turn has to be ordered as it would be alone.
        boolean slices =
                train.shuffle() && !train.byInput() && log.blocks() > windowBlocks && Clustering.isIn(log, model);
        return new InputOrder(
                train.byInput() ? log.blocksByPath() : List.of(log.blocks()),
                train.epochs(),
                train.shuffle(),
                train.seed(),
                windowBlocks,
                slices ? CLUSTERED_SLICES : 1);
    }

    /** Long rows may stand together, so each counts as those of the fullest batch. The order is the same for any size. */
    private static int blocksInOrder(BatchFormat format) {
        long rows = rowsThatFit(format, Math.ceilDiv(format.maxIds(), format.maxExamples()));
        return Math.clamp(rows / Log.BLOCK_ROWS, 1, IN_ORDER_WINDOW_BLOCKS);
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
        var permutation = new Permutation(at.blocks(), Hashes.at(epochKey(cursor), -1));
        long first = firstOf(at.window(), at.blocks());
        int count = (int) (firstOf(at.window() + 1, at.blocks()) - first);
        for (int i = 0; i < count; i++) {
            target[i] = at.firstBlock() + (shuffle ? permutation.at(first + i) : first + i);
        }
        Arrays.sort(target, 0, count);
        return count;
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

    private long windows() {
        return stretches.stream()
                .mapToLong(blocks -> windowsIn(slices * blocks))
                .sum();
    }

    private long windowsIn(long blocks) {
        return Math.ceilDiv(blocks, maxWindowBlocks);
    }

    private Place placeOf(Cursor cursor) {
        long window = cursor.window();
        long firstBlock = 0;
        for (long stretch : stretches) {
            long blocks = slices * stretch;
            if (window < windowsIn(blocks)) {
                return new Place(firstBlock, blocks, window);
            }
            window -= windowsIn(blocks);
            firstBlock += blocks;
        }
        throw new IllegalArgumentException("The input has no window " + cursor.window());
    }

    private long firstOf(long window, long blocks) {
        return window * (blocks / windowsIn(blocks)) + Math.min(window, blocks % windowsIn(blocks));
    }

    private long epochKey(Cursor cursor) {
        return Hashes.at(Hashes.at(Hashes.text("shuffle"), seed), cursor.epoch());
    }
}
