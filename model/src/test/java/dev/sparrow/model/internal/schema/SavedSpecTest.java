package dev.sparrow.model.internal.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.LossKind;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.model.internal.encoding.DateSpelling;
import dev.sparrow.model.internal.encoding.NumberSpelling;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SavedSpecTest {
    private static final ModelSpec MODEL = new ModelSpec(
            new Schema(
                    new Targets(
                            List.of(
                                    new Label.Binary("y", "1", "0"),
                                    new Label.Numeric("paid", LossKind.POISSON, 7, 3, Optional.of("y"), 0.5f, -1)),
                            "w"),
                    List.of(
                            new Column.Category(
                                    "country",
                                    "country",
                                    "",
                                    Pooling.SUM,
                                    1,
                                    List.of("NA"),
                                    Optional.empty(),
                                    Optional.empty(),
                                    Optional.empty()),
                            new Column.Missing("country"),
                            new Column.Numeric(
                                    "x",
                                    Transform.AUTO,
                                    false,
                                    new Column.Range(-1e300, 1.7e18),
                                    2,
                                    3,
                                    new Column.Embedding.ByValue(true)),
                            new Column.Numeric("raw", Transform.LOG1P, 0, 1, new Column.Embedding.None())
                                    .with(new LeadClock("x", 1000, 1)),
                            new Column.Numeric(
                                    "price", Transform.NONE, 0, 1, new Column.Embedding.Buckets(List.of(0.5, 7.0))),
                            new Column.Time("day", Column.Time.Part.WEEKDAY),
                            new Column.Ignored("note", "it is constant")),
                    Map.of("country", new IdCount(7, false), "x", new IdCount(300, true)),
                    Map.of("x", NumberSpelling.DECIMAL_COMMA, "day", DateSpelling.DAY_FIRST),
                    Map.of("x", "R$")),
            Stream.of("country", "x", "price", "day:weekday")
                    .map(name -> new TableSpec(name, 7, 4, IdMapping.HASH, Optimizer.ROWWISE_ADAGRAD, 0.05f, 0.01f))
                    .toList(),
            4,
            new ModelSettings(
                    ModelSettings.Kind.DCN, List.of(8), 2, 3, List.of(16), 2, 0.5f, Optimizer.ADAM, 0.003f, 0, 2),
            -1);

    @Test
    void aModelIsReadAsItWasWritten() {
        assertThat(read(Json.write(MODEL)))
                .isEqualTo(new ModelSpec(
                        MODEL.schema(),
                        MODEL.tables(),
                        4,
                        MODEL.dense(),
                        -1,
                        Optional.of(MODEL.network()),
                        Optional.empty(),
                        Optional.empty()));
    }

    @Test
    void aNumberWithNoRangeTakesTheLogarithmOfAnyValue() {
        Schema schema = read("""
                {"label": {"column": "y", "positive": "1", "negative": "0"},
                 "columns": [{"kind": "number", "name": "x", "transform": "auto", "mean": 2, "deviation": 3,
                              "embedding": {"kind": "none"}}],
                 "tables": [], "dim": 4, "seed": 1,
                 "dense": {"kind": "dlrm", "bottom": [], "top": [], "optimizer": "sgd", "learning-rate": 1, "weight-decay": 0}}""").schema();
        assertThat(schema.columns())
                .containsExactly(new Column.Numeric(
                        "x", Transform.AUTO, true, Column.Range.ANY, 2, 3, new Column.Embedding.None()));
        assertThat(schema.idCounts()).isEmpty();
        assertThat(schema.spellings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "seed":-1,         | ''                  | seed is missing, but must be a whole number.
            "seed":-1          | "seed":null         | seed is null, but must be a whole number.
            "rows":7           | "rows":"7"          | tables[0].rows is "7", but must be a whole number.
            "rows":7           | "rows":7.5          | tables[0].rows is 7.5, but must be a whole number.
            "rows":7           | "rows":0            | tables[0].rows is 0, but must be from 1 to
            "dim":4            | "dim":4000000000    | dim is 4000000000, but must be a smaller number.
            "buckets":0        | "buckets":2         | which do not divide by its 2 buckets
            "mean":2.0         | "mean":NaN          | columns[2].mean is NaN, but must be finite.
            "mean":2.0         | "mean":1e999        | columns[2].mean is Infinity, but must be finite.
            "max":1.7E18       | "max":-2e300        | columns[2].range.max is -2.0E300, but must be no less than min.
            [0.5,7.0]          | [0.5,null]          | columns[4].embedding.bounds[1] is null, but must be a number.
            [0.5,7.0]          | 3                   | columns[4].embedding.bounds is 3, but must be a list in [ ].
            "positive":"1"     | "positive":1        | labels[0].positive is 1, but must be text.
            "positive":"1"     | "positive":null     | labels[0].positive is null, but must be text.
            "pooling":"sum"    | "pooling":0         | columns[0].pooling is 0, but must be one of sum, mean
            "kind":"time"      | "kind":"date"       | columns[5].kind is "date", but must be one of
            "kind":"time",     | ''                  | columns[5].kind is missing, but must be one of
            "kind":"ignore"    | "kind":"missing"    | each flag follows its column
            "table":"country"  | "table":"other"     | a table that fits the column "country"
            "seed":-1          | "seed":1,"seed":2   | is not JSON
            "given":"y"        | "given":"paid"      | not in a circle
            "given":null       | "given":"nothing"   | not in a circle
            "loss":"poisson"   | "loss":"logistic"   | labels[1].loss is "logistic"
            "inputs":[0]       | "inputs":[999]      | nodes that each lead on to the last
            "out":16           | "out":-1            | nodes that fit together
            "kind":"softmax"   | "kind":"sum"        | nodes that fit together
            "biases":["tops    | "biases":["other    | the name of one weight for each output
            "numbers","width":4 | "numbers","width":5 | takes the model's columns
            "seed":-1          | "seed"              | is not JSON
            """)
    void damageIsNamedByFileAndField(String sound, String damaged, String message) {
        String json = Json.write(MODEL).replace(sound, damaged);
        assertThatThrownBy(() -> read(json))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("clicks.sparrow is damaged")
                .hasMessageContaining(message);
    }

    private static ModelSpec read(String json) {
        return Json.read(json, ModelSpec.class, Path.of("clicks.sparrow"));
    }
}
