package dev.sparrow.data.internal.input;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.Piece;
import dev.sparrow.embedding.internal.exchange.Spread;
import dev.sparrow.model.internal.encoding.EncodedRows;
import java.util.List;
import java.util.Optional;

/** Batches that are cut and encoded already, as those of a stream are. Of several processes, each sends every n-th row. For one thread. */
public final class EncodedBatches {
    private final BatchFormat format;
    private final Spread spread;
    private final BatchAssembler assembler;

    /** {@code staging} is where batches are laid out: host memory of the format's largest size. */
    public EncodedBatches(BatchFormat format, Spread spread, Buffer staging) {
        this.format = format;
        this.spread = spread;
        assembler = new BatchAssembler("the stream", format, List.of(), staging);
    }

    /**
     * What the rows of a batch are weighed by. A step's loss is a mean, so an event in a short batch would otherwise count for as
     * many as the batch lacks.
     */
    public float factorFor(int examples) {
        return (float) examples / format.maxExamples();
    }

    public BatchSource of(List<EncodedRows> batches) {
        return new BatchSource() {
            private int taken;

            @Override
            public Optional<Piece> next() {
                return taken < batches.size() ? Optional.of(assemble(batches.get(taken++))) : Optional.empty();
            }

            @Override
            public InputOrder.Cursor cursor() {
                return new InputOrder.Cursor(0, taken, 0);
            }
        };
    }

    private Piece assemble(EncodedRows batch) {
        EncodedRows rows = batch.size() == format.maxExamples() ? batch : batch.copy(format, factorFor(batch.size()));
        for (int row = 0; row < rows.size(); row++) {
            if (row % spread.nodes() == spread.node()) {
                assembler.add(rows, row);
            } else {
                assembler.skip();
            }
        }
        return assembler.finish();
    }
}
