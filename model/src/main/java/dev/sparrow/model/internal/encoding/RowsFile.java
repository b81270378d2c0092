package dev.sparrow.model.internal.encoding;

import dev.sparrow.embedding.internal.batch.BatchFormat;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Writes examples for another process, or for a later start of the same run, and reads them back. */
public final class RowsFile {
    private RowsFile() {}

    public static void write(List<EncodedRows> batches, BatchFormat format, DataOutput output) throws IOException {
        output.writeInt(batches.size());
        for (EncodedRows rows : batches) {
            output.writeInt(rows.size());
            output.writeBoolean(rows.hasWeights());
            for (int row = 0; row < rows.size(); row++) {
                writeRow(rows, row, format, output);
            }
        }
    }

    public static List<EncodedRows> read(DataInput input, BatchFormat format) throws IOException {
        List<EncodedRows> batches = new ArrayList<>();
        for (int left = input.readInt(); left > 0; left--) {
            int size = input.readInt();
            boolean hasWeights = input.readBoolean();
            var rows = new EncodedRows(format, size);
            while (rows.size() < size) {
                readRow(input, format, hasWeights, rows);
            }
            batches.add(rows);
        }
        return batches;
    }

    /** Some floats for each row, such as its outputs. */
    public static void writeFloats(List<float[]> rows, DataOutput output) throws IOException {
        output.writeInt(rows.size());
        for (float[] row : rows) {
            for (float value : row) {
                output.writeFloat(value);
            }
        }
    }

    public static List<float[]> readFloats(DataInput input, int width) throws IOException {
        List<float[]> rows = new ArrayList<>();
        for (int left = input.readInt(); left > 0; left--) {
            float[] row = new float[width];
            for (int at = 0; at < width; at++) {
                row[at] = input.readFloat();
            }
            rows.add(row);
        }
        return rows;
    }

    private static void writeRow(EncodedRows rows, int row, BatchFormat format, DataOutput output) throws IOException {
        for (int label = 0; label < format.labels(); label++) {
            output.writeFloat(rows.label(row, label));
            output.writeFloat(rows.labelWeight(row, label));
        }
        for (int number = 0; number < format.numbers(); number++) {
            output.writeFloat(rows.number(row, number));
        }
        for (int bag = 0; bag < format.features(); bag++) {
            int end = rows.bagStart(row, bag + 1);
            output.writeInt(end - rows.bagStart(row, bag));
            for (int id = rows.bagStart(row, bag); id < end; id++) {
                output.writeLong(rows.id(id));
                if (rows.hasWeights()) {
                    output.writeFloat(rows.weight(id));
                }
            }
        }
    }

    private static void readRow(DataInput input, BatchFormat format, boolean hasWeights, EncodedRows rows)
            throws IOException {
        for (int label = 0; label < format.labels(); label++) {
            rows.setTarget(label, input.readFloat(), input.readFloat());
        }
        for (int number = 0; number < format.numbers(); number++) {
            rows.addNumber(input.readFloat());
        }
        for (int bag = 0; bag < format.features(); bag++) {
            for (int left = input.readInt(); left > 0; left--) {
                rows.addId(input.readLong());
                if (hasWeights) {
                    rows.weighLastId(input.readFloat());
                }
            }
            rows.endBag();
        }
        rows.endRow();
    }
}
