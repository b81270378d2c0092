package dev.sparrow.data.internal.duplicates;

import static dev.sparrow.data.internal.duplicates.Multiplicities.LEAST_WITNESSES;

import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Tells copies from rows that repeat by nature. Copies make more pairs of rows with equal features than chance would, and
 * the two rows of such a pair always have the same label, where two separate events often do not.
 */
final class CopyEvidence {
    /** A log has few kinds of rows if it has under this many cells for each row of its median cell. */
    private static final int FEW_CELLS = 20;

    /** Fewer chance pairs than this may all happen to agree. */
    private static final int BEYOND_CHANCE = 40;

    private static final double CLEAR_EXCESS = 0.2;
    private static final double CLEAR_AGREEMENT = 0.65;
    private static final double NEARLY = 0.95;

    private final Multiplicities cells;
    private final Supplier<Marginals.Chance> chance;
    private final BooleanSupplier isMeasured;

    /**
     * The suppliers are asked only if rows repeat and agree, so that a clean log does not pay for them.
     *
     * @param isMeasured whether most distinct rows have a measurement of their own
     */
    CopyEvidence(Multiplicities cells, Supplier<Marginals.Chance> chance, BooleanSupplier isMeasured) {
        this.isMeasured = isMeasured;
        this.cells = cells;
        this.chance = chance;
    }

    /** For a sample of this share of a log: whether the whole is worth a pass. */
    boolean suggestsCopies(double share) {
        if (CopySpike.quota(cells).isPresent()) {
            return true;
        }
        if (repeatsByNature(share)) {
            return false;
        }
        // A sample may hold too few rows of a rare label, and then only the whole can speak for the repeats.
        return cells.agreement().isPresent()
                ? (agreesAsCopiesDo(NEARLY * CLEAR_EXCESS) || isPartlyRepeated())
                : hasRepeats() && cells.excess(chance.get().independent()) >= CLEAR_EXCESS;
    }

    boolean hasRepeats() {
        return cells.hasRepeats();
    }

    boolean nearlyAlwaysAgrees() {
        return !hasFewCells(1) && agreement() >= NEARLY;
    }

    /** For a whole log. */
    boolean showsCopies() {
        if (CopySpike.quota(cells).isPresent()) {
            return true;
        }
        // A log that was laid out by design may have round counts too, but its cells are all of a size.
        if (repeatsByNature(1)) {
            return isAllRepeated() && cells.sizes() >= LEAST_WITNESSES;
        }
        return isAllRepeated() || isPartlyRepeated() || agreesAsCopiesDo(CLEAR_AGREEMENT);
    }

    /** For a log that shows copies: the rows that each cell keeps. */
    UnaryOperator<Cell> quota() {
        // Where rows hardly repeat by nature, one of each stays, however uneven the copies.
        return CopySpike.quota(cells).filter(_ -> agreement() < NEARLY).orElseGet(this::evenQuota);
    }

    private UnaryOperator<Cell> evenQuota() {
        long positives = timesCopied(true);
        long negatives = timesCopied(false);
        return cell -> {
            boolean whole = cell.positives() % positives == 0 && cell.negatives() % negatives == 0;
            return cells.isCrowded(cell) && !whole
                    ? cell
                    : new Cell(Math.ceilDiv(cell.positives(), positives), Math.ceilDiv(cell.negatives(), negatives));
        };
    }

    /** If all rows of a label were copied alike, dividing by that spares those that repeat by nature. Else one row stays. */
    private long timesCopied(boolean positive) {
        long factor = cells.commonFactor(positive);
        boolean onlyTheOthers = cells.commonFactor(!positive) > 1 && cells.agreement(positive) < CLEAR_AGREEMENT;
        return factor > 1 || onlyTheOthers ? factor : Long.MAX_VALUE;
    }

    /** Few kinds of rows repeat by nature. But separate events do not share both a fine measurement and, always, the label. */
    private boolean repeatsByNature(double share) {
        return hasFewCells(share) && !(agreement() >= NEARLY && isMeasured.getAsBoolean());
    }

    /** Where copies stand together, a sample has only its share of the cells, each of them whole. */
    private boolean hasFewCells(double share) {
        return cells.cells(_ -> true) / share < (double) FEW_CELLS * (double) cells.medianRows();
    }

    /** Cells that hold both labels show that labels are drawn, and draws do not all come out as multiples of one number. */
    private boolean isAllRepeated() {
        return cells.commonFactor(true) > 1
                && cells.commonFactor(false) > 1
                && cells.cells(Cell::isMixed) >= LEAST_WITNESSES;
    }

    /** By nature, rows that come once and three times have others beside them that come twice or four times. */
    private boolean isPartlyRepeated() {
        return cells.sizes() == 2
                && cells.cells(cell -> cell.rows() == 1) >= LEAST_WITNESSES
                && cells.cells(cell -> cell.rows() > 1) >= BEYOND_CHANCE
                && agreement() >= NEARLY;
    }

    private boolean agreesAsCopiesDo(double leastAgreement) {
        double agreement = agreement();
        if (agreement < leastAgreement) {
            return false;
        }
        Marginals.Chance equal = chance.get();
        double excess = cells.excess(equal.dependent());
        // Where one column decides the rest, as an event's id does, only the labels can tell.
        return excess >= CLEAR_EXCESS
                ? agreement >= NEARLY * excess
                : agreement >= NEARLY && cells.excess(equal.independent()) >= CLEAR_EXCESS;
    }

    private double agreement() {
        return cells.agreement().orElse(0);
    }
}
