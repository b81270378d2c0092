package dev.sparrow.model.internal.saved;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.model.internal.encoding.DateSpelling;
import dev.sparrow.model.internal.encoding.NumberSpelling;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.IdCount;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SchemaJsonTest {
    private static final Label LABEL = new Label("y", "1", "0");

    @Test
    void aSchemaIsReadAsItWasWritten() {
        var schema = new Schema(
                LABEL,
                List.of(
                        new Column.Category("country", "country", "", Pooling.SUM, 1, List.of("NA")),
                        new Column.Missing("country"),
                        new Column.Numeric(
                                "x",
                                Transform.AUTO,
                                false,
                                new Column.Range(-1e300, 1.7e18),
                                2,
                                3,
                                new Column.Embedding.ByValue(true)),
                        new Column.Numeric("raw", Transform.LOG1P, 0, 1, new Column.Embedding.None())),
                Map.of("country", new IdCount(7, false), "x", new IdCount(300, true)),
                Map.of("x", NumberSpelling.DECIMAL_COMMA, "day", DateSpelling.DAY_FIRST));
        assertThat(read(Json.render(SchemaJson.write(schema)))).isEqualTo(schema);
    }

    @Test
    void aNumberWithNoRangeTakesTheLogarithmOfAnyValue() {
        Schema schema = read("""
                {"label": {"column": "y", "positive": "1", "negative": "0"},
                 "columns": [{"kind": "number", "name": "x", "transform": "auto", "mean": 2, "deviation": 3,
                              "embedding": {"kind": "value"}}]}""");
        assertThat(schema.columns())
                .containsExactly(new Column.Numeric(
                        "x", Transform.AUTO, true, Column.Range.ANY, 2, 3, new Column.Embedding.ByValue(false)));
        assertThat(schema.idCounts()).isEmpty();
        assertThat(schema.spellings()).isEmpty();
    }

    @Test
    void aFlagWithoutItsColumnIsRefused() {
        String json = Json.render(SchemaJson.write(new Schema(LABEL, List.of(new Column.Missing("x")))));
        assertThatThrownBy(() -> read(json))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("follows its column");
    }

    private static Schema read(String json) {
        return SchemaJson.read(Json.parse(json, Path.of("model")));
    }
}
