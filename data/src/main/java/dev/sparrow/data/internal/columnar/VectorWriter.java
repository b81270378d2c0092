package dev.sparrow.data.internal.columnar;

import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.model.internal.events.Vocabulary;
import dev.sparrow.model.internal.export.ExportKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Writes ids and their vectors as Parquet: a column of text, and one of lists of floats. The library's own writer would need Hadoop. */
public final class VectorWriter {
    public static final String VECTOR = "vector";

    private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
    private static final int FLOATS_IN_A_GROUP = 1 << 20;
    private static final String CREATOR = "sparrow";
    private static final ExportKind KIND = new ExportKind("an export of vectors", VectorWriter::isExport);

    /** The vectors of so many ids from this one on. They may be overwritten by the next call. */
    @FunctionalInterface
    public interface Vectors {
        Matrix of(int first, int count);
    }

    private final FileChannel channel;
    private final OutputStream out;

    private VectorWriter(FileChannel channel) {
        this.channel = channel;
        out = Channels.newOutputStream(channel);
    }

    /** The most ids whose vectors it asks for at once. */
    public static int groupRows(int dim) {
        return FLOATS_IN_A_GROUP / dim;
    }

    /** Returns the size of the file, which appears whole or not at all. */
    public static long write(Path file, String column, Vocabulary ids, int dim, Vectors vectors) {
        return KIND.write(
                file,
                channel ->
                        new VectorWriter(channel).writeAll(column.equals(VECTOR) ? "id" : column, ids, dim, vectors));
    }

    /** A log in Parquet starts alike. The creator is the footer's last field, before its closing zero, its length and the magic. */
    private static boolean isExport(FileChannel file) throws IOException {
        ByteBuffer creator = StandardCharsets.US_ASCII.encode(CREATOR + '\0');
        long position = file.size() - MAGIC.length - Integer.BYTES - creator.remaining();
        return ExportKind.bytesAt(file, 0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))
                && ExportKind.bytesAt(file, position, creator.remaining()).equals(creator);
    }

    private void writeAll(String column, Vocabulary ids, int dim, Vectors vectors) throws IOException {
        out.write(MAGIC);
        List<RowGroup> groups = new ArrayList<>();
        for (int first = 0; first < ids.size(); first += groupRows(dim)) {
            int rows = Math.min(groupRows(dim), ids.size() - first);
            long start = channel.position();
            List<ColumnChunk> chunks = List.of(
                    writeChunk(Type.BYTE_ARRAY, List.of(column), rows, idsOf(ids, first, rows)),
                    writeChunk(
                            Type.FLOAT,
                            List.of(VECTOR, "list", "element"),
                            rows * dim,
                            listsOf(vectors.of(first, rows))));
            groups.add(new RowGroup(chunks, channel.position() - start, rows));
        }
        var footer = new ByteArrayOutputStream();
        Util.writeFileMetaData(new FileMetaData(1, schema(column), ids.size(), groups).setCreated_by(CREATOR), footer);
        footer.writeTo(out);
        BytesUtils.writeIntLittleEndian(out, footer.size());
        out.write(MAGIC);
    }

    private static List<SchemaElement> schema(String column) {
        return List.of(
                new SchemaElement("schema").setNum_children(2),
                new SchemaElement(column)
                        .setRepetition_type(FieldRepetitionType.REQUIRED)
                        .setType(Type.BYTE_ARRAY)
                        .setConverted_type(ConvertedType.UTF8),
                new SchemaElement(VECTOR)
                        .setRepetition_type(FieldRepetitionType.REQUIRED)
                        .setNum_children(1)
                        .setConverted_type(ConvertedType.LIST),
                new SchemaElement("list")
                        .setRepetition_type(FieldRepetitionType.REPEATED)
                        .setNum_children(1),
                new SchemaElement("element")
                        .setRepetition_type(FieldRepetitionType.REQUIRED)
                        .setType(Type.FLOAT));
    }

    /** A chunk is one plain page. */
    private ColumnChunk writeChunk(Type type, List<String> path, int values, ByteArrayOutputStream page)
            throws IOException {
        long start = channel.position();
        var header = new ByteArrayOutputStream();
        Util.writePageHeader(
                new PageHeader(PageType.DATA_PAGE, page.size(), page.size())
                        .setData_page_header(new DataPageHeader(values, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
                header);
        header.writeTo(out);
        page.writeTo(out);
        long bytes = channel.position() - start;
        return new ColumnChunk(0)
                .setMeta_data(new ColumnMetaData(
                        type,
                        List.of(Encoding.PLAIN, Encoding.RLE),
                        path,
                        CompressionCodec.UNCOMPRESSED,
                        values,
                        bytes,
                        bytes,
                        start));
    }

    private static ByteArrayOutputStream idsOf(Vocabulary ids, int first, int rows) throws IOException {
        var page = new ByteArrayOutputStream();
        for (int number = first; number < first + rows; number++) {
            byte[] id = ids.id(number).getBytes(StandardCharsets.UTF_8);
            BytesUtils.writeIntLittleEndian(page, id.length);
            page.write(id);
        }
        return page;
    }

    /** The levels of repetition, those of definition, and the floats. */
    private static ByteArrayOutputStream listsOf(Matrix vectors) throws IOException {
        var repetition = new ByteArrayOutputStream();
        for (int row = 0; row < vectors.rows(); row++) {
            writeRun(1, 0, repetition);
            writeRun(vectors.columns() - 1, 1, repetition);
        }
        var definition = new ByteArrayOutputStream();
        writeRun(vectors.rows() * vectors.columns(), 1, definition);
        var page = new ByteArrayOutputStream();
        for (ByteArrayOutputStream levels : List.of(repetition, definition)) {
            BytesUtils.writeIntLittleEndian(page, levels.size());
            levels.writeTo(page);
        }
        for (int row = 0; row < vectors.rows(); row++) {
            page.write(vectors.rowRange(row, 1)
                    .buffer()
                    .floats(0, vectors.columns())
                    .onHost()
                    .toArray(ValueLayout.JAVA_BYTE));
        }
        return page;
    }

    private static void writeRun(int length, int level, OutputStream levels) throws IOException {
        BytesUtils.writeUnsignedVarInt(length << 1, levels);
        levels.write(level);
    }
}
