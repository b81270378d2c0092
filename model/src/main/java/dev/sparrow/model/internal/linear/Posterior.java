package dev.sparrow.model.internal.linear;

import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.ArrayList;
import java.util.List;

/**
 * The weights of a logistic regression, found by sweeps over its numbers and its ids, together with their {@link Penalties}. So
 * no rows are spent on tuning. What earlier chunks have shown is kept as a Gaussian.
 */
final class Posterior {
    private static final int SWEEPS_BEFORE_PENALTIES = 2;

    /**
     * The weights that a fit starts from, and that its penalties pull towards. The arrays are empty without a parent.
     *
     * @param ids those of the index's first ids
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Start(double bias, float[] numbers, float[] ids) {}

    private final int numbers;
    private final List<NumberBlock> blocks = new ArrayList<>();
    private final IdWeights ids;
    private final Penalties penalties;
    private int sweepsDone;

    Posterior(ModelSpec model, IdIndex index, Start start) {
        numbers = model.schema().numberCount();
        boolean hasParent = start.numbers().length > 0;
        for (int first = 0; first < numbers; first += NumberBlock.MOST_NUMBERS) {
            double[] centres = new double[Math.min(NumberBlock.MOST_NUMBERS, numbers - first) + 1];
            for (int i = 0; hasParent && i < centres.length - 1; i++) {
                centres[i] = start.numbers()[first + i];
            }
            centres[centres.length - 1] = first == 0 ? start.bias() : 0;
            blocks.add(new NumberBlock(first, centres));
        }
        ids = new IdWeights(index, numbers, model.tables().size(), start.ids());
        penalties = new Penalties(Prior.of(model, hasParent));
    }

    double bias() {
        return blocks.stream().mapToDouble(NumberBlock::bias).sum();
    }

    float weightOfNumber(int number) {
        return (float) blocks.get(number / NumberBlock.MOST_NUMBERS).weight(number);
    }

    float weightOfId(int id) {
        return ids.weight(id);
    }

    /** Returns the chunk's log evidence, by which forms of the model can be compared. {@code scale} is what a weight of 1 counts for. */
    double learn(Chunk chunk, Chunk.Columns columns, double scale, int sweeps) {
        var residuals = new Residuals(chunk, scale);
        blocks.forEach(block -> block.addTo(chunk, residuals));
        ids.addTo(columns, residuals);
        double cost = 0;
        for (int sweep = 1; sweep <= sweeps; sweep++) {
            residuals.differentiate();
            penalties.forget();
            cost = 0;
            for (NumberBlock block : blocks) {
                cost += block.step(chunk, residuals, penalties, sweep == sweeps);
            }
            cost += ids.step(columns, residuals, penalties, sweep == sweeps);
            if (++sweepsDone > SWEEPS_BEFORE_PENALTIES) {
                penalties.update(numbers);
            }
        }
        return -residuals.loss() - cost;
    }
}
