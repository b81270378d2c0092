package dev.sparrow.config.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecipeTest {
    private static final Overrides BEFORE = Overrides.NONE
            .with("tables.user.rows", "1000")
            .with("model.top", "[8]")
            .with("devices", "4");

    @Test
    void placementSpellingAndRepeatedDefaultsAreNoDifference() {
        assertThat(differences(Overrides.NONE
                        .with("tables.user", "{rows = 1e3, dim = auto, storage = ssd, sharding = row-wise}")
                        .with("tables.default.init-range", "0.010")
                        .with("train.threads", "1")
                        .with("train.checkpoint-every", "7")))
                .isEmpty();
    }

    @Test
    void eachChangeToTheModelIsNamed() {
        assertThat(differences(BEFORE.with("model.top", "[9]")
                        .with("tables.user.dim", "8")
                        .with("train.seed", "2")
                        .with("data.features.x.kind", "ignore")))
                .containsExactly(
                        "data.features.x.kind is ignore, but was not set",
                        "model.top is [9], but was [8]",
                        "tables.user.dim is 8, but was auto",
                        "train.seed is 2, but was 1");
    }

    @Test
    void scoringGetsTheTiersAndTheMemoryOfAllDevices() {
        Config trained = BEFORE.with("device.memory", "10M")
                .with("tables.user.storage", "ssd")
                .with("tables.user.devices", "[3]")
                .settings()
                .tree()
                .toConfig();
        Settings scoring = Overrides.NONE.over(Recipe.budgetsOf(trained)).settings();
        assertThat(scoring.devices()).containsExactly(new DeviceSettings(40 << 20));
        assertThat(scoring.table("user").constraints().storage()).hasValue(Storage.SSD);
        assertThat(scoring.table("user").constraints().devices()).isEmpty();
    }

    private static List<String> differences(Overrides now) {
        Config before = BEFORE.settings().tree().toConfig();
        return Recipe.differences(
                before, now.over(Recipe.of(before)).settings().tree().toConfig());
    }
}
