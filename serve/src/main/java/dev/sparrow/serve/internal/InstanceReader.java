package dev.sparrow.serve.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sparrow.config.internal.Names;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.InputColumns;
import dev.sparrow.model.internal.encoding.JsonCells;
import dev.sparrow.model.internal.encoding.UnscorableRowException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Takes the body of a request to predict straight to cells. A value means what it does in a JSON Lines file. For one thread. */
final class InstanceReader {
    static final String INSTANCES = "instances";
    static final String CONTEXT = "context";
    private static final String EXAMPLE = "{\"instances\": [{\"user\": 7, \"price\": 1.5}]}";
    private static final int MOST_OTHER_KEYS = 64;

    private final InputColumns columns;
    private final int rowLimit;
    private final RequestRows rows;

    /** In lower case, the objects that hold a column, such as {@code geo.} for {@code geo.city}. */
    private final Set<String> prefixes = new HashSet<>();

    /** For each column, whether its last key was in another letter case. */
    private final boolean[] inOtherCase;

    private final Set<String> otherKeys = new HashSet<>();
    private boolean hasInstances;

    InstanceReader(InputColumns columns, int rowLimit, RequestRows rows) {
        this.columns = columns;
        this.rowLimit = rowLimit;
        this.rows = rows;
        inOtherCase = new boolean[columns.size()];
        for (String name : columns.names()) {
            for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
                prefixes.add(Names.fold(name.substring(0, dot + 1)));
            }
        }
    }

    /** Fills the rows. Throws {@link Refusal} or {@link UnscorableRowException}. */
    void read(Body body) {
        rows.clear();
        otherKeys.clear();
        hasInstances = false;
        JsonBody.read(body, List.of(INSTANCES, CONTEXT), EXAMPLE, (field, parser) -> {
            if (field.equals(INSTANCES)) {
                readInstances(parser);
            } else {
                readRow(parser, UnscorableRowException.SHARED);
            }
        });
        if (!hasInstances) {
            throw Refusal.badRequest("The body has no \"instances\". Write it like " + EXAMPLE + ".");
        }
        rows.finish(otherKeys);
    }

    private void readInstances(JsonParser parser) throws IOException {
        if (!parser.isExpectedStartArrayToken()) {
            throw Refusal.badRequest("\"instances\" has to be a list of rows. Write it like " + EXAMPLE + ".");
        }
        hasInstances = true;
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (rows.size() == rowLimit) {
                throw Refusal.tooLarge("The request has more than " + Wording.count(rowLimit)
                        + " instances, which is the limit. Split it, or start the server with a larger --max-rows.");
            }
            readRow(parser, rows.addRow());
        }
    }

    private void readRow(JsonParser parser, int row) throws IOException {
        if (!parser.isExpectedStartObjectToken()) {
            throw new UnscorableRowException(
                    row,
                    "",
                    (row == UnscorableRowException.SHARED ? "The context" : "Row " + row)
                            + " is not a JSON object. Name each value's column, as in {\"user\": 7, \"price\": 1.5}.");
        }
        readObject(parser, "", row);
    }

    /** The fields of an inner object are columns such as {@code geo.city}. */
    private void readObject(JsonParser parser, String prefix, int row) throws IOException {
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            String name = prefix.isEmpty() ? key.strip() : prefix + key.strip();
            boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
            if (isObject && prefixes.contains(Names.fold(name) + ".")) {
                readObject(parser, name + ".", row);
                continue;
            }
            int column = columnFor(name, row);
            if (column == InputColumns.ABSENT) {
                parser.skipChildren();
            } else if (isObject) {
                throw UnscorableRowException.at(
                        row,
                        columns.name(column),
                        "an object is no value of a column. Write a weighted list like [\"a:2\", \"b:0.5\"].");
            } else {
                readValue(parser, rows.cellFor(column, row), column, row);
            }
        }
    }

    /** A column's own name comes before one in another letter case. */
    private int columnFor(String name, int row) {
        int exact = columns.exactly(name);
        int column = exact == InputColumns.ABSENT ? columns.inOtherCase(name) : exact;
        if (column == InputColumns.ABSENT) {
            if (otherKeys.size() < MOST_OTHER_KEYS) {
                otherKeys.add(name);
            }
            return column;
        }
        boolean isInOtherCase = exact == InputColumns.ABSENT;
        if (rows.has(column, row)) {
            if (inOtherCase[column] == isInOtherCase) {
                throw UnscorableRowException.at(row, columns.name(column), "it is given twice.");
            }
            if (isInOtherCase) {
                return InputColumns.ABSENT;
            }
        }
        inOtherCase[column] = isInOtherCase;
        return column;
    }

    private void readValue(JsonParser parser, Cells cells, int column, int row) throws IOException {
        if (!parser.isExpectedStartArrayToken()) {
            JsonCells.addSingle(parser, cells);
            return;
        }
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (parser.currentToken().isStructStart()) {
                throw UnscorableRowException.at(row, columns.name(column), "a list may hold only single values.");
            }
            JsonCells.addSingle(parser, cells.items());
        }
        cells.endList();
    }
}
