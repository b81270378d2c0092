package dev.sparrow.data.internal.input;

import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** The blocks that a reader will want next. Columnar files decode them together, since a page holds many. */
@FunctionalInterface
public interface ReadAhead {
    /** Up to so many, the soonest first. */
    LongStream next(int blocks);

    /** For a reader that is at this place of a list of blocks. */
    static ReadAhead along(LongUnaryOperator list, long place, long size) {
        return blocks -> LongStream.range(place, size).limit(blocks).map(list);
    }

    /** For a pass in file order. Its threads may miss in any order, so each names the same run of blocks. */
    static ReadAhead around(long block, Dataset dataset) {
        return around(block, dataset.blocks());
    }

    static ReadAhead around(long block, long blocksInAll) {
        return blocks -> {
            int run = Math.min(64, Integer.highestOneBit(blocks));
            long first = block / run * run;
            return LongStream.range(first, Math.min(first + run, blocksInAll));
        };
    }
}
