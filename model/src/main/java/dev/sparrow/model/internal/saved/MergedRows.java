package dev.sparrow.model.internal.saved;

import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** The rows of several segments as one run of whole rows, each as its last segment has it, in order of table and row. */
public final class MergedRows implements AutoCloseable {
    private final class Source {
        final SegmentReader reader;
        final RowBlock block;
        final int age;
        int index = -1;
        int table;
        long row;

        Source(SegmentReader reader, RowBlock block, int age) {
            this.reader = reader;
            this.block = block;
            this.age = age;
        }

        boolean advance() {
            if (++index == block.count()) {
                index = 0;
                if (!reader.readRows(block, wanted)) {
                    return false;
                }
                table = block.slice().index();
            }
            row = block.row(index);
            return true;
        }

        int compareTo(Source other) {
            if (table != other.table) {
                return Integer.compare(table, other.table);
            }
            return row != other.row ? Long.compare(row, other.row) : Integer.compare(age, other.age);
        }
    }

    private final ModelSpec model;
    private WantedRows wanted = WantedRows.ALL;
    private final HostAllocator memory = new HostAllocator(Long.MAX_VALUE);
    private final List<Source> sources = new ArrayList<>();
    private final Queue<Source> heads = new PriorityQueue<>(Source::compareTo);
    private final RowBlock block = new RowBlock(memory::allocate);
    private boolean started;

    /** Opens every file at once, so that a run which drops them meanwhile does no harm. */
    public MergedRows(Path folder, ModelSpec model, List<Segment> segments) {
        this.model = model;
        try {
            for (Segment segment : segments) {
                sources.add(new Source(
                        new SegmentReader(folder, model, segment), new RowBlock(memory::allocate), sources.size()));
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Before the first rows. Of a row, only the wanted columns are sure to be set. */
    void restrictTo(WantedRows part) {
        wanted = part;
    }

    /** Oldest first. */
    List<SegmentReader> readers() {
        return sources.stream().map(source -> source.reader).toList();
    }

    /** Moves to the next rows, which are of one table. Returns false at the end. */
    public boolean next() {
        if (!started) {
            started = true;
            sources.stream().filter(Source::advance).forEach(heads::add);
        }
        if (heads.isEmpty()) {
            return false;
        }
        int table = heads.element().table;
        block.reset(TableSlice.whole(model.tables().get(table), table));
        while (!block.isFull() && !heads.isEmpty() && heads.element().table == table) {
            takeRow(table, heads.element().row);
        }
        return true;
    }

    public RowBlock block() {
        return block;
    }

    @Override
    public void close() {
        try (memory) {
            for (Source source : sources) {
                source.reader.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every save holds all columns of a row or none, so later pieces cover all earlier ones. */
    private void takeRow(int table, long row) {
        int index = block.add(row);
        int columns = 0;
        Source source;
        do {
            source = heads.remove();
            block.copyRow(index, source.block, source.index);
            columns += wanted.columnsOf(source.block.slice(), row);
            if (source.advance()) {
                heads.add(source);
            }
        } while (!heads.isEmpty() && heads.element().row == row && heads.element().table == table);
        int needed = wanted.columnsOf(block.slice(), row);
        if (needed == 0) {
            block.setCount(index);
        } else if (columns == 0 || columns % needed != 0) {
            throw source.reader.damaged("no segment holds the other columns of its row " + row);
        }
    }
}
