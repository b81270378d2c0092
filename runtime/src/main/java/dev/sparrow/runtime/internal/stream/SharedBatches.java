package dev.sparrow.runtime.internal.stream;

import dev.sparrow.config.internal.file.SideChannelFiles;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.encoding.RowsFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The batches of one portion, on their way from the supervisor to every worker. */
record SharedBatches(List<EncodedRows> batches) {
    /** Returns the file, which the supervisor deletes once all have read it. */
    Path writeIn(Path folder, BatchFormat format) {
        return folder.resolve(
                SideChannelFiles.write(folder, ".portion", output -> RowsFile.write(batches, format, output)));
    }

    static SharedBatches read(Path folder, String name, BatchFormat format) {
        List<EncodedRows> batches = new ArrayList<>();
        SideChannelFiles.read(folder, name, input -> batches.addAll(RowsFile.read(input, format)));
        return new SharedBatches(batches);
    }
}
