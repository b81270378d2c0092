package dev.sparrow.data.internal.events;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.Projection;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.data.internal.source.CellBlock;
import java.util.Optional;

/** One pass over the rows of some columns, in file order. A bad row ends it, or else is counted and left out. */
final class RowScan {
    /** It may throw {@link BadRowException}, before it has kept anything of the row. */
    @FunctionalInterface
    interface Visitor {
        void visit(CellBlock block, int row);
    }

    private final boolean skipsBadRows;
    private long skipped;
    private String firstFault = "";

    RowScan(boolean skipsBadRows) {
        this.skipsBadRows = skipsBadRows;
    }

    /** Returns a note on the rows that it has left out. */
    Optional<String> run(Dataset dataset, Projection projection, String pass, Visitor visitor) {
        var cells = new CellBlock();
        for (long block = 0; block < dataset.blocks(); block++) {
            projection.read(block, cells, () -> {
                for (int row = 0, end = cells.piece().rows(); row < end; row++) {
                    visit(cells, row, visitor);
                }
            });
            dataset.report(pass, block + 1, dataset.blocks());
        }
        dataset.requireUnchanged();
        if (2 * skipped > dataset.rows()) {
            throw new BadInputException(
                    "Most of the rows are bad, so the files are probably misread. The first: " + firstFault);
        }
        return Optional.of("Left out " + Wording.count(skipped) + " of " + Wording.count(dataset.rows())
                        + " rows as bad. The first: " + firstFault)
                .filter(_ -> skipped > 0);
    }

    private void visit(CellBlock cells, int row, Visitor visitor) {
        try {
            cells.requireWellFormed(row);
            visitor.visit(cells, row);
        } catch (BadRowException e) {
            if (!skipsBadRows) {
                throw e.refusal();
            }
            firstFault = skipped++ == 0 ? String.valueOf(e.getMessage()) : firstFault;
        }
    }
}
