package dev.sparrow.config.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @TempDir
    Path folder;

    @Test
    void aKeyWinsOverAFileWhicheverComesFirst() throws IOException {
        Path file = Files.writeString(folder.resolve("a.conf"), "train { epochs = 3, seed = 9 }");
        TrainSettings train = Overrides.NONE
                .with("train.epochs", "5")
                .withFile(file)
                .settings()
                .train();
        assertThat(train.epochs()).isEqualTo(5);
        assertThat(train.seed()).isEqualTo(9);
    }

    @Test
    void aNamedTableTakesWhatItLeavesOutFromTheDefault() {
        Settings settings = Overrides.NONE
                .with("tables.default.dim", "8")
                .with("tables.user", "{ rows = 1e10, optimizer = adam }")
                .settings();
        assertThat(settings.table("user").rows()).hasValue(10_000_000_000L);
        assertThat(settings.table("user").dim()).isEqualTo(8);
        assertThat(settings.table("user").optimizer()).hasValue(Optimizer.ADAM);
        assertThat(settings.table("other").rows()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {">50K", "a#b", "x//y", "${HOME}", "007", "null", "1.50", " ", "\t"})
    void aPlainValueIsTakenAsTyped(String value) {
        assertThat(Overrides.NONE.with("data.positive", value).settings().data().positive())
                .hasValue(value);
    }

    @Test
    void aColumnNameMayHoldDots() {
        Settings settings =
                Overrides.NONE.with("data.features.\"geo.city\".kind", "ignore").settings();
        assertThat(settings.data().features()).containsEntry("geo.city", new FeatureSettings.Ignore());
    }

    @ParameterizedTest
    @CsvSource({
        "data.features.geo.city.kind, double quotes",
        "tables.geo.city.rows, double quotes",
        "sparrow.train.epochs, leave out the outer key"
    })
    void aKeyOfTheWrongDepthSaysHowToWriteIt(String key, String advice) {
        assertThatThrownBy(() -> Overrides.NONE.with(key, "1").settings()).hasMessageContaining(advice);
    }

    @ParameterizedTest
    @CsvSource({"cluster.replacement-timeout, 10, a time such as", "model.cross-layers, many, a whole number"})
    void aValueThatWouldBeMisreadOrPassedOverIsRefused(String key, String value, String expected) {
        assertThatThrownBy(() -> Overrides.NONE.with(key, value).settings()).hasMessageContainingAll(key, expected);
    }

    @Test
    void aDeviceHasItsMemory() {
        assertThat(Overrides.NONE
                        .with("devices", "[{kind = cpu, memory = 4G}]")
                        .settings()
                        .devices())
                .containsExactly(new DeviceSettings(4L << 30));
    }

    @ParameterizedTest
    @CsvSource({
        "train.batchsize, train.batch-size",
        "trian.epochs, train",
        "epochs, train.epochs",
        "tables.user.dimm, tables.user.dim",
        "data.features.price.transfrom, data.features.price.transform",
        "train.learning-rate, model.learning-rate or tables.default.learning-rate"
    })
    void anUnknownKeySuggestsTheNearest(String key, String suggestion) {
        assertThatThrownBy(() -> Overrides.NONE.with(key, "1").settings())
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("unknown setting " + key)
                .hasMessageEndingWith("Did you mean " + suggestion + "?");
    }

    @ParameterizedTest
    @CsvSource({
        "model.momentum, keys of model are bottom",
        "train.l2, keys of train are",
        "colour, groups of settings are"
    })
    void anUnknownKeyThatIsNearNoneGetsTheKeysOfItsGroup(String key, String list) {
        assertThatThrownBy(() -> Overrides.NONE.with(key, "1").settings())
                .hasMessageContaining(list)
                .hasMessageNotContaining("Did you mean");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "train.batch-size; 0", "train.batch-size; 1.5", "train.batch-size; many", "train.shuffle; perhaps",
                        "train.holdout; 1",
                "train.seed; 1e30", "model.top; [64, 0]", "model.top; 64", "model.optimizer; rowwise-adagrad",
                        "model.learning-rate; NaN",
                "tables.default.learning-rate; -1", "tables.default.ids; sorted", "tables.dim; 8",
                        "device.memory; lots", "train; 3"
            })
    void aValueOutOfRangeNamesItsKey(String key, String value) {
        assertThatThrownBy(() -> Overrides.NONE.with(key, value).settings())
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(key + " is ");
    }

    @Test
    void aFaultInAFileNamesTheLine() throws IOException {
        Path file = Files.writeString(folder.resolve("a.conf"), "train {\n  seed = 2\n  epocs = 3\n}");
        assertThatThrownBy(() -> Overrides.NONE.withFile(file).settings())
                .hasMessageStartingWith(file + ", line 3: unknown setting train.epocs");
    }

    @Test
    void aFileThatIsMissingOrBrokenIsNamed() throws IOException {
        Path broken = Files.writeString(folder.resolve("broken.conf"), "train {");
        for (Path file : List.of(broken, folder.resolve("absent.conf"), folder)) {
            assertThatThrownBy(() -> Overrides.NONE.withFile(file))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining(file.toString());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'[{kind = cuda}]', 5000, 32",
        "'[{kind = cuda}]', 2000000, 256",
        "'[{kind = cuda}]', 10000000, 2048",
        "'[{kind = cuda}, {kind = cuda}]', 4000000000, 4096",
        "'[{kind = cuda}, {kind = cpu}]', 4000000000, 256"
    })
    void onlyALargeLogOnGpusGetsALargerBatch(String devices, long rows, int size) {
        assertThat(Overrides.NONE
                        .with("devices", devices)
                        .settings()
                        .forRows(rows)
                        .train()
                        .batchSize())
                .isEqualTo(size);
    }
}
