package dev.sparrow.data.internal.duplicates;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds, in one reading of a sample, the columns without which rows look like copies. It tries each column alone, and the
 * times together. For one thread.
 */
final class OmissionScreen {
    /** Beyond this, only a share of the cells is counted, each of them whole. So memory does not follow the sample. */
    private static final int MOST_KEYS = 1 << 19;

    private static final int BEST = 2;

    private record Trial(Omission omission, CellCounts cells) {}

    private record Result(Omission omission, Multiplicities cells) {}

    private final int[] columns;
    private final List<Trial> trials = new ArrayList<>();
    private final long highestKey;

    /** {@code times} are among the columns, and {@code rows} is the size of the sample. */
    OmissionScreen(int[] columns, int[] times, long rows) {
        this.columns = columns;
        Stream.concat(
                        IntStream.of(columns).mapToObj(column -> new int[] {column}),
                        Stream.of(times).filter(all -> all.length > 1))
                .filter(leftOut -> leftOut.length < columns.length)
                .forEach(leftOut -> trials.add(new Trial(new Omission(columns, leftOut), new CellCounts())));
        highestKey = Long.MAX_VALUE / Math.max(1, Math.ceilDiv(rows * trials.size(), MOST_KEYS));
    }

    void add(long[] hashes, boolean positive) {
        long sum = RowKeys.sum(hashes, columns);
        for (Trial trial : trials) {
            long key = RowKeys.key(sum - RowKeys.sum(hashes, trial.omission().leftOut()), positive);
            if (key >>> 1 <= highestKey) {
                trial.cells().add(key);
            }
        }
    }

    /** Those with the most repeats whose labels agree; then those with too few of a rare label to tell. */
    List<Omission> best() {
        return trials.stream()
                .map(trial -> new Result(trial.omission(), trial.cells().multiplicities()))
                .filter(result -> NearCopyEvidence.mayBeCopies(result.cells()))
                .sorted(Comparator.<Result, Boolean>comparing(
                                result -> result.cells().agreement().isEmpty())
                        .thenComparingDouble(result -> -result.cells().pairs()))
                .limit(BEST)
                .map(Result::omission)
                .toList();
    }
}
