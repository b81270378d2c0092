package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Column;

/** Gives a dense input for each float of a vector. One that is missing is 0 after its transform, as are all of a missing vector. */
final class VectorEncoder implements ColumnEncoder {
    private final String column;
    private final double[] means;
    private final double[] deviations;

    VectorEncoder(Column.Vector vector) {
        column = vector.name();
        means = vector.means().stream().mapToDouble(Double::doubleValue).toArray();
        deviations =
                vector.deviations().stream().mapToDouble(Double::doubleValue).toArray();
    }

    @Override
    public String column() {
        return column;
    }

    @Override
    public void encode(Cells cells, int row, EncodedRows rows) {
        Cells items = VectorText.items(cells, row);
        boolean missing = items.size() == 0;
        if (!missing && items.size() != means.length) {
            throw new BadCellException(
                    cells.string(row),
                    "has a length of " + Wording.count(items.size()) + ", but the column's vectors have "
                            + Wording.count(means.length, "number") + ".");
        }
        for (int at = 0; at < means.length; at++) {
            rows.addNumber(missing ? 0 : scale(items, at));
        }
        rows.setVectorMissing(missing);
    }

    private float scale(Cells items, int at) {
        float value = VectorText.value(items, at);
        if (Float.isFinite(value)) {
            return (float) Math.clamp(
                    (value - means[at]) / deviations[at], -NumberEncoder.AUTO_LIMIT, NumberEncoder.AUTO_LIMIT);
        }
        if (!items.isMissingNumber(at)) {
            throw new BadCellException(
                    items.string(at), "is item " + (at + 1) + " of a vector, but is not a number that fits a float.");
        }
        return 0;
    }
}
