package dev.sparrow.model.internal.additive;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.sparrow.config.internal.json.Within;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.encoding.EncodedRows;
import java.util.Arrays;
import java.util.List;

/** One fact about an encoded row, by which a cross or a tree tells rows apart. Numbers and bags are known by their place in the row. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
public sealed interface Term {
    /** Thread-safe. */
    @FunctionalInterface
    interface Reader {
        long valueIn(EncodedRows rows, int row);
    }

    Reader reader();

    /** Whether rows with so many numbers and bags have what it reads. */
    boolean fits(int numbers, int bags);

    /**
     * One more than the count of the ascending bounds that are below the number, or 0 if that is missing.
     *
     * @param flag the number that is 1 where this one is missing, or -1
     */
    @JsonTypeName("bins")
    record Bins(@Within int number, @Within(min = -1) int flag, List<Float> bounds) implements Term {
        @Override
        public Reader reader() {
            float[] sorted = new float[bounds.size()];
            for (int at = 0; at < sorted.length; at++) {
                sorted[at] = bounds.get(at);
            }
            return (rows, row) ->
                    flag >= 0 && rows.number(row, flag) != 0 ? 0 : 1 + countBelow(sorted, rows.number(row, number));
        }

        @Override
        public boolean fits(int numbers, int bags) {
            return number < numbers && flag < numbers;
        }

        private static int countBelow(float[] sorted, float value) {
            int low = 0;
            for (int left = sorted.length; left > 0; left >>>= 1) {
                low += sorted[low + (left >>> 1)] < value ? (left + 1) >>> 1 : 0;
            }
            return low;
        }
    }

    /** A hash of all ids of the bag, in any order. It is 0 for an empty one. */
    @JsonTypeName("whole")
    record Whole(@Within int bag) implements Term {
        @Override
        public Reader reader() {
            return this::valueIn;
        }

        @Override
        public boolean fits(int numbers, int bags) {
            return bag < bags;
        }

        long valueIn(EncodedRows rows, int row) {
            long sum = 0;
            for (int id = rows.bagStart(row, bag), end = rows.bagStart(row, bag + 1); id < end; id++) {
                sum += Hashes.at(rows.id(id), 0);
            }
            return sum;
        }
    }

    /** The place of the bag's {@link Whole} value in a list. All values that are not listed have the place {@code other}, which the list skips. */
    @JsonTypeName("rank")
    record Rank(@Within int bag, List<Long> values, @Within int other) implements Term {
        @Override
        public Reader reader() {
            var whole = new Whole(bag);
            long[] sorted = values.stream().mapToLong(Long::longValue).sorted().toArray();
            int[] places = new int[sorted.length];
            for (int at = 0; at < places.length; at++) {
                places[Arrays.binarySearch(sorted, values.get(at))] = at < other ? at : at + 1;
            }
            return (rows, row) -> {
                int found = Arrays.binarySearch(sorted, whole.valueIn(rows, row));
                return found < 0 ? other : places[found];
            };
        }

        @Override
        public boolean fits(int numbers, int bags) {
            return bag < bags;
        }
    }

    /** 1 if the bag holds the id, and else 0. */
    @JsonTypeName("has")
    record Has(@Within int bag, long id) implements Term {
        @Override
        public Reader reader() {
            return (rows, row) -> {
                for (int at = rows.bagStart(row, bag), end = rows.bagStart(row, bag + 1); at < end; at++) {
                    if (rows.id(at) == id) {
                        return 1;
                    }
                }
                return 0;
            };
        }

        @Override
        public boolean fits(int numbers, int bags) {
            return bag < bags;
        }
    }

    /** What a table has for the row's cell in a cross of these bags' {@link Whole} values, plus {@code usual}. It has nothing for a new cell. */
    @JsonTypeName("statistic")
    record Statistic(
            @Within List<Integer> bags,
            CellWeights table,
            @Within int usual) implements Term {
        @Override
        public Reader reader() {
            Whole[] wholes = bags.stream().map(Whole::new).toArray(Whole[]::new);
            return (rows, row) -> {
                long key = 0;
                for (Whole whole : wholes) {
                    key = Cross.keyWith(key, whole.valueIn(rows, row));
                }
                return usual + (long) table.weight(0, key);
            };
        }

        @Override
        public boolean fits(int numbers, int bagCount) {
            return bags.stream().allMatch(bag -> bag < bagCount);
        }
    }
}
