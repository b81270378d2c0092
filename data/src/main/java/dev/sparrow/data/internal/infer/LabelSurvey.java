package dev.sparrow.data.internal.infer;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.ParallelScan;
import dev.sparrow.data.internal.input.Projection;
import dev.sparrow.data.internal.input.RowMask;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.device.internal.Head;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.model.internal.encoding.ColumnEncoder;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.encoding.NumberSpelling;
import dev.sparrow.model.internal.encoding.RowEncoder;
import dev.sparrow.model.internal.schema.Targets;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Passes over a log's labels alone. A log with one binary label needs none, since its profile counts that. */
record LabelSurvey(Dataset dataset, Settings settings) {
    /** The weighted moments of one label, over the rows that train it. */
    static final class Moments {
        double weight;
        double mean;
        double squares;
        double weightOfZeros;

        private void add(double moreWeight, double itsMean, double itsSquares, double itsZeros) {
            if (moreWeight > 0) {
                double distance = itsMean - mean;
                double share = moreWeight / (weight + moreWeight);
                squares += itsSquares + distance * distance * weight * share;
                mean += distance * share;
                weight += moreWeight;
                weightOfZeros += itsZeros;
            }
        }

        double deviation() {
            return Math.sqrt(squares / weight);
        }
    }

    /** The values of each of these columns, without the empty cells. */
    List<LabelCounts> count(List<String> columns) {
        var projection = new Projection(dataset, columns);
        List<LabelCounts> all =
                Stream.generate(LabelCounts::new).limit(columns.size()).toList();
        run(
                () -> {
                    var cells = new CellBlock();
                    return blocks -> {
                        List<LabelCounts> found = Stream.generate(LabelCounts::new)
                                .limit(columns.size())
                                .toList();
                        forEachRow(projection, blocks, cells, row -> {
                            for (int label = 0; label < columns.size(); label++) {
                                String name = columns.get(label);
                                if (!cells.column(label).isEmpty(row)) {
                                    found.get(label)
                                            .find(cells.column(label).writtenLabel(row), () -> cells.place(row, name))
                                            .countRow();
                                }
                            }
                        });
                        return found;
                    };
                },
                (List<LabelCounts> found) -> IntStream.range(0, all.size())
                        .forEach(label -> all.get(label).addAll(found.get(label))));
        return all;
    }

    /** Reads the labels as training will, and so meets their faults first. */
    List<Moments> measure(Targets targets) {
        var plain = new RowEncoder(ColumnEncoder.ofTargets(targets, 1), Optional.empty());
        var projection = new Projection(dataset, plain.columns());
        int count = targets.labels().size();
        int[] given = IntStream.range(0, count).map(targets::given).toArray();
        List<RowEncoder> byFile = dataset.files().stream()
                .map(part -> plain.spelt(
                        column -> dataset.spellings().of(part.index()).numbers(projection.placeIn(part, column)),
                        _ -> NumberSpelling.PLAIN))
                .toList();
        List<Moments> all = Stream.generate(Moments::new).limit(count).toList();
        run(
                () -> {
                    var cells = new CellBlock();
                    var example = new EncodedRows(new BatchFormat(count, 0, 0, 1, 0), 1);
                    return blocks -> {
                        List<Moments> found =
                                Stream.generate(Moments::new).limit(count).toList();
                        forEachRow(projection, blocks, cells, row -> {
                            boolean isSound =
                                    encode(byFile.get(cells.piece().part().index()), cells, row, example);
                            for (int label = 0; isSound && label < count; label++) {
                                double weight = given[label] == Head.ALWAYS || example.label(0, given[label]) != 0
                                        ? example.labelWeight(0, label)
                                        : 0;
                                found.get(label)
                                        .add(
                                                weight,
                                                example.label(0, label),
                                                0,
                                                example.label(0, label) == 0 ? weight : 0);
                            }
                        });
                        return found;
                    };
                },
                (List<Moments> found) -> IntStream.range(0, count).forEach(label -> {
                    Moments more = found.get(label);
                    all.get(label).add(more.weight, more.mean, more.squares, more.weightOfZeros);
                }));
        return all;
    }

    private <R> void run(Supplier<Function<ParallelScan.Blocks, R>> newScanner, Consumer<R> onResult) {
        ParallelScan.run(dataset, "measuring labels", settings.train().threads(), newScanner, onResult);
    }

    /** Leaves out what a profile does. */
    private void forEachRow(Projection projection, ParallelScan.Blocks blocks, CellBlock cells, IntConsumer visitor) {
        var skipped = new RowMask();
        try {
            for (long block = blocks.first(); block < blocks.end(); block++) {
                dataset.findSkipped(block, skipped);
                projection.read(block, cells, () -> {
                    for (int row = 0; row < cells.piece().rows(); row++) {
                        if (!skipped.has(cells.piece().offset() + row)
                                && (cells.isWellFormed(row) || !settings.data().skipBadRows())) {
                            cells.requireWellFormed(row);
                            visitor.accept(row);
                        }
                    }
                });
            }
        } catch (BadRowException e) {
            throw e.refusal();
        }
    }

    /** Returns false for a bad row that will be skipped. */
    private boolean encode(RowEncoder encoder, CellBlock cells, int row, EncodedRows example) {
        example.clear();
        try {
            encoder.encode(cells.columns(), row, example);
            example.endRow();
            return true;
        } catch (RowEncoder.Fault fault) {
            String message = cells.place(row, fault.column()) + fault.getMessage();
            if (fault.isDoubt()) {
                throw new BadInputException(message, fault);
            }
            if (!settings.data().skipBadRows()) {
                throw new BadRowException(message);
            }
            return false;
        }
    }
}
