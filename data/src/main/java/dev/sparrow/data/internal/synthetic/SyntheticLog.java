package dev.sparrow.data.internal.synthetic;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.data.internal.input.Permutation;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.metrics.BinaryMetrics;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * A click log in Criteo's shape: {@code label}, the counts {@code I1..I13} and the ids {@code C1..}. The chance of a
 * click follows the counts, a hidden effect of each id, and the product of hidden effects of the first two ids.
 *
 * @param ids each id column holds whole numbers below this
 * @param skew the exponent of the power law by which ids are drawn; 0 draws them evenly
 */
public record SyntheticLog(long rows, int tables, long ids, double skew, long seed) {
    private static final int NUMBERS = 13;
    private static final double BASE_LOGIT = -1.6;

    public SyntheticLog {
        require(rows >= 1, "--rows must be 1 or more.");
        require(tables >= 0 && tables <= 10_000, "--tables must be from 0 to 10,000.");
        require(
                ids >= 1 && ids <= TableSpec.MAX_ROWS,
                "--ids must be from 1 to " + Wording.count(TableSpec.MAX_ROWS) + ".");
        require(skew >= 0 && skew <= 10, "--skew must be from 0 to 10.");
    }

    public void write(Path file) {
        var line = new StringBuilder("label");
        IntStream.rangeClosed(1, NUMBERS).forEach(n -> line.append(",I").append(n));
        IntStream.rangeClosed(1, tables).forEach(t -> line.append(",C").append(t));
        var random = new SplittableRandom(seed);
        writeLines(file, line.toString(), rows, _ -> {
            line.setLength(1);
            double logit = BASE_LOGIT + appendNumbers(line, random) + appendIds(line, random);
            line.setCharAt(0, random.nextDouble() < BinaryMetrics.probability((float) logit) ? '1' : '0');
            return line;
        });
    }

    /** The lines are asked for in order. */
    static void writeLines(Path file, String header, long rows, LongFunction<CharSequence> lineOf) {
        require(rows >= 1, "--rows must be 1 or more.");
        try {
            FileIo.publish(file, channel -> {
                var out = new BufferedWriter(Channels.newWriter(channel, StandardCharsets.UTF_8), 1 << 16);
                out.append(header).append('\n');
                for (long row = 0; row < rows; row++) {
                    out.append(lineOf.apply(row)).append('\n');
                }
                out.flush();
            });
        } catch (IOException e) {
            throw Wording.cannot("write", file, e);
        }
    }

    private static double appendNumbers(StringBuilder line, SplittableRandom random) {
        double logit = 0;
        for (int n = 0; n < NUMBERS; n++) {
            double size = random.nextDouble();
            line.append(',').append((long) StrictMath.expm1(size * (3 + n % 6)));
            logit += (2 * size - 1) * effect(-1, n);
        }
        return 0.7 * logit;
    }

    private double appendIds(StringBuilder line, SplittableRandom random) {
        double sum = 0;
        double pair = 1;
        for (int table = 0; table < tables; table++) {
            long id = new Permutation(ids, table).at(rank(random.nextDouble()));
            line.append(',').append(id);
            sum += effect(table, id);
            pair *= table < 2 ? effect(table, ~id) : 1;
        }
        return 2.5 * sum / Math.sqrt(Math.max(1, tables)) + (tables >= 2 ? 2 * pair : 0);
    }

    /** Inverts the distribution of the density x^-skew between 1 and ids + 1. */
    private long rank(double uniform) {
        double logRange = StrictMath.log1p((double) ids);
        double power = 1 - skew;
        double logX = power == 0
                ? uniform * logRange
                : StrictMath.log1p(uniform * StrictMath.expm1(power * logRange)) / power;
        return Math.clamp((long) StrictMath.expm1(logX), 0, ids - 1);
    }

    /** Between -1 and 1. It ignores the seed, so a log with another seed is a test set for this one. */
    private static double effect(int column, long value) {
        return 2 * Hashes.fraction(Hashes.at(Hashes.at(0, column), value)) - 1;
    }

    private static void require(boolean valid, String complaint) {
        if (!valid) {
            throw new BadInputException(complaint);
        }
    }
}
