package dev.sparrow.model.internal.schema;

import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.config.internal.Wording;
import java.util.List;
import java.util.Optional;

/** How one column becomes features. */
public sealed interface Column {
    String name();

    /** The bag of ids that the column gives, if it gives one. */
    Optional<Bag> bag();

    /** A feature that is looked up in a table. */
    record Bag(String table, Pooling pooling, int longest) {}

    /**
     * An id, or a list of them.
     *
     * @param separator empty unless the column holds lists
     * @param longest the longest list that inference saw
     */
    record Category(String name, String table, String separator, Pooling pooling, int longest) implements Column {
        @Override
        public Optional<Bag> bag() {
            return Optional.of(new Bag(table, pooling, longest));
        }

        public boolean isList() {
            return !separator.isEmpty();
        }
    }

    /** A magnitude: {@code (f(x) - mean) / deviation}, where the transform gives f. Its table is named after it. */
    record Numeric(String name, Transform transform, double mean, double deviation, Embedding embedding)
            implements Column {
        @Override
        public Optional<Bag> bag() {
            return embedding instanceof Embedding.None ? Optional.empty() : Optional.of(new Bag(name, Pooling.SUM, 1));
        }
    }

    /** One part of a date or date-time. A column that gives both parts stands in the schema twice. */
    record Time(String name, Part part) implements Column {
        public enum Part {
            HOUR,
            WEEKDAY;

            public int rows() {
                return this == HOUR ? 24 : 7;
            }
        }

        @Override
        public Optional<Bag> bag() {
            return Optional.of(new Bag(name + ":" + Wording.spelling(part), Pooling.SUM, 1));
        }
    }

    record Ignored(String name, String reason) implements Column {
        @Override
        public Optional<Bag> bag() {
            return Optional.empty();
        }
    }

    /** The id that a number gives beside its magnitude. */
    sealed interface Embedding {
        record None() implements Embedding {}

        /** The count of these ascending bounds that are at or below the value. */
        record Buckets(List<Double> bounds) implements Embedding {}

        /** The value's text, as for a category. */
        record ByValue() implements Embedding {}
    }
}
