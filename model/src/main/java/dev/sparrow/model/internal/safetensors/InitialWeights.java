package dev.sparrow.model.internal.safetensors;

import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.device.internal.sparse.Usage;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.pipeline.StateView;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** A safetensors file that holds exactly a model's tensors, and any of the optimizer state of its tables. */
public final class InitialWeights implements AutoCloseable {
    private static final int CHUNK_BYTES = 1 << 19;

    private final SafetensorsFile tensors;
    private final Map<String, List<Long>> shapes;
    private final ModelSpec model;
    private final Set<String> givenState = new HashSet<>();
    private final RowBlock block;
    private final Buffer chunk;

    /** {@code state} is what the run's optimizers keep. */
    public InitialWeights(Path file, ModelSpec model, Collection<StateView> state, LongFunction<Buffer> memory) {
        this.model = model;
        block = new RowBlock(memory);
        chunk = memory.apply(CHUNK_BYTES);
        tensors = SafetensorsFile.open(file);
        try {
            shapes = tensors.shapes();
            Set<String> found = shapes.keySet();
            Map<String, List<Long>> wanted = TensorNames.shapesOf(model, this::rowsOf);
            for (StateView view : state) {
                if (found.contains(TensorNames.of(view))) {
                    wanted.put(
                            TensorNames.of(view), view.shape(rowsOf(view.slice().table())));
                    givenState.add(view.name());
                }
            }
            if (found.contains(EnsembleMetadata.TENSOR)) {
                wanted.put(EnsembleMetadata.TENSOR, List.of(1L));
            }
            tensors.expect(wanted);
        } catch (RuntimeException e) {
            tensors.close();
            throw e;
        }
    }

    /** Those of the file's tensors, by name. */
    public static Map<String, List<Long>> shapesIn(Path file) {
        try (var tensors = SafetensorsFile.open(file)) {
            return tensors.shapes();
        }
    }

    public void readDense(Buffer weights) {
        model.weights()
                .all()
                .forEach(tensor ->
                        tensors.read(tensor.name(), 0, tensor.in(weights).buffer()));
    }

    /** Hands over every row that the file has, a block at a time, in float32 whatever the table keeps. */
    public void readRows(Consumer<RowBlock> onBlock) {
        for (int index = 0; index < model.tables().size(); index++) {
            TableSlice slice = TableSlice.whole(model.tables().get(index).withPrecision(Precision.FLOAT32), index);
            List<StateView> state = StateView.of(slice).stream()
                    .filter(view -> givenState.contains(view.name()))
                    .toList();
            long rows = rowsOf(slice.table());
            for (long first = 0; first < rows; first += block.count()) {
                block.reset(slice);
                for (long row = first; row < rows && !block.isFull(); row++) {
                    block.add(row);
                }
                fill(slice.table(), state, first);
                onBlock.accept(block);
            }
        }
    }

    @Override
    public void close() {
        tensors.close();
    }

    /** An exact table has as many as the file gives it. */
    private long rowsOf(TableSpec table) {
        List<Long> shape = shapes.getOrDefault(ModelSpec.tensorName(table), List.of());
        return !table.isExact() ? table.rows() : shape.isEmpty() ? 0 : shape.getFirst();
    }

    private void fill(TableSpec table, List<StateView> state, long first) {
        Memory.clear(block.records().address(), block.records().bytes());
        readInto(ModelSpec.tensorName(table), first, 0, table.dim());
        state.forEach(view -> readInto(TensorNames.of(view), first, view.offset(), view.width()));
        if (!TensorNames.hasIds(table)) {
            return;
        }
        tensors.readLongs(TensorNames.ids(table), first, chunk.slice(0, (long) block.count() * Long.BYTES));
        for (int i = 0; i < block.count(); i++) {
            // An id counts as used before the first step. A collision-free row whose id is 0 is free.
            long id = Memory.longAt(chunk.address(), i);
            if (table.isExact()) {
                Memory.setLong(block.rows().address(), i, Rows.exactRow(id));
                Usage.set(table.format(), block.record(i), Usage.ADMITTED, 0);
            } else {
                Memory.setLong(block.owner(i), 0, id);
                Memory.setLong(block.owner(i), 1, id == 0 ? 0 : 1);
            }
        }
    }

    private void readInto(String tensor, long firstRow, long offset, long width) {
        tensors.read(tensor, firstRow * width, chunk.floats(0, block.count() * width));
        for (int i = 0; i < block.count(); i++) {
            Memory.copy(chunk.address() + i * width * Float.BYTES, block.record(i) + offset, width * Float.BYTES);
        }
    }
}
