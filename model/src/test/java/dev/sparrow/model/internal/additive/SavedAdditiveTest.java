package dev.sparrow.model.internal.additive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.json.Json;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SavedAdditiveTest {
    private static final Term BINS = new Term.Bins(0, -1, List.of(1f, 2f));
    private static final AdditiveModel MODEL = AdditiveModel.of(
            0.5f,
            List.of(2f),
            List.of(Cross.of(BINS).with(new Term.Whole(0))),
            cells(),
            List.of(new Tree(List.of(new Tree.Split(BINS, 2, 3)), new float[] {-1, 1})));

    @Test
    void itIsReadAsItWasWrittenWithEachTermOnce() {
        AdditiveModel read = read(Json.write(MODEL));
        assertThat(read).isEqualTo(MODEL);
        assertThat(read.termCount()).isEqualTo(2);
        assertThat(read.cells().weight(0, 7)).isEqualTo(0.25f);
        assertThat(read.cells().weight(1, 7)).isZero();
    }

    @Test
    void weightsAddToThoseOfAParent() {
        var child = new CellWeights.Builder(cells());
        child.add(0, 7, 0.5f);
        child.add(0, 8, -1);
        CellWeights sum = child.build();
        assertThat(List.of(sum.weight(0, 7), sum.weight(0, 8))).containsExactly(0.75f, -1f);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        "splits":[0,2,3] | "splits":[9,2,3]       | terms
        "splits":[0,2,3] | "splits":[0,2,3,0,1,1] | leaves
        "terms":[0,1]    | "terms":[0,2]          | terms
        "leaves":"       | "leaves":"!            | trees
        "cells":"        | "cells":"AAAA          | cells
        "bias":0.5       | "bias":NaN             | bias
        "kind":"whole"   | "kind":"half"          | kind
        """)
    void damageIsNamed(String sound, String damaged, String field) {
        String json = Json.write(MODEL).replace(sound, damaged);
        assertThatThrownBy(() -> read(json))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("clicks.sparrow is damaged")
                .hasMessageContaining(field);
    }

    private static CellWeights cells() {
        var cells = new CellWeights.Builder(CellWeights.NONE);
        cells.add(0, 7, 0.25f);
        return cells.build();
    }

    private static AdditiveModel read(String json) {
        return Json.read(json, AdditiveModel.class, Path.of("clicks.sparrow"));
    }
}
