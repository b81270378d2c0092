package dev.sparrow.data.internal.stream;

import dev.sparrow.config.internal.Names;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.json.JsonRecord;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.ColumnEncoder;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.encoding.RowEncoder;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes a JSON object to an example to learn from. A key that it lacks is a missing value, as in a file. For one thread. */
final class RecordEncoder {
    private final RowEncoder encoder;
    private final Cells[] cells;
    private final BatchFormat format;
    private final EncodedRows example;
    private final List<Cells> features = new ArrayList<>();
    /** Also the columns that the model leaves out, so that none is taken for another in a different case. */
    private final Map<String, Optional<Cells>> byName = new HashMap<>();

    private final Map<String, Optional<Cells>> byFoldedName = new HashMap<>();

    RecordEncoder(ModelSpec model) {
        List<ColumnEncoder> all =
                new ArrayList<>(ColumnEncoder.ofTargets(model.schema().targets(), 1));
        List<ColumnEncoder> inputs = ColumnEncoder.of(model);
        all.addAll(inputs);
        encoder = new RowEncoder(all, model.ensemble()).speltAlone(model.schema());
        format = model.rowFormat();
        example = new EncodedRows(format, 1);
        cells = encoder.columns().stream().map(_ -> new Cells()).toArray(Cells[]::new);
        model.schema().columns().forEach(column -> byName.put(column.name(), Optional.empty()));
        for (int at = 0; at < cells.length; at++) {
            String name = encoder.columns().get(at);
            byName.put(name, Optional.of(cells[at]));
            byFoldedName.merge(Names.fold(name), Optional.of(cells[at]), (_, _) -> Optional.empty());
        }
        inputs.forEach(input -> features.add(cells[encoder.columns().indexOf(input.column())]));
    }

    /** Adds the example, or throws {@link BadRowException}. */
    void encode(JsonRecord record, EncodedRows rows) {
        for (Cells column : cells) {
            column.clear();
        }
        record.read(this::cellsOf);
        if (features.stream().allMatch(column -> column.size() == 0)) {
            throw new BadRowException("it has none of the model's columns.");
        }
        for (Cells column : cells) {
            if (column.size() == 0) {
                column.addMissing();
            }
        }
        example.clear();
        try {
            encoder.encode(cells, 0, example);
            example.endRow();
        } catch (RowEncoder.Fault fault) {
            throw new BadRowException("column " + Wording.quote(fault.column()) + ": " + fault.getMessage());
        }
        if (Outliers.isOne(example, 0, format)) {
            throw new BadRowException(Outliers.REASON);
        }
        rows.append(example, 0);
    }

    private @Nullable Cells cellsOf(String name) {
        Optional<Cells> exact = byName.get(name);
        Cells column =
                (exact != null ? exact : byFoldedName.getOrDefault(Names.fold(name), Optional.empty())).orElse(null);
        if (exact == null && column == null) {
            requireNoColumnAround(name);
        }
        if (column != null && column.size() > 0) {
            throw JsonRecord.twice(name);
        }
        return column;
    }

    private void requireNoColumnAround(String name) {
        for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
            if (byName.getOrDefault(name.substring(0, dot), Optional.empty()).isPresent()) {
                throw new BadRowException(
                        "column " + Wording.quote(name.substring(0, dot)) + ": an object is no value of a column.");
            }
        }
    }
}
