package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.actors.testing.Leftovers;
import dev.sparrow.cli.testing.Parity;
import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.cli.testing.Tensors;
import dev.sparrow.config.internal.Sharding;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.runtime.testing.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ShardingTest {
    private static final Path FIRST = Parity.FIXTURES.resolve("first.safetensors");
    private static final String[] ON_SSD = {
        "tables.default.storage=ssd", "tables.default.cache-rows=8", "store.l2-size=4k", "store.threads=4"
    };

    @TempDir
    static Path shared;

    private static Map<String, float[]> onOneDevice;

    @TempDir
    Path folder;

    @BeforeAll
    static void trainOnOneDevice() {
        Parity.train("adam", FIRST, shared.resolve("one")).succeeded();
        onOneDevice = Tensors.of(shared.resolve("one"), "--optimizer-state");
    }

    static List<Arguments> plans() {
        return java.util.stream.Stream.of(Sharding.values())
                .flatMap(sharding -> (sharding.splitsWithinHost() ? IntStream.of(3) : IntStream.of(2, 3, 4))
                        .mapToObj(devices -> Arguments.of(Wording.spelling(sharding), devices)))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("plans")
    void aShardingMatchesOneDeviceAndRepeatsBitForBitOnEitherTier(String sharding, int devices) {
        String plan = "tables.default.sharding=" + sharding;
        Sparrow.Outcome inMemory = train("devices=" + devices, plan);
        assertMatchesOneDevice();
        assertThat(inMemory.json().getObjects("plan.tables"))
                .allMatch(table -> table.getString("sharding").equals(sharding));
        assertThat(train(with(ON_SSD, "devices=" + devices, plan, "prefetch.depth=3"))
                        .digest())
                .isEqualTo(inMemory.digest());
    }

    /** Seven rows on eight devices, and a last batch that leaves the last three with no example. */
    @Test
    void emptyShardsAndEmptySharesWorkInAMixOfAllShardings() throws IOException {
        JsonObject result = train(
                        "devices=8",
                        "tables.tags.sharding=row-wise",
                        "tables.item.sharding=replicated",
                        "tables.user.sharding=column-wise",
                        "tables.user.devices=[1, 6]")
                .json();
        assertThat(result.getObjects("plan.tables")
                        .getLast()
                        .getObjects("shards")
                        .getLast()
                        .getLong("rows"))
                .isZero();
        assertMatchesOneDevice();
        Leftovers.assertNothingLeftBehind();
    }

    @Test
    void aReplicaThatOnlyTheFirstDeviceSavesHidesNoLaterTableOnSsd() {
        String[] plan = {
            "devices=2", "tables.user.sharding=replicated", "tables.item.sharding=row-wise", "tables.tags.devices=[1]"
        };
        assertThat(train(with(ON_SSD, plan)).digest()).isEqualTo(train(plan).digest());
    }

    @Test
    void optimizerStateIsSavedAndLoadedByName() {
        Path withState = Tensors.export(shared.resolve("one"), "--optimizer-state");
        Parity.train(
                        "adam",
                        withState,
                        folder.resolve("model"),
                        "train.epochs=0",
                        "devices=3",
                        "tables.default.sharding=column-wise")
                .succeeded();
        assertThat(onOneDevice).containsKeys("tables.user.momentum1", "tables.user.momentum2");
        assertThat(Tensors.largestDifference(onOneDevice.get("tables.user.momentum1"), new float[150 * 20]))
                .isPositive();
        Tensors.of(folder.resolve("model"), "--optimizer-state")
                .forEach((name, values) -> assertThat(values).as(name).isEqualTo(onOneDevice.get(name)));
        assertThat(Sparrow.run("inspect", folder.resolve("model")).succeeded().out())
                .contains("user.momentum1 and user.momentum2");
    }

    @Test
    void eachTableHasItsOwnOptimizerAndRate() {
        train("tables.user.learning-rate=0", "tables.item.optimizer=rowwise-adagrad")
                .succeeded();
        Map<String, float[]> tensors = Tensors.of(folder.resolve("model"), "--optimizer-state");
        assertThat(tensors.get("tables.user.weight"))
                .isEqualTo(Tensors.read(FIRST).get("tables.user.weight"));
        assertThat(tensors.get("tables.item.momentum1")).hasSize(24);
        assertThat(tensors.get("tables.tags.momentum2")).hasSize(7 * 20);
    }

    private void assertMatchesOneDevice() {
        Map<String, float[]> actual = Tensors.of(folder.resolve("model"), "--optimizer-state");
        onOneDevice.forEach((name, values) -> assertThat(Tensors.largestDifference(actual.get(name), values))
                .as(name)
                .isLessThan(Parity.TOLERANCE));
    }

    private Sparrow.Outcome train(String... settings) {
        return Parity.train("adam", FIRST, folder.resolve("model"), settings);
    }

    private static String[] with(String[] some, String... more) {
        return java.util.stream.Stream.of(some, more).flatMap(Arrays::stream).toArray(String[]::new);
    }
}
