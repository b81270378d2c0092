package dev.sparrow.runtime.internal.embedded;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** Finds in a caller's batch all that a stream would fail at, while refusing it still costs nothing. */
record BatchCheck(Features features, int mostExamples) {
    void check(CallerBatch batch) {
        if (batch.examples() > mostExamples) {
            throw new BadInputException(
                    "A batch has " + Wording.count(batch.examples()) + " examples, but the runtime has room for "
                            + Wording.count(mostExamples) + ". Raise its batchSize.");
        }
        batch.ids().keySet().forEach(features::named);
        batch.weights().keySet().forEach(features::named);
        long ids = 0;
        for (Features.Placed feature : features.all()) {
            CallerBatch.Ids list = batch.idsOf(feature.declared().name())
                    .orElseThrow(() -> bad(feature, "is missing from a batch. For no ids, give lengths of 0"));
            checkLengths(feature, list, batch.examples());
            checkWeights(feature, list, batch.weights().get(feature.declared().name()));
            for (long i = 0; i < list.count() && feature.table().ids() == IdMapping.IDENTITY; i++) {
                Rows.home(feature.table(), list.at(i));
            }
            ids += list.count();
        }
        if (ids > features.maxIds()) {
            throw JaggedBatch.tooManyIds("A batch", ids, features.maxIds());
        }
    }

    /** The index of the first of so many floats that is not finite, or -1. */
    static long firstNotFinite(MemorySegment floats, long count) {
        for (long i = 0; i < count; i++) {
            if (!Float.isFinite(floats.getAtIndex(ValueLayout.JAVA_FLOAT_UNALIGNED, i))) {
                return i;
            }
        }
        return -1;
    }

    private static void checkLengths(Features.Placed feature, CallerBatch.Ids list, int examples) {
        if (list.lengths()
                .filter(lengths -> lengths.byteSize() != (long) examples * Integer.BYTES)
                .isPresent()) {
            throw bad(
                    feature,
                    "has " + list.lengths().get().byteSize() / Integer.BYTES + " lengths for "
                            + Wording.count(examples, "example"));
        }
        int longest = feature.declared().length().orElse(Integer.MAX_VALUE);
        long total = 0;
        for (int example = 0; example < examples; example++) {
            int length = list.length(example);
            if (length < 0 || length > longest) {
                throw bad(
                        feature,
                        "has a length of " + length + " in example " + example
                                + (length < 0 ? "" : ", but was declared with at most " + longest));
            }
            total += length;
        }
        if (total * Long.BYTES != list.values().byteSize()) {
            throw bad(
                    feature,
                    "has " + list.count() + " ids, but its "
                            + (list.lengths().isPresent() ? "lengths add up to " : "examples are ") + total);
        }
    }

    private static void checkWeights(Features.Placed feature, CallerBatch.Ids list, @Nullable MemorySegment weights) {
        if (weights != null && weights.byteSize() != list.count() * Float.BYTES) {
            throw bad(feature, "has " + weights.byteSize() / Float.BYTES + " weights for " + list.count() + " ids");
        }
        if (weights != null && firstNotFinite(weights, list.count()) >= 0) {
            throw bad(feature, "has a weight that is not finite");
        }
    }

    private static BadInputException bad(Features.Placed feature, String fault) {
        return new BadInputException(
                "The feature " + Wording.quote(feature.declared().name()) + " " + fault + ".");
    }
}
