package dev.sparrow.model.internal.boosting;

import dev.sparrow.model.internal.additive.Term;
import dev.sparrow.model.internal.linear.Parallel;
import dev.sparrow.model.internal.linear.Regression;
import java.util.List;
import java.util.stream.Stream;

/** A term that trees may split by, with its value for each row. */
public interface BinnedColumn {
    static List<BinnedColumn> allOf(Regression regression, Parallel parallel) {
        return Stream.concat(
                        PlainColumns.allOf(regression.examples(), parallel).stream(),
                        CellStatistic.allOf(regression, parallel).stream())
                .toList();
    }

    Term term();

    /** As the tree of this number is to see them. */
    byte[] codes(int tree);

    /** One more than the highest value. */
    int bins();

    /** Whether a split may also ask for one value alone. */
    boolean singlesOut();

    /** Lets it learn from the validation rows too. Its codes change in place, and keep their meaning. */
    void useAllRows();
}
