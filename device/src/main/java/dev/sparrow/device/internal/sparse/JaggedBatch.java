package dev.sparrow.device.internal.sparse;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import java.util.List;
import java.util.function.LongFunction;

/**
 * The bags of all features, feature-major: bag {@code feature * examples + example} holds the ids from
 * {@code offsets[bag]} up to {@code offsets[bag + 1]}.
 *
 * @param ids longs
 * @param offsets ints, one more than there are bags
 * @param weights a float for each id, valid only when the int in {@code weighted} is not 0
 */
public record JaggedBatch(Buffer ids, Buffer offsets, Buffer weights, Buffer weighted) {

    public static JaggedBatch allocate(LongFunction<Buffer> allocator, long maxBags, long maxIds) {
        return new JaggedBatch(
                allocator.apply(maxIds * Long.BYTES),
                allocator.apply((maxBags + 1) * Integer.BYTES),
                allocator.apply(maxIds * Float.BYTES),
                allocator.apply(Integer.BYTES));
    }

    public int offset(int bag) {
        return Memory.intAt(offsets.address(), bag);
    }

    /** How many ids some features have. */
    public int idsOf(List<Integer> features, int examples) {
        int count = 0;
        for (int feature : features) {
            count += offset((feature + 1) * examples) - offset(feature * examples);
        }
        return count;
    }

    public boolean hasWeights() {
        return Memory.intAt(weighted.address(), 0) != 0;
    }

    public static BadInputException tooManyIds(String batch, long ids, long room) {
        return new BadInputException(batch + " holds " + Wording.count(ids) + " ids or more, but there is room for "
                + Wording.count(room) + ". Raise train.max-ids-per-batch.");
    }
}
