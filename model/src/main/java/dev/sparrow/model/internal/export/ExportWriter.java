package dev.sparrow.model.internal.export;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/** Streams a saved model into one file: the dense weights, and only those rows that were written. */
public final class ExportWriter {
    public static final ExportKind KIND = new ExportKind("an export in the format sparrow", file -> {
        ByteBuffer start = ExportKind.bytesAt(file, 0, Long.BYTES);
        return start.hasRemaining() && start.getLong() == LayerKind.EXPORT.magic();
    });

    /** Sees each block of rows that goes into the file. */
    @FunctionalInterface
    public interface RowListener {
        RowListener NONE = _ -> {};

        void accept(RowBlock block) throws IOException;
    }

    private ExportWriter() {}

    /** Returns the size of the file, which appears whole or not at all. */
    public static long write(SavedModel saved, int bits, Path target) {
        return write(saved, bits, List.of(), target);
    }

    public static long write(SavedModel saved, int bits, List<Buffer> attachments, Path target) {
        return KIND.write(target, channel -> write(saved, bits, attachments, channel, RowListener.NONE));
    }

    public static void write(
            SavedModel saved, int bits, List<Buffer> attachments, FileChannel channel, RowListener listener)
            throws IOException {
        ModelSpec model = modelOf(saved.manifest());
        try (var packer = new RowPacker();
                var file = new LayerWriter(channel, LayerKind.EXPORT, model, bits)) {
            file.start(saved.dense());
            boolean hasRows = saved.nextRows();
            for (int table = 0; table < model.tables().size(); table++) {
                for (; hasRows && saved.rows().slice().index() == table; hasRows = saved.nextRows()) {
                    Buffer entries = file.pack(saved.rows(), packer);
                    file.put(entries.address(), (int) entries.bytes());
                    listener.accept(saved.rows());
                }
                file.endTable();
            }
            file.finish(saved.manifest().step(), saved.digest(), attachments);
        }
    }

    /** The model as an export describes it. The offsets have gone into the dense weights. */
    public static ModelSpec modelOf(Manifest manifest) {
        ModelSpec model = manifest.model();
        return model.withoutState().withOffsets(model.schema().targets().firstOffset(0));
    }
}
