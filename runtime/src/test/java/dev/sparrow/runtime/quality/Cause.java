package dev.sparrow.runtime.quality;

import java.time.Instant;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A column of a made-up log, and what it truly does to the label. */
record Cause(String name, String description, Draw draw) {
    private static final long START = 1_700_000_000;
    private static final long WEEK = 7 * 86_400;

    /**
     * One cell. A baseline that knows the column's type reads its {@code ids}, or its {@code number} unless that is NaN.
     *
     * @param effect its term of the logit
     * @param factor what it multiplies with another column's, where the log has an interaction
     */
    @SuppressWarnings("ArrayRecordComponent") // Cells are never compared.
    record Cell(String text, int[] ids, double number, double effect, double factor) {
        static Cell ofId(String text, int id, double effect, double factor) {
            return new Cell(text, new int[] {id}, Double.NaN, effect, factor);
        }

        static Cell ofNumber(String text, double effect, double factor) {
            return new Cell(text, new int[0], Double.parseDouble(text), effect, factor);
        }

        static Cell missing(double effect) {
            return new Cell("", new int[0], Double.NaN, effect, 0);
        }
    }

    interface Draw {
        /** {@code time} runs from 0 to 1 over the log, and on beyond it for later rows. */
        Cell at(SplittableRandom random, double time);
    }

    /** With {@code drift}, the effects of ids change as time goes by. */
    static Cause any(SplittableRandom random, int position, int rows, double drift) {
        double strength = random.nextInt(4) == 0 ? 0 : random.nextDouble(0.15, 1.3);
        String name = "f" + (char) ('a' + position);
        Cause cause = switch (random.nextInt(16)) {
            case 0, 1, 2, 3, 4, 5, 6 -> category(random, name, rows, strength, drift);
            case 7, 8, 9, 10, 11 -> number(random, name, strength);
            case 12 -> flag(random, name, 2 * strength);
            case 13 -> list(random, name, rows, strength);
            case 14 -> clock(random, name, strength);
            default -> new Cause(name, "unique", (own, _) -> Cell.ofId("e" + own.nextLong(), own.nextInt(), 0, 0));
        };
        return random.nextInt(4) == 0 ? cause.withGaps(random) : cause;
    }

    static double logUniform(SplittableRandom random, double low, double high) {
        return low * Math.pow(high / low, random.nextDouble());
    }

    private Cause withGaps(SplittableRandom random) {
        double share = logUniform(random, 0.02, 0.9);
        double effect = random.nextBoolean() ? 0 : random.nextGaussian();
        return new Cause(
                name,
                description + " " + Math.round(100 * share) + "% missing",
                (own, time) -> own.nextDouble() < share ? Cell.missing(effect) : draw.at(own, time));
    }

    private static Cause category(SplittableRandom random, String name, int rows, double strength, double drift) {
        int count = (int) logUniform(random, 2, random.nextInt(3) == 0 ? rows : Math.sqrt(rows) * 4);
        double[] shares = powerLaw(random, count);
        double[] effects = normals(random, count);
        double[] later = normals(random, count);
        double[] factors = normals(random, count);
        int style = random.nextInt(3);
        IntFunction<String> text =
                id -> style == 0 ? Integer.toString(7 * id + 3) : style == 1 ? "v" + id : "%08xa".formatted(id * 7919L);
        boolean saysSo = style == 0 && random.nextBoolean();
        return new Cause(
                saysSo ? name + "_id" : name,
                count + (style == 0 && !saysSo ? " ids like numbers" : " ids"),
                (own, time) -> {
                    int id = pick(shares, own);
                    double effect = effects[id] + drift * Math.min(time, 1) * later[id];
                    return Cell.ofId(text.apply(id), id, strength * effect, factors[id]);
                });
    }

