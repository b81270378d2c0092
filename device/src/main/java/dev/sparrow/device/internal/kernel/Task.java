package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.sparse.Ascending;
import dev.sparrow.device.internal.sparse.RowList;
import java.util.List;
import java.util.function.IntConsumer;

/** Work in parts that may run on any threads in any order, and give the same bits however they do. */
public record Task(int parts, Body body) {
    private static final int ROWS_PER_PART = 64;

    @FunctionalInterface
    public interface Body {
        void run(int part, Scratch scratch);
    }

    @FunctionalInterface
    interface RangeBody {
        void run(int from, int to, Scratch scratch);
    }

    @FunctionalInterface
    interface TableBody {
        void run(int table, int from, int to, Scratch scratch);
    }

    /** It does any other range of the items just as well, if that starts at a multiple of 16. */
    record Ranges(int count, int grain, RangeBody range) implements Body {
        @Override
        public void run(int part, Scratch scratch) {
            range.run(part * grain, (int) Math.min(count, (part + 1L) * grain), scratch);
        }
    }

    /** Does all parts on the caller's thread. */
    public void run(Scratch scratch) {
        for (int part = 0; part < parts; part++) {
            body.run(part, scratch);
        }
    }

    /** Cuts {@code count} items into parts of {@code grain}. */
    static Task ranges(int count, int grain, RangeBody body) {
        return new Task(Math.ceilDiv(count, grain), new Ranges(count, grain, body));
    }

    /** The parts of tasks that do not depend on each other. */
    static Task together(List<Task> tasks) {
        int[] firstPart = new int[tasks.size() + 1];
        for (int task = 0; task < tasks.size(); task++) {
            firstPart[task + 1] = firstPart[task] + tasks.get(task).parts();
        }
        return new Task(firstPart[tasks.size()], (part, scratch) -> {
            int task = Ascending.lastNotAbove(firstPart, tasks.size(), (firsts, i) -> firsts[i], part);
            tasks.get(task).body().run(part - firstPart[task], scratch);
        });
    }

    /** For work that each row of a matrix has to itself. */
    static Task eachRow(Matrix matrix, IntConsumer body) {
        return ranges(matrix.rows(), ROWS_PER_PART, (from, to, _) -> {
            for (int row = from; row < to; row++) {
                body.accept(row);
            }
        });
    }

    /** Cuts the entries of a row list into parts of {@code grain} at most, each within one table. */
    static Task rows(RowList rows, int tables, int grain, TableBody body) {
        int[] firstPart = new int[tables + 1];
        for (int table = 0; table < tables; table++) {
            firstPart[table + 1] = firstPart[table] + Math.ceilDiv(rows.count(table), grain);
        }
        return new Task(firstPart[tables], (part, scratch) -> {
            int table = Ascending.lastNotAbove(firstPart, tables, (firsts, i) -> firsts[i], part);
            int from = rows.start(table) + (part - firstPart[table]) * grain;
            body.run(table, from, Math.min(from + grain, rows.end(table)), scratch);
        });
    }
}
