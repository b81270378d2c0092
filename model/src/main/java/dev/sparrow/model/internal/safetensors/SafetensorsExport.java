package dev.sparrow.model.internal.safetensors;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.device.internal.hash.InitialValues;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.PackedRows;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.pipeline.StateView;
import dev.sparrow.model.internal.export.ExportKind;
import dev.sparrow.model.internal.export.RowPacker;
import dev.sparrow.model.internal.safetensors.SafetensorsFile.Dtype;
import dev.sparrow.model.internal.safetensors.SafetensorsFile.TensorEntry;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.network.internal.graph.WeightLayout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.function.LongConsumer;

/** Writes a saved model as tensors that have every row. Rows that were never written get their first values. An exact table has only the rows of its ids. */
public final class SafetensorsExport {
    /** The width of the tables' values, and whether their state goes along, in float32. */
    public record Options(int bits, boolean optimizerState) {}

    private record Header(
            @JsonProperty("__metadata__") Map<String, String> metadata,
            @JsonAnyGetter Map<String, TensorEntry> tensors) {}

    private record Tensor(String name, Dtype type, List<Long> shape) {
        long bytes() {
            return shape.stream().reduce((long) type.bytes, Math::multiplyExact);
        }
    }

    private static final int CHUNK_BYTES = 1 << 20;
    private static final String BITS = "bits";
    private static final ExportKind KIND =
            new ExportKind("an export in the format safetensors", SafetensorsExport::isExport);

    private final SavedModel saved;
    private final Options options;
    private final Map<String, Long> positions;
    private final FileChannel channel;
    private final RowPacker packer;
    private final RowBlock block;
    private final Buffer chunk;
    private boolean hasRows;
    private int nextSaved;

    private SafetensorsExport(
            SavedModel saved, Options options, Map<String, Long> positions, FileChannel channel, RowPacker packer) {
        this.saved = saved;
        this.options = options;
        this.positions = positions;
        this.channel = channel;
        this.packer = packer;
        block = new RowBlock(packer::allocate);
        chunk = packer.allocate(CHUNK_BYTES);
    }

    /** Returns the size of the file, which {@code onStart} hears first. If that would not fit the disk, it says so before it writes. */
    public static long write(SavedModel saved, Options options, Path target, LongConsumer onStart) {
        Map<String, TensorEntry> entries = new HashMap<>();
        Map<String, Long> positions = new HashMap<>();
        long dataBytes = 0;
        for (Tensor tensor : tensorsOf(saved, options)) {
            long end = Math.addExact(dataBytes, tensor.bytes());
            entries.put(tensor.name(), new TensorEntry(tensor.type(), tensor.shape(), List.of(dataBytes, end)));
            positions.put(tensor.name(), dataBytes);
            dataBytes = end;
        }
        Map<String, String> metadata =
                LabelScales.of(saved.manifest().model().schema().targets());
        metadata.putAll(EnsembleMetadata.of(saved.manifest().model()));
        metadata.putAll(Map.of("format", "pt", BITS, String.valueOf(options.bits())));
        ByteBuffer start = padded(Json.write(new Header(metadata, entries)));
        positions.replaceAll((_, offset) -> start.remaining() + offset);
        long bytes = start.remaining() + dataBytes;
        try (var packer = new RowPacker()) {
            FileIo.requireRoom(target, bytes);
            onStart.accept(bytes);
            return KIND.write(target, channel -> {
                FileIo.writeFully(channel, start);
                new SafetensorsExport(saved, options, positions, channel, packer).writeTensors();
            });
        } catch (IOException e) {
            throw Wording.cannot("write", target, e);
        }
    }

    /** The width in the metadata tells it from the tensors that a user has saved from PyTorch. */
    private static boolean isExport(FileChannel file) throws IOException {
        ByteBuffer start = ExportKind.bytesAt(file, 0, Long.BYTES);
        long length = start.hasRemaining() ? start.getLong() : 0;
        if (length <= 0 || length > SafetensorsFile.MAX_HEADER_BYTES) {
            return false;
        }
        String header = StandardCharsets.UTF_8
                .decode(ExportKind.bytesAt(file, Long.BYTES, (int) length))
                .toString();
        return header.startsWith("{") && header.contains('"' + BITS + '"');
    }

