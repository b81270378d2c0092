package dev.sparrow.runtime.internal;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.actors.internal.protocol.Transfer;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Memory;
import dev.sparrow.engine.internal.table.RowBlock;
import dev.sparrow.model.internal.dense.DlrmShape;
import dev.sparrow.model.internal.safetensors.SafetensorsExport;
import dev.sparrow.model.internal.safetensors.SafetensorsFile;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.lang.foreign.Arena;
import java.nio.file.Path;

/** Moves a live model's weights to and from files, a block at a time. */
final class Weights {
    private final ModelSpec spec;
    private final DlrmShape shape;
    private final ActorRuntime actors;
    private final Buffer dense;
    private final RowBlock block;

    /** {@code dense} and {@code block} are host memory to stage the weights in. */
    Weights(ModelSpec spec, ActorRuntime actors, Buffer dense, RowBlock block) {
        this.spec = spec;
        this.shape = DlrmShape.of(spec);
        this.actors = actors;
        this.dense = dense;
        this.block = block;
    }

    /** Rows need nothing: they are made on first use. */
    void initialize() {
        shape.initialize(spec.seed(), dense);
        actors.move(new Transfer.WriteDense(dense));
    }

    void initializeFrom(Path file) {
        try (var tensors = SafetensorsFile.open(file);
                var arena = Arena.ofConfined()) {
            tensors.expect(SafetensorsExport.shapesOf(spec));
            shape.tensors().forEach(tensor -> tensors.read(tensor.name(), 0, tensor.in(dense)));
            actors.move(new Transfer.WriteDense(dense));
            var bare = new RowBlock(bytes -> Buffer.of(arena.allocate(bytes, Long.BYTES)));
            for (int table = 0; table < spec.tables().size(); table++) {
                initializeTable(table, tensors, bare);
            }
        }
    }

    /** Takes as much optimizer state as this model keeps. */
    void load(SavedModel saved) {
        Memory.copy(saved.readDense().slice(0, dense.bytes()).address(), dense.address(), dense.bytes());
        actors.move(new Transfer.WriteDense(dense));
        while (saved.nextRows()) {
            write(
                    saved.table(),
                    saved.rows(),
                    saved.manifest().model().tables().get(saved.table()).recordBytes());
        }
    }

    Manifest save(ModelFolder folder, long step, Settings settings) {
        actors.move(new Transfer.ReadDense(dense));
        return folder.save(spec, step, settings.tree().toConfig(), dense, segment -> {
            for (int table = 0; table < spec.tables().size(); table++) {
                actors.move(new Transfer.ReadRows(table, 0, block));
                while (block.count() > 0) {
                    segment.writeRows(table, block);
                    actors.move(new Transfer.ReadRows(table, block.row(block.count() - 1) + 1, block));
                }
            }
        });
    }

    private void initializeTable(int index, SafetensorsFile tensors, RowBlock bare) {
        TableSpec table = spec.tables().get(index);
        int rowBytes = table.dim() * Float.BYTES;
        int capacity = RowBlock.capacity(table.recordBytes());
        for (long first = 0; first < table.rows(); first += capacity) {
            bare.setCount((int) Math.min(capacity, table.rows() - first));
            for (int i = 0; i < bare.count(); i++) {
                Memory.setLong(bare.rows().address(), i, first + i);
            }
            tensors.read(ModelSpec.tensorName(table), first * table.dim(), bare.records(rowBytes));
            write(index, bare, rowBytes);
        }
    }

    private void write(int table, RowBlock rows, int recordBytes) {
        block.copyFrom(rows, recordBytes, spec.tables().get(table).recordBytes());
        actors.move(new Transfer.WriteRows(table, block));
    }
}