    private static Cause number(SplittableRandom random, String name, double strength) {
        double scale = logUniform(random, 0.01, 1000);
        double centre = random.nextBoolean() ? 0 : scale * logUniform(random, 1, 100);
        double spread = random.nextDouble(0.5, 2);
        int shape = random.nextInt(4);
        DoubleUnaryOperator value = switch (shape) {
            case 0, 1 -> z -> centre + scale * z;
            case 2 -> z -> scale * Math.exp(spread * z);
            default -> z -> Math.floor(Math.exp(spread * (z + 1)));
        };
        int curve = random.nextInt(5);
        double slope = random.nextBoolean() ? strength : -strength;
        DoubleUnaryOperator effect = switch (curve) {
            case 0 -> z -> slope * Math.cos(2 * z);
            case 1 -> z -> slope * Math.signum(z - 0.5);
            default -> z -> slope * z;
        };
        String description = (shape < 2 ? "normal" : shape == 2 ? "skewed" : "count") + (curve < 2 ? " curved" : "");
        return new Cause(name, description, (own, _) -> {
            double z = own.nextGaussian();
            String text = String.format(Locale.ROOT, shape == 3 ? "%.0f" : "%.5f", value.applyAsDouble(z));
            return Cell.ofNumber(text, effect.applyAsDouble(z), z);
        });
    }

    private static Cause flag(SplittableRandom random, String name, double strength) {
        double share = logUniform(random, 0.02, 0.6);
        String[][] spellings = {{"1", ""}, {"1", "0"}, {"true", "false"}, {"x", ""}};
        String[] texts = spellings[random.nextInt(spellings.length)];
        return new Cause(name, "flag", (own, _) -> {
            int off = own.nextDouble() < share ? 0 : 1;
            return texts[off].isEmpty() ? Cell.missing(0) : Cell.ofId(texts[off], off, (1 - off) * strength, 1 - off);
        });
    }

    private static Cause list(SplittableRandom random, String name, int rows, double strength) {
        int count = (int) logUniform(random, 10, 10 + Math.sqrt(rows) * 4);
        double[] shares = powerLaw(random, count);
        double[] effects = normals(random, count);
        int longest = random.nextInt(2, 12);
        boolean sums = random.nextBoolean();
        return new Cause(name, "list of " + longest + " of " + count + (sums ? " summed" : ""), (own, _) -> {
            int[] ids = IntStream.range(0, own.nextInt(1, longest + 1))
                    .map(_ -> pick(shares, own))
                    .distinct()
                    .toArray();
            double sum = Arrays.stream(ids).mapToDouble(id -> effects[id]).sum();
            double effect = strength * (sums ? sum / Math.sqrt(longest / 2.0) : sum / ids.length);
            String text = Arrays.stream(ids).mapToObj(id -> "t" + id).collect(Collectors.joining("|"));
            return new Cell(text, ids, Double.NaN, effect, 0);
        });
    }

    /** A Unix time that means nothing, or a date-time whose hour does. */
    private static Cause clock(SplittableRandom random, String name, double strength) {
        if (random.nextBoolean()) {
            return new Cause(
                    name,
                    "Unix time",
                    (_, time) -> new Cell(Long.toString(START + (long) (time * WEEK)), new int[0], Double.NaN, 0, 0));
        }
        return new Cause(name, "date-time", (_, time) -> {
            long seconds = START + (long) (time * WEEK);
            int hour = (int) (seconds / 3600 % 24);
            return Cell.ofId(
                    Instant.ofEpochSecond(seconds).toString(), hour, strength * Math.sin(hour * Math.PI / 12), 0);
        });
    }

    /** Cumulative shares. Half of the columns are flat. */
    private static double[] powerLaw(SplittableRandom random, int count) {
        double exponent = random.nextBoolean() ? 0 : random.nextDouble(0.5, 1.3);
        double[] shares = IntStream.rangeClosed(1, count)
                .mapToDouble(rank -> Math.pow(rank, -exponent))
                .toArray();
        for (int i = 1; i < count; i++) {
            shares[i] += shares[i - 1];
        }
        return shares;
    }

    private static int pick(double[] cumulative, SplittableRandom random) {
        int found = Arrays.binarySearch(cumulative, random.nextDouble(cumulative[cumulative.length - 1]));
        return found >= 0 ? found : -found - 1;
    }

    private static double[] normals(SplittableRandom random, int count) {
        return IntStream.range(0, count).mapToDouble(_ -> random.nextGaussian()).toArray();
    }
}
