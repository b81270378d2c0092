package dev.sparrow.data.internal.duplicates;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** How many cells of each shape some rows have, and the statistics that follow. All but the median leave out crowded cells. */
final class Multiplicities {
    static final int LEAST_WITNESSES = 8;

    /** The partners of a commoner label than this agree too often by chance to show anything. */
    private static final double COMMON_LABEL = 0.8;

    private static final int CROWDED_OVER_USUAL = 8;
    private static final int MOST_COPIES = 128;

    /** Ordered, so that sums of doubles come out the same on every run. */
    private final List<Map.Entry<Cell, Long>> shapes;

    private final long usualRepeat;

    Multiplicities(Map<Cell, Long> cells) {
        shapes = cells.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(
                        Comparator.<Cell>comparingLong(Cell::rows).thenComparingLong(Cell::positives)))
                .toList();
        usualRepeat = medianRows(cell -> cell.rows() > 1);
    }

    /** A cell far larger than the others that repeat, such as the rows with every feature missing, is so by nature. */
    boolean isCrowded(Cell cell) {
        return cell.rows() > CROWDED_OVER_USUAL * usualRepeat && (cell.isMixed() || cell.rows() > MOST_COPIES);
    }

    long medianRows() {
        return medianRows(_ -> true);
    }

    /** The share of the cells that repeat whose size is a multiple of the usual one. */
    double regularShare() {
        return cells(cell -> cell.rows() > 1 && cell.rows() % usualRepeat == 0) / cells(cell -> cell.rows() > 1);
    }

    double cells(Predicate<Cell> wanted) {
        return sum(cell -> wanted.test(cell) ? 1 : 0);
    }

    /** How many different sizes the cells have. */
    long sizes() {
        return shapes.stream()
                .mapToLong(shape -> shape.getKey().rows())
                .distinct()
                .count();
    }

    double rows() {
        return sum(cell -> (double) cell.rows());
    }

    /** The ordered pairs of rows that have the same features. */
    double pairs() {
        return sum(cell -> (double) cell.rows() * (double) (cell.rows() - 1));
    }

    /** How often the partner of a row with this label has it too, on Cohen's scale: 0 is chance, and 1 is always. */
    double agreement(boolean positive) {
        double same = sum(cell -> (double) cell.rows(positive) * (double) (cell.rows(positive) - 1));
        double all = sum(cell -> (double) cell.rows(positive) * (double) (cell.rows() - 1));
        double chance = sum(cell -> (double) cell.rows(positive)) / rows();
        return all == 0 || chance == 1 ? 0 : (same / all - chance) / (1 - chance);
    }

    /** The better agreement of the labels that can show one; empty if neither can. */
    OptionalDouble agreement() {
        return Stream.of(true, false)
                .filter(this::canWitness)
                .mapToDouble(this::agreement)
                .max();
    }

    /** Whether the features all but decide the label. Crowded cells count here: a column may tell only where it is not zero. */
    boolean decideLabel(double leastAgreement) {
        return agreement().orElse(0) >= leastAgreement
                && shapes.stream().map(Map.Entry::getKey).noneMatch(cell -> isCrowded(cell) && cell.isMixed());
    }

    boolean hasRepeats() {
        return cells(cell -> cell.rows() > 1) >= LEAST_WITNESSES;
    }

    /** The share of the pairs with equal features that chance does not explain. */
    double excess(double chanceOfEqual) {
        return 1 - rows() * (rows() - 1) * chanceOfEqual / pairs();
    }

    /** The greatest number that divides every cell's count of this label. */
    long commonFactor(boolean positive) {
        return shapes.stream()
                .map(Map.Entry::getKey)
                .filter(cell -> !isCrowded(cell))
                .map(cell -> BigInteger.valueOf(cell.rows(positive)))
                .reduce(BigInteger.ZERO, BigInteger::gcd)
                .max(BigInteger.ONE)
                .longValueExact();
    }

    private boolean canWitness(boolean positive) {
        double own = cells(cell -> cell.rows(positive) > 0);
        double others = cells(cell -> cell.rows(!positive) > 0);
        return own <= COMMON_LABEL * (own + others) && cells(cell -> cell.rows(positive) > 1) >= LEAST_WITNESSES;
    }

    private double sum(ToDoubleFunction<Cell> ofCell) {
        return shapes.stream()
                .filter(shape -> !isCrowded(shape.getKey()))
                .mapToDouble(shape -> ofCell.applyAsDouble(shape.getKey()) * (double) shape.getValue())
                .sum();
    }

    private long medianRows(Predicate<Cell> wanted) {
        List<Map.Entry<Cell, Long>> some =
                shapes.stream().filter(shape -> wanted.test(shape.getKey())).toList();
        long left = Math.ceilDiv(some.stream().mapToLong(Map.Entry::getValue).sum(), 2);
        for (Map.Entry<Cell, Long> shape : some) {
            left -= shape.getValue();
            if (left <= 0) {
                return shape.getKey().rows();
            }
        }
        return 1;
    }
}
