package dev.sparrow.model.internal.schema;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.PropertyNamingStrategies.KebabCaseStrategy;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import dev.sparrow.config.internal.FeatureSettings;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.IfAbsent;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.config.internal.json.Within;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;

/** How one column becomes features. These records are saved as they are, so their components are part of the format. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonNaming(KebabCaseStrategy.class)
public sealed interface Column {
    String name();

    /** The bag of ids that the column gives, if it gives one. */
    Optional<Bag> bag();

    /** How many bags it gives. A history has one for each position, of one id or none. */
    default int bags() {
        return this instanceof Category list && list.history().isPresent()
                ? list.history().get().maxLength()
                : bag().isPresent() ? 1 : 0;
    }

    /** How many dense inputs the column gives. */
    default int numbers() {
        return switch (this) {
            case Numeric _, Missing _, Item _ -> 1;
            case Vector vector -> vector.means().size();
            case Category list -> list.history().isPresent() ? 1 : 0;
            case Time _, Ignored _ -> 0;
        };
    }

    /** What the model sees. That is the column itself, unless it is a number within a list. */
    default Column feature() {
        return this instanceof Item item ? item.number() : this;
    }

    /** The same with its number changed, if it has one that is a {@link Numeric}. */
    default Column withNumber(UnaryOperator<Numeric> change) {
        return switch (this) {
            case Numeric number -> change.apply(number);
            case Item item -> new Item(item.name(), item.id(), change.apply(item.number()));
            default -> this;
        };
    }

    /** A feature that is looked up in a table. */
    record Bag(String table, Pooling pooling, int longest) {}

    /** The last ids of a list, the very last first. Their count over {@code maxLength} is the column's dense input. */
    record History(
            String query,

            @JsonProperty("max-length") @Within(min = 1, max = FeatureSettings.LONGEST_HISTORY)
            int maxLength) {}

    /**
     * An id, or a list of them.
     *
     * @param separator empty unless the column holds lists
     * @param longest the longest list that inference saw
     * @param literals words such as {@code NA} that are ids here, although they mean a null elsewhere
     * @param idSigns the signs of lists that the trained ids hold, and which so split nothing. If absent, only the separator does
     * @param weights present if the ids have weights
     * @param history present if the ids are not pooled, but go to the network one by one
     */
    @JsonTypeName("category")
    record Category(
            String name,
            String table,
            String separator,
            Pooling pooling,
            @Within int longest,

            @IfAbsent("[]")
            @JsonSerialize(contentConverter = Literal.Wrap.class)
            @JsonDeserialize(contentConverter = Literal.Unwrap.class)
            List<String> literals,

            Optional<String> idSigns,
            Optional<WeightScales> weights,
            Optional<History> history)
            implements Column {
        public Category(String name, String table, String separator, Pooling pooling, int longest) {
            this(
                    name,
                    table,
                    separator,
                    pooling,
                    longest,
                    List.of(),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty());
        }

        @Override
        public Optional<Bag> bag() {
            return Optional.of(new Bag(table, pooling, longest));
        }

        Category with(Pooling other) {
            return new Category(name, table, separator, other, longest, literals, idSigns, weights, history);
        }

        /** It takes the query's table, so that an id has one vector in both. */
        public Category attending(Category query, int maxLength) {
            return new Category(
                    name,
                    query.table(),
                    separator,
                    Pooling.SUM,
                    longest,
                    literals,
                    idSigns,
                    weights,
                    Optional.of(new History(query.name(), maxLength)));
        }

        public boolean isList() {
            return !separator.isEmpty();
        }
    }

    /**
     * A magnitude: {@code (f(x) - mean) / deviation}, with x held within the range. Its table is named after it.
     *
     * @param log1p whether f is the signed log1p, or leaves x as it is
     * @param lead if present, x is not the cell but its distance from that clock
     */
    @JsonTypeName("number")
    record Numeric(
            String name,
            Transform transform,
            boolean log1p,
            Range range,
            double mean,
            double deviation,
            Embedding embedding,
            Optional<LeadClock> lead)
            implements Column {
        public Numeric(
                String name,
                Transform transform,
                boolean log1p,
                Range range,
                double mean,
                double deviation,
                Embedding embedding) {
            this(name, transform, log1p, range, mean, deviation, embedding, Optional.empty());
        }

        /** A number of any size, of which {@code auto} takes the logarithm. */
        public Numeric(String name, Transform transform, double mean, double deviation, Embedding embedding) {
            this(
                    name,
                    transform,
                    transform == Transform.LOG1P || transform == Transform.AUTO,
                    Range.ANY,
                    mean,
                    deviation,
                    embedding);
        }

        /** Format 1 has neither {@code log1p} nor a range. */
        @JsonCreator
        static Numeric read(
                @JsonProperty("name") String name,
                @JsonProperty("transform") Transform transform,
                @JsonProperty("log1p") Optional<Boolean> log1p,
                @JsonProperty("range") Optional<Range> range,
                @JsonProperty("mean") double mean,
                @JsonProperty("deviation") double deviation,
                @JsonProperty("embedding") Embedding embedding,
                @JsonProperty("lead") Optional<LeadClock> lead) {
            return new Numeric(
                    name,
                    transform,
                    log1p.orElse(transform == Transform.LOG1P || transform == Transform.AUTO),
                    // Adding zero turns -0.0 into 0.0.
                    range.map(ends -> new Range(ends.min() + 0.0, ends.max() + 0.0))
                            .orElse(Range.ANY),
                    mean,
                    deviation,
                    embedding,
                    lead);
        }

        /** JSON has no infinity. */
        @JsonProperty("range")
        Optional<Range> finiteRange() {
            return range.equals(Range.ANY) ? Optional.empty() : Optional.of(range);
        }

        public Numeric with(Embedding other) {
            return new Numeric(name, transform, log1p, range, mean, deviation, other, lead);
        }

        public Numeric with(Range other) {
            return new Numeric(name, transform, log1p, other, mean, deviation, embedding, lead);
        }

        public Numeric with(LeadClock other) {
            return new Numeric(name, transform, log1p, range, mean, deviation, embedding, Optional.of(other));
        }

        @Override
        public Optional<Bag> bag() {
            return embedding instanceof Embedding.None ? Optional.empty() : Optional.of(new Bag(name, Pooling.SUM, 1));
        }
    }

    /** A fixed count of floats. Each is {@code (x - mean) / deviation}, cut off as an automatic number is. */
    @JsonTypeName("vector")
    record Vector(String name, List<Double> means, List<Double> deviations) implements Column, Checked {
        @Override
        public Optional<Bag> bag() {
            return Optional.empty();
        }

        @Override
        public void check() {
            if (means.isEmpty()
                    || deviations.size() != means.size()
                    || deviations.stream().anyMatch(deviation -> deviation <= 0)) {
                throw new InvalidFieldException("deviations", "a number above 0 for each of one or more means");
            }
        }
    }

    /**
     * The weight of one id of a list, as a number of its own, which is 0 where the list lacks the id. The id is left out of the
     * list's bag. Items follow their list and its flag.
     */
    @JsonTypeName("item")
    record Item(String name, String id, Numeric number) implements Column {
        public static String numberName(String list, String id) {
            return list + ":" + id;
        }

        @Override
        public Optional<Bag> bag() {
            return number.bag();
        }
    }

    /** One part of a date or date-time. A column that gives both parts stands in the schema twice. */
    @JsonTypeName("time")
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

    /**
     * A dense input that is 1 if the cell is missing or its list is empty, and else 0. It follows the other parts of its column.
     *
     * @param filler whether it is there only because the network needs a dense input
     */
    @JsonTypeName("missing")
    record Missing(
            String name,

            @IfAbsent("false") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
            boolean filler) implements Column {
        public Missing(String name) {
            this(name, false);
        }

        @Override
        public Optional<Bag> bag() {
            return Optional.empty();
        }
    }

    @JsonTypeName("ignore")
    record Ignored(String name, String reason) implements Column {
        @Override
        public Optional<Bag> bag() {
            return Optional.empty();
        }
    }

    /** The values that a model was trained on. */
    record Range(double min, double max) implements Checked {
        public static final Range ANY = new Range(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

        /** The Unix times of 1990 and of 2050. */
        public static final double EARLIEST = 6.3e8;

        private static final double LATEST = 2.53e9;

        @Override
        public void check() {
            if (max < min) {
                throw new InvalidFieldException("max", "no less than min");
            }
        }

        /** In seconds, or in thousandths of them or less. No such value comes again after training. */
        public boolean isUnixTime() {
            return ticksPerSecond().isPresent();
        }

        /** Empty unless these are Unix times. */
        public OptionalDouble ticksPerSecond() {
            return DoubleStream.of(1, 1e3, 1e6, 1e9)
                    .filter(unit -> min >= EARLIEST * unit && max <= LATEST * unit)
                    .findFirst();
        }
    }

    /** The id that a number gives beside its magnitude. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    sealed interface Embedding {
        @JsonTypeName("none")
        record None() implements Embedding {}

        /** The count of these ascending bounds that are at or below the value. */
        @JsonTypeName("buckets")
        record Buckets(List<Double> bounds) implements Embedding {}

        /** The value's text, as for a category. If {@code clamped}, a value outside the range has the id of its nearer end. */
        @JsonTypeName("value")
        record ByValue(@IfAbsent("false") boolean clamped) implements Embedding {}
    }
}
