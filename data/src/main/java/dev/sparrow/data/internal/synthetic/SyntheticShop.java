package dev.sparrow.data.internal.synthetic;

import dev.sparrow.config.BadInputException;
import dev.sparrow.data.internal.input.Permutation;
import dev.sparrow.device.internal.hash.Hashes;
import java.nio.file.Path;
import java.util.SplittableRandom;

/**
 * A made-up shop. Its items lie on shelves of 50, and ten shelves make a category. At any time, a user cares for two shelves, of
 * which one changes now and then. Some shelves are far more popular than others, and so are some items of each.
 */
public record SyntheticShop(long users, long items, long seed) {
    private static final int SHELF = 50;
    private static final int SHELVES_IN_A_CATEGORY = 10;
    private static final int SEASONS = 4;
    private static final double STRAY = 0.1;
    private static final long FIRST_SECOND = 1_700_000_000;

    public SyntheticShop {
        if (users < 1 || items < 1) {
            throw new BadInputException("A shop needs one user and one item at least.");
        }
    }

    /** {@code user,item,time}, a second apart. */
    public void writeEvents(long rows, Path file) {
        var random = new SplittableRandom(seed);
        SyntheticLog.writeLines(file, "user,item,time", rows, row -> {
            long user = random.nextLong(users);
            long shelf = random.nextDouble() < STRAY
                    ? random.nextLong(shelves())
                    : shelfOf(user, random.nextBoolean() ? 0 : 1 + row * SEASONS / rows);
            return "u" + user + "," + idOf(itemOn(shelf, random)) + "," + (FIRST_SECOND + row);
        });
    }

    /** {@code item,category,price}. */
    public void writeItems(Path file) {
        SyntheticLog.writeLines(
                file,
                "item,category,price",
                items,
                item -> idOf(item) + ",c" + item / SHELF / SHELVES_IN_A_CATEGORY + "," + priceOf(item));
    }

    /** {@code clicked,user,item}: what was shown in the last season. A user clicks what is cheap, and on a shelf that the user cares for. */
    public void writeImpressions(long rows, Path file) {
        var random = new SplittableRandom(seed);
        SyntheticLog.writeLines(file, "clicked,user,item", rows, _ -> {
            long user = random.nextLong(users);
            boolean cares = random.nextBoolean();
            long item = itemOn(
                    cares ? shelfOf(user, random.nextBoolean() ? 0 : SEASONS) : random.nextLong(shelves()), random);
            double chance = (cares ? 0.6 : 0.2) * (1 - priceOf(item) / 100.0);
            return (random.nextDouble() < chance ? "1,u" : "0,u") + user + "," + idOf(item);
        });
    }

    private long shelves() {
        return Math.ceilDiv(items, SHELF);
    }

    /** A user keeps the shelf of season 0 for good. It ignores the seed, so a log with another seed is of the same shop. */
    private long shelfOf(long user, long season) {
        return skewed(Hashes.fraction(Hashes.at(Hashes.at(0, user), season)), shelves());
    }

    private long itemOn(long shelf, SplittableRandom random) {
        return shelf * SHELF + skewed(random.nextDouble(), Math.min(SHELF, items - shelf * SHELF));
    }

    private String idOf(long item) {
        return "i" + new Permutation(items, 0).at(item);
    }

    private static long priceOf(long item) {
        return 1 + Hashes.below(Hashes.at(1, item), 99);
    }

    /** The chances fall with the root of the rank. */
    private static long skewed(double uniform, long count) {
        return (long) (uniform * uniform * (double) count);
    }
}
