package dev.sparrow.data.internal.source;

import dev.sparrow.config.internal.DataSettings;
import dev.sparrow.config.internal.FileSettings;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Schema;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What is known of files before they are opened. The names tell a header from a title, and from data.
 *
 * @param label the name of the first, or its position from 0
 * @param otherColumns all but the label, in the order of training; empty while they are not known
 * @param labelled whether each row needs a label, so that one with nothing but separators can be no example
 * @param keysMayLack whether a JSON file may lack a column altogether, as a small part of a stream may by chance
 */
public record ReadOptions(
        FileSettings files, Optional<String> label, List<String> otherColumns, boolean labelled, boolean keysMayLack) {
    public static final ReadOptions NONE = new ReadOptions(FileSettings.AUTO, Optional.empty(), List.of(), false);

    public ReadOptions(FileSettings files, Optional<String> label, List<String> otherColumns, boolean labelled) {
        this(files, label, otherColumns, labelled, false);
    }

    public ReadOptions forStream() {
        return new ReadOptions(files, label, otherColumns, labelled, true);
    }

    public static ReadOptions forTraining(DataSettings data) {
        return new ReadOptions(data.files(), data.label(), List.of(), true);
    }

    public static ReadOptions forScoring(FileSettings files, Schema schema, boolean labelled) {
        List<String> columns =
                schema.columns().stream().map(Column::name).distinct().toList();
        return new ReadOptions(files, Optional.of(schema.targets().names().getFirst()), columns, labelled);
    }

    /** The options for the files that follow the first. */
    public ReadOptions after(Header first) {
        Optional<String> name = label.map(first::resolve).or(() -> first.columnOf(Header.Type.LABEL));
        if (!otherColumns.isEmpty() || name.isEmpty()) {
            return this;
        }
        List<String> others = first.columns().stream()
                .filter(column -> !column.equals(name.get()))
                .toList();
        return new ReadOptions(files, name, others, labelled, keysMayLack);
    }

    /** Whether it is the label or one of the other columns. */
    public boolean names(String column) {
        return Stream.concat(label.stream(), otherColumns.stream()).anyMatch(column::equalsIgnoreCase);
    }
}
