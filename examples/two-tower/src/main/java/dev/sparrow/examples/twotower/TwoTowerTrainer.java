package dev.sparrow.examples.twotower;

import dev.sparrow.runtime.EmbeddingRuntime;
import dev.sparrow.runtime.SparseBatch;
import java.util.Locale;

/** Trains a two-tower model on a simulated shop, and fails unless it has learnt who likes what. */
public final class TwoTowerTrainer {
    private static final int DIM = 16;
    private static final int BATCH = 256;
    private static final int STEPS = 600;
    private static final int TEST_BATCHES = 20;

    /** Guessing gets half right. One click in twenty is random, so no model gets more than 0.975. */
    private static final double GOOD_ACCURACY = 0.85;

    private TwoTowerTrainer() {}

    public static void main(String[] arguments) {
        var shop = new Shop();
        try (EmbeddingRuntime tables = EmbeddingRuntime.builder()
                .table("users", 1_000_000, DIM)
                .table("items", 1_000_000, DIM)
                .sum("user", "users")
                .mean("history", "items")
                .sum("item", "items")
                .set("tables.default.learning-rate", "0.5")
                .batchSize(BATCH)
                .open()) {
            var model = new TwoTowers(
                    tables.width(),
                    new Tower(tables.offset("user"), 2 * DIM, 1),
                    new Tower(tables.offset("item"), DIM, 2));
            double before = accuracy(tables, model, shop);
            train(tables, model, shop);
            double after = accuracy(tables, model, shop);
            System.out.printf(
                    Locale.ROOT,
                    "Accuracy on new visits: %.3f at first, %.3f after %d steps.%n",
                    before,
                    after,
                    tables.step());
            if (after < GOOD_ACCURACY) {
                throw new IllegalStateException(
                        "The model has not learnt: its accuracy is below " + GOOD_ACCURACY + ".");
            }
        }
    }

    private static void train(EmbeddingRuntime tables, TwoTowers model, Shop shop) {
        Shop.Visits visits = shop.visits(BATCH);
        SparseBatch batch = idsOf(visits).build();
        for (int step = 1; step <= STEPS; step++) {
            float[] vectors = tables.forward(batch);
            boolean[] clicked = visits.clicked;
            if (step < STEPS) {
                // The next batch's rows come in while the towers learn from this one.
                visits = shop.visits(BATCH);
                batch = idsOf(visits).build();
                tables.prefetch(batch);
            }
            tables.backward(model.learn(vectors, clicked));
        }
    }

    private static double accuracy(EmbeddingRuntime tables, TwoTowers model, Shop shop) {
        int right = 0;
        for (int round = 0; round < TEST_BATCHES; round++) {
            Shop.Visits visits = shop.visits(BATCH);
            float[] vectors = tables.forward(idsOf(visits).forScoring().build());
            tables.release();
            for (int example = 0; example < BATCH; example++) {
                right += (model.logit(vectors, example) > 0) == visits.clicked[example] ? 1 : 0;
            }
        }
        return (double) right / (TEST_BATCHES * BATCH);
    }

    private static SparseBatch.Builder idsOf(Shop.Visits visits) {
        return SparseBatch.builder(visits.clicked.length)
                .ids("user", visits.users)
                .ids("history", visits.histories, visits.historyLengths)
                .ids("item", visits.items);
    }
}
