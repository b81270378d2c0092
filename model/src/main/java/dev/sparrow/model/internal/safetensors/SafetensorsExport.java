package dev.sparrow.model.internal.safetensors;

import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import dev.sparrow.engine.internal.hash.InitialValues;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Memory;
import dev.sparrow.engine.internal.table.RowBlock;
import dev.sparrow.model.internal.dense.DlrmShape;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a saved model as dense float32 tensors. Rows that were never written get their first values. */
public final class SafetensorsExport {
    private static final int CHUNK_BYTES = 1 << 20;

    private final SavedModel saved;
    private final FileChannel channel;
    private final Buffer chunk;
    private boolean hasRows;
    private int nextInBlock;

    private SafetensorsExport(SavedModel saved, FileChannel channel, Buffer chunk) {
        this.saved = saved;
        this.channel = channel;
        this.chunk = chunk;
    }

    /** The shape of each tensor of a model: the dense ones in order, then the tables. */
    public static Map<String, List<Long>> shapesOf(ModelSpec model) {
        Map<String, List<Long>> shapes = new LinkedHashMap<>();
        DlrmShape.of(model).tensors().forEach(tensor -> shapes.put(tensor.name(), tensor.shape()));
        model.tables()
                .forEach(table -> shapes.put(ModelSpec.tensorName(table), List.of(table.rows(), (long) table.dim())));
        return shapes;
    }

    /** Returns the size of the file. */
    public static long write(SavedModel saved, Path target) {
        Map<String, @Nullable Object> header = Json.object("__metadata__", Json.object("format", "pt"));
        long dataBytes = 0;
        for (var tensor : shapesOf(saved.manifest().model()).entrySet()) {
            long end = dataBytes + tensor.getValue().stream().reduce((long) Float.BYTES, Math::multiplyExact);
            header.put(
                    tensor.getKey(),
                    Json.object("dtype", "F32", "shape", tensor.getValue(), "data_offsets", List.of(dataBytes, end)));
            dataBytes = end;
        }
        ByteBuffer start = padded(Json.render(header));
        long bytes = start.remaining() + dataBytes;
        try (var arena = Arena.ofConfined()) {
            FileIo.requireRoom(target, bytes);
            FileIo.publish(target, channel -> {
                FileIo.writeFully(channel, start);
                new SafetensorsExport(saved, channel, Buffer.of(arena.allocate(CHUNK_BYTES))).writeTensors();
            });
            return bytes;
        } catch (IOException e) {
            throw Wording.cannot("write", target, e);
        }
    }

    /** The header behind its length, padded so that the data is aligned. */
    private static ByteBuffer padded(String json) {
        byte[] text = json.getBytes(StandardCharsets.UTF_8);
        int length = Math.ceilDiv(text.length, Long.BYTES) * Long.BYTES;
        ByteBuffer start = ByteBuffer.allocate(Long.BYTES + length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(length)
                .put(text);
        while (start.hasRemaining()) {
            start.put((byte) ' ');
        }
        return start.flip();
    }

    private void writeTensors() throws IOException {
        ModelSpec model = saved.manifest().model();
        write(saved.readDense().floats(0, DlrmShape.of(model).weightCount()));
        hasRows = saved.nextRows();
        for (int index = 0; index < model.tables().size(); index++) {
            TableSpec table = model.tables().get(index);
            InitialValues initial = InitialValues.of(model.seed(), table);
            int chunkRows = CHUNK_BYTES / Float.BYTES / table.dim();
            for (long first = 0; first < table.rows(); first += chunkRows) {
                int rows = (int) Math.min(chunkRows, table.rows() - first);
                for (int i = 0; i < rows; i++) {
                    fillRow(index, table, initial, first + i, chunk.address() + (long) i * table.dim() * Float.BYTES);
                }
                write(chunk.floats(0, (long) rows * table.dim()));
            }
        }
    }

    private void fillRow(int index, TableSpec table, InitialValues initial, long row, long target) {
        RowBlock block = saved.rows();
        if (!hasRows || saved.table() != index || block.row(nextInBlock) != row) {
            initial.fill(row, 0, table.dim(), target);
            return;
        }
        long record = block.records(table.recordBytes()).address() + (long) nextInBlock * table.recordBytes();
        Memory.copy(record, target, (long) table.dim() * Float.BYTES);
        if (++nextInBlock == block.count()) {
            hasRows = saved.nextRows();
            nextInBlock = 0;
        }
    }

    private void write(Buffer floats) throws IOException {
        FileIo.writeFully(channel, floats.onHost().asByteBuffer());
    }
}
