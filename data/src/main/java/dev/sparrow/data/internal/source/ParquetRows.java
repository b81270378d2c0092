package dev.sparrow.data.internal.source;

import dev.hardwood.HardwoodContext;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.RowReader;
import dev.hardwood.row.PqList;
import dev.hardwood.row.StructAccessor;
import dev.hardwood.schema.SchemaNode;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.ValueText;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Reads Parquet. The fields of a struct become columns such as {@code geo.city}. */
final class ParquetRows {
    /** {@code index} is the field's place in its row or struct, and {@code column} its place in the copy. */
    private sealed interface Field {
        int index();

        record Single(int index, int column, SchemaNode.PrimitiveNode type) implements Field {}

        record Items(int index, int column, SchemaNode.PrimitiveNode type) implements Field {}

        record Struct(int index, List<Field> fields) implements Field {}
    }

    /** The library would tell the terminal its vector width. A logger that nobody holds forgets its level. */
    private static final Logger LIBRARY_LOG = Logger.getLogger("dev.hardwood");

    static {
        if (LIBRARY_LOG.getLevel() == null) {
            LIBRARY_LOG.setLevel(Level.WARNING);
        }
    }

    private final TypedRows rows;

    private ParquetRows(TypedRows rows) {
        this.rows = rows;
    }

    static void copy(Path path, FileChannel channel, TypedRows rows) {
        try (var context = HardwoodContext.create();
                var file = ParquetFileReader.open(MappedInput.of(path.toString(), channel), context)) {
            new ParquetRows(rows).copyAll(file);
        } catch (BadInputException e) {
            throw e;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            throw new BadInputException(
                    "Cannot read " + path + " as Parquet: " + Wording.printable(reason(e))
                            + ". It may be damaged or cut short. Write it again, packed with Snappy, zstd, gzip or LZ4.",
                    e);
        }
    }

    private static String reason(Throwable failure) {
        if (failure.getCause() != null) {
            return reason(failure.getCause());
        }
        if (failure instanceof OutOfMemoryError) {
            // A damaged length makes the library ask for any amount of memory.
            return "its pages do not fit in the heap, which -Xmx in SPARROW_JAVA_OPTS sets";
        }
        String message = failure.getMessage();
        return message == null || message.contains("Exception") ? "its contents make no sense" : message;
    }

    private void copyAll(ParquetFileReader file) throws IOException {
        List<Field> fields = fields("", file.getFileSchema().getRootNode());
        long count = 0;
        try (RowReader reader = file.rowReader()) {
            for (; reader.hasNext(); count++) {
                reader.next();
                copyFields(fields, reader);
                rows.endRow();
            }
        }
        if (count != file.getFileMetaData().numRows()) {
            throw new IOException("it holds " + count + " rows, but says "
                    + file.getFileMetaData().numRows());
        }
    }

    private List<Field> fields(String prefix, SchemaNode.GroupNode parent) {
        List<Field> fields = new ArrayList<>();
        for (int index = 0; index < parent.children().size(); index++) {
            SchemaNode node = parent.children().get(index);
            String name = prefix + node.name().strip();
            boolean once = node.repetitionType() != RepetitionType.REPEATED;
            switch (node) {
                case SchemaNode.PrimitiveNode type
                when once -> fields.add(new Field.Single(index, rows.columns().position(name), type));
                case SchemaNode.GroupNode list
                when list.isList() && list.getListElement() instanceof SchemaNode.PrimitiveNode type ->
                    fields.add(new Field.Items(index, rows.columns().position(name), type));
                case SchemaNode.GroupNode struct
                when once && struct.isStruct() && !struct.isVariant() ->
                    fields.add(new Field.Struct(index, fields(name + ".", struct)));
                default -> rows.columns().leaveOut(name);
            }
        }
        return fields;
    }

    private void copyFields(List<Field> fields, StructAccessor values) {
        for (Field field : fields) {
            if (values.isNull(field.index())) {
                continue;
            }
            switch (field) {
                case Field.Single single -> copySingle(single, values.getValue(field.index()));
                case Field.Items items -> copyItems(items, values.getList(field.index()));
                case Field.Struct struct -> copyFields(struct.fields(), values.getStruct(field.index()));
            }
        }
    }

    private void copySingle(Field.Single field, @Nullable Object value) {
        if (value instanceof Double || value instanceof Float || value instanceof BigDecimal) {
            rows.columns().markFraction(field.column());
        }
        rows.set(field.column(), text(value, field.type()));
    }

    private void copyItems(Field.Items field, PqList items) {
        var list = new StringBuilder();
        for (int i = 0; i < items.size(); i++) {
            rows.addItem(list, items.isNull(i) ? "" : text(items.get(i), field.type()));
        }
        rows.setList(field.column(), list);
    }

    private static String text(@Nullable Object value, SchemaNode.PrimitiveNode type) {
        boolean unsigned = type.logicalType() instanceof LogicalType.IntType whole && !whole.isSigned();
        return switch (value) {
            case null -> "";
            case Long whole when unsigned -> Long.toUnsignedString(whole);
            case Integer whole when unsigned -> Integer.toUnsignedString(whole);
            case Short whole when unsigned -> Integer.toString(Short.toUnsignedInt(whole));
            case Byte whole when unsigned -> Integer.toString(Byte.toUnsignedInt(whole));
            case byte[] bytes -> textOrHex(bytes);
            default -> ValueText.of(value).orElseGet(value::toString);
        };
    }

    /** Older writers do not mark their strings as text. */
    private static String textOrHex(byte[] bytes) {
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            return text.chars().anyMatch(Character::isISOControl)
                    ? HexFormat.of().formatHex(bytes)
                    : text;
        } catch (CharacterCodingException _) {
            return HexFormat.of().formatHex(bytes);
        }
    }
}