    /** The widest values first, so that each tensor is aligned. */
    private static List<Tensor> tensorsOf(SavedModel saved, Options options) {
        ModelSpec model = saved.manifest().model();
        long[] written = model.tables().stream().anyMatch(TableSpec::isExact) ? saved.countRows() : new long[0];
        List<Tensor> tensors = new ArrayList<>();
        model.weights()
                .all()
                .forEach(tensor -> tensors.add(
                        new Tensor(tensor.name(), Dtype.F32, tensor.parameter().shape())));
        model.ensemble().ifPresent(_ -> tensors.add(new Tensor(EnsembleMetadata.TENSOR, Dtype.F32, List.of(1L))));
        int bits = options.bits();
        for (int index = 0; index < model.tables().size(); index++) {
            TableSpec table = model.tables().get(index);
            long rows = table.isExact() ? written[index] : table.rows();
            String name = ModelSpec.tensorName(table);
            tensors.add(
                    bits >= 16
                            ? new Tensor(name, Dtype.valueOf("F" + bits), List.of(rows, (long) table.dim()))
                            : new Tensor(name, Dtype.U8, List.of(rows, (long) PackedRows.rowBytes(table.dim(), bits))));
            if (TensorNames.hasIds(table)) {
                tensors.add(new Tensor(TensorNames.ids(table), Dtype.I64, List.of(rows)));
            }
            stateOf(TableSlice.whole(table, 0), options)
                    .forEach(view -> tensors.add(new Tensor(TensorNames.of(view), Dtype.F32, view.shape(rows))));
        }
        tensors.sort(Comparator.comparingInt(tensor -> -tensor.type().bytes));
        return tensors;
    }

    private static List<StateView> stateOf(TableSlice slice, Options options) {
        return options.optimizerState() ? StateView.of(slice) : List.of();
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
        for (WeightLayout.Placed tensor : model.weights().all()) {
            append(tensor.name(), tensor.in(saved.dense()).buffer());
        }
        if (model.ensemble().isPresent()) {
            Memory.setFloat(chunk.address(), 0, model.ensemble().get().networkShare());
            append(EnsembleMetadata.TENSOR, chunk.slice(0, Float.BYTES));
        }
        hasRows = saved.nextRows();
        for (int index = 0; index < model.tables().size(); index++) {
            TableSlice slice = TableSlice.whole(model.tables().get(index), index);
            if (slice.table().isExact()) {
                writeExact(index);
                continue;
            }
            InitialValues initial = InitialValues.of(model.seed(), slice.table());
            for (long row = 0; row < slice.rows(); ) {
                block.reset(slice);
                for (; row < slice.rows() && !block.isFull(); row++) {
                    addRow(row, initial);
                }
                writeBlock(slice.table());
            }
        }
    }

    private void writeExact(int table) throws IOException {
        for (; hasRows && saved.rows().slice().index() == table; hasRows = saved.nextRows()) {
            block.copyFrom(saved.rows());
            for (int index = 0; index < block.count(); index++) {
                Memory.setLong(block.owner(index), 0, Rows.idOfExact(block.row(index)));
            }
            writeBlock(block.slice().table());
        }
    }

    private void addRow(long row, InitialValues initial) {
        TableSlice slice = block.slice();
        int index = block.add(row);
        RowBlock written = saved.rows();
        if (!hasRows || written.slice().index() != slice.index() || written.row(nextSaved) != row) {

            Memory.setLong(block.owner(index), 0, 0);
            initial.fillRecord(row, 0, slice.format(), block.record(index));
            return;
        }
        block.copyRow(index, written, nextSaved);
        if (++nextSaved == written.count()) {
            hasRows = saved.nextRows();
            nextSaved = 0;
        }
    }

    private void writeBlock(TableSpec table) throws IOException {
        long rowBytes = PackedRows.rowBytes(table.dim(), options.bits());
        packer.pack(block, new PackedRows(chunk.address(), rowBytes, table.dim(), options.bits()));
        append(ModelSpec.tensorName(table), chunk.slice(0, block.count() * rowBytes));
        if (TensorNames.hasIds(table)) {
            append(TensorNames.ids(table), gather(block::owner, Long.BYTES));
        }
        for (StateView view : stateOf(block.slice(), options)) {
            append(
                    TensorNames.of(view),
                    gather(index -> block.record(index) + view.offset(), (long) view.width() * Float.BYTES));
        }
    }

    private Buffer gather(IntToLongFunction source, long bytes) {
        for (int index = 0; index < block.count(); index++) {
            Memory.copy(source.applyAsLong(index), chunk.address() + index * bytes, bytes);
        }
        return chunk.slice(0, block.count() * bytes);
    }

    private void append(String tensor, Buffer bytes) throws IOException {
        long position = requireNonNull(positions.get(tensor));
        FileIo.writeFully(channel, position, bytes.onHost().asByteBuffer());
        positions.put(tensor, position + bytes.bytes());
    }
}
