package dev.sparrow.runtime.quality;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A made-up click log whose true probabilities are known. The seed picks its size, balance, columns, order, copies and drift. */
final class KnownLog {
    static final String LABEL = "y";

    private static final int FEWEST_OF_A_CLASS = 40;
    private static final int FRESH_ROWS = 30_000;

    record Row(boolean positive, double probability, List<Cause.Cell> cells) {}

    private enum Order {
        SHUFFLED,
        BY_TIME,
        BY_LABEL,
        BY_COLUMN
    }

    private final SplittableRandom random;
    private final List<Cause> causes;
    private final double rate;
    private final double drift;
    private final double interaction;
    private final Order order;
    private final int copies;
    private final double copiedShare;
    private final double bias;
    private final List<Row> rows;
    private final List<Row> fresh;

    KnownLog(long seed, int mostRows) {
        random = new SplittableRandom(seed);
        int count = (int) Cause.logUniform(random, 300, mostRows);
        double rarer = Cause.logUniform(random, Math.max(0.002, (double) FEWEST_OF_A_CLASS / count), 0.5);
        rate = random.nextInt(8) == 0 ? 1 - rarer : rarer;
        drift = random.nextInt(5) == 0 ? random.nextDouble(0.2, 0.8) : 0;
        causes = IntStream.range(0, (int) Cause.logUniform(random, 1, 16))
                .mapToObj(position -> Cause.any(random, position, count, drift))
                .toList();
        interaction = causes.size() > 1 && random.nextInt(3) == 0 ? random.nextDouble(0.3, 1.2) : 0;
        order = drift > 0 ? Order.BY_TIME : Order.values()[random.nextInt(Order.values().length)];
        copies = random.nextInt(6) == 0 ? random.nextInt(2, 7) : 1;
        copiedShare = random.nextBoolean() ? 1 : 0.4;
        bias = biasForRate();
        rows = IntStream.range(0, count)
                .mapToObj(row -> draw((double) row / count))
                .toList();
        fresh = IntStream.range(0, FRESH_ROWS)
                .mapToObj(row -> draw(2 + (double) row / FRESH_ROWS))
                .toList();
    }

    /** The rows of the file as a reader of it could take them: as they stand, and if there are copies, each line once. */
    List<List<Row>> readings() {
        List<Row> lines = lines();
        var seen = new HashSet<String>();
        return copies == 1
                ? List.of(rows)
                : List.of(
                        lines, lines.stream().filter(row -> seen.add(line(row))).toList());
    }

    /** From a later week. */
    List<Row> fresh() {
        return fresh;
    }

    boolean drifts() {
        return drift > 0;
    }

    Path write(Path file) throws IOException {
        return write(file, lines());
    }

    private List<Row> lines() {
        List<Row> lines = new ArrayList<>();
        var own = new SplittableRandom(rows.size());
        rows.forEach(row -> lines.addAll(Collections.nCopies(own.nextDouble() < copiedShare ? copies : 1, row)));
        switch (order) {
            case SHUFFLED -> Collections.shuffle(lines, own);
            case BY_TIME -> {}
            case BY_LABEL -> lines.sort(Comparator.comparing(Row::positive));
            case BY_COLUMN ->
                lines.sort(Comparator.comparing(row -> row.cells().getFirst().text()));
        }
        return lines;
    }

    Path writeFresh(Path file) throws IOException {
        return write(file, fresh);
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%d rows, rate %.3f, %s", rows.size(), rate, order)
                + (copies > 1 ? ", " + Math.round(100 * copiedShare) + "% x" + copies : "")
                + (drifts() ? ", drift" : "")
                + (interaction > 0 ? ", interaction" : "")
                + causes.stream().map(Cause::description).collect(Collectors.joining("; ", ": ", ""));
    }

    private Path write(Path file, List<Row> lines) throws IOException {
        Stream<String> header = Stream.of(line(LABEL, causes.stream().map(Cause::name)));
        return Files.write(
                file, Stream.concat(header, lines.stream().map(KnownLog::line)).toList());
    }

    private static String line(Row row) {
        return line(row.positive() ? "1" : "0", row.cells().stream().map(Cause.Cell::text));
    }

    private static String line(String label, Stream<String> cells) {
        return cells.collect(Collectors.joining(",", label + ",", ""));
    }

    private Row draw(double time) {
        List<Cause.Cell> cells = cellsAt(time);
        double probability = sigmoid(bias + logitOf(cells));
        return new Row(random.nextDouble() < probability, probability, cells);
    }

    private List<Cause.Cell> cellsAt(double time) {
        return causes.stream().map(cause -> cause.draw().at(random, time)).toList();
    }

    private double logitOf(List<Cause.Cell> cells) {
        return cells.stream().mapToDouble(Cause.Cell::effect).sum()
                + interaction * cells.getFirst().factor() * cells.getLast().factor();
    }

    private double biasForRate() {
        double[] logits = IntStream.range(0, 4000)
                .mapToDouble(_ -> logitOf(cellsAt(random.nextDouble())))
                .toArray();
        double guess = 0;
        for (double step = 16; step > 1e-3; step /= 2) {
            double sum = 0;
            for (double logit : logits) {
                sum += sigmoid(guess + logit);
            }
            guess += sum < rate * logits.length ? step : -step;
        }
        return guess;
    }

    static double sigmoid(double logit) {
        return 1 / (1 + Math.exp(-logit));
    }
}
