package dev.sparrow.data.internal.duplicates;

import java.util.function.IntPredicate;

/**
 * What more it takes to call rows copies although they differ in a column. A label that follows exactly from the other
 * columns agrees as well as that of copies does, so the labels must be noisy and the counts must speak too.
 */
record NearCopyEvidence(Multiplicities cells, Omission omission, Marginals marginals, RowKeys keys) {
    private static final double NEARLY_ALL = 0.97;
    private static final double LARGE_EXCESS = 0.9;

    /** Whether rows repeat, and their labels do not speak against copies. */
    static boolean mayBeCopies(Multiplicities cells) {
        return cells.hasRepeats()
                && cells.agreement().orElse(1) >= NEARLY_ALL
                && cells.cells(Cell::isMixed) <= (1 - NEARLY_ALL) * cells.cells(cell -> cell.rows() > 1);
    }

    /** For a sample: whether the whole is worth a pass. */
    boolean suggestsCopies() {
        int[] compared = omission.compared();
        return mayBeCopies(cells)
                && cells.excess(marginals.chance(compared).independent()) >= LARGE_EXCESS
                && !marginals.labelFollowsFromFewer(compared, NEARLY_ALL);
    }

    /** For a whole log. */
    boolean showsCopies() {
        return cells.agreement().isPresent() && suggestsCopies() && isCountedAsCopies() && describesEvents();
    }

    /** By nature, some rows come twice, some three times, and so on; and they share a value of any other column by chance. */
    private boolean isCountedAsCopies() {
        return cells.regularShare() >= NEARLY_ALL
                || (keys.measurements().anyMatch(omission::keeps)
                        && marginals.numbersRepeats(omission.compared(), omission.leftOut()));
    }

    /** Where one column decides the rest, a cell may be a user whose label never changes, and its rows separate events. */
    private boolean describesEvents() {
        int[] compared = omission.compared();
        if (cells.excess(marginals.chance(compared).dependent()) >= LARGE_EXCESS) {
            return true;
        }
        IntPredicate ownInEachCell = column -> omission.keeps(column) && marginals.differsInMostCells(column, compared);
        return keys.measurements().anyMatch(ownInEachCell)
                && (keys.categories().noneMatch(ownInEachCell) || leavesOutOnlyAStamp());
    }

    private boolean leavesOutOnlyAStamp() {
        return keys.times().anyMatch(column -> !omission.keeps(column))
                || marginals.numbersRepeats(omission.compared(), omission.leftOut());
    }
}
