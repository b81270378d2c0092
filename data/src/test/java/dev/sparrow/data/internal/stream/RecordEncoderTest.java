package dev.sparrow.data.internal.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.input.BlockEncoder;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.Screening;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.data.internal.json.JsonRecord;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.data.internal.source.ReadOptions;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.encoding.RowsFile;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordEncoderTest {
    private static final Settings SETTINGS = Overrides.NONE
            .withText("data.label", "y")
            .with("data.bad-rows", "skip")
            .with("data.weight", "w")
            .settings();
    private static final List<String> SOUND = IntStream.range(0, 200)
            .mapToObj(n -> Wording.format(
                    "{\"y\": %s, \"w\": %d, \"user\": %d, \"price\": %s, \"geo\": {\"city\": \"c%d\"}, \"tags\": [\"a\", \"t%d\"], \"at\": \"2024-01-%02dT%02d:00:00Z\", \"v\": [0.%d, 1.5]%s}",
                    n % 3 == 0,
                    1 + n % 2,
                    9007199254740993L + n % 40,
                    n % 7 == 0 ? "null" : n * 1.25,
                    n % 5,
                    n % 9,
                    1 + n % 28,
                    n % 24,
                    n + 1,
                    n % 4 == 0 ? "" : ", \"site\": \"s" + n % 3 + "\""))
            .toList();

    @TempDir
    Path folder;

    private ModelSpec model;

    @BeforeEach
    void inferTheModel() throws IOException {
        try (Dataset dataset = open(SOUND)) {
            model = Inference.infer(dataset, SETTINGS).model();
        }
    }

    @Test
    void aRecordMeansWhatItsLineInAFileDoes() throws IOException {
        var fromRecords = new EncodedRows(model.rowFormat(), SOUND.size());
        var encoder = new RecordEncoder(model);
        for (String record : SOUND) {
            String asTyped = "\uFEFF "
                    + record.replace("\"user\"", "\n\"User\"").replace("{\"y", "{\"other\": [{}], \"y") + "\r\n";
            encoder.encode(JsonRecord.of(asTyped.getBytes(UTF_8)), fromRecords);
        }
        assertThat(bytesOf(fromRecords)).isEqualTo(bytesOf(encodeFile(SOUND)));
        assertThat(model.schema().bags().size()).isGreaterThanOrEqualTo(5);
    }

    static Stream<Arguments> badRecords() {
        return Stream.of(
                Arguments.of("{\"y\": [[true]], \"w\": 1, \"user\": 1}", "\"y\" holds lists"),
                Arguments.of("{\"y\": true, \"w\": 1, \"tags\": [{\"id\": 1}]}", "\"tags\" holds lists"),
                Arguments.of("{\"y\": true, \"w\": 1, \"price\": [1]}", "column \"price\": \"[1]\" is a list"),
                Arguments.of("{\"y\": true, \"w\": 1, \"price\": [1, 2]}", "column \"price\": \"[1, 2]\" is a list"),
                Arguments.of(
                        "{\"y\": true, \"w\": 1, \"at\": [\"2024-01-01\"]}",
                        "column \"at\": \"[2024-01-01]\" is a list"),
                Arguments.of("{\"y\": true, \"w\": [1], \"price\": 1}", "column \"w\": \"[1]\" is a list"),
                Arguments.of("{\"y\": [1, 0], \"w\": 1, \"price\": 1}", "column \"y\": \"[1, 0]\" is a list"),
                Arguments.of("{\"w\": 1, \"price\": 2}", "column \"y\": the label is missing"),
                Arguments.of("{\"y\": true, \"w\": 1, \"price\": {\"net\": 2}}", "column \"price\": an object"),
                Arguments.of("hello", "not JSON"),
                Arguments.of("[1, 2]", "not a JSON object"),
                Arguments.of("{\"y\": true, \"w\": 1, \"user\":", "middle"),
                Arguments.of("{\"y\": true, \"w\": 1, \"user\": 1} x", "JSON"),
                Arguments.of("{\"y\": true, \"w\": 1, \"user\": 1, \"user\": 2}", "two columns"),
                Arguments.of("{\"y\": true, \"w\": 1, \"x\": " + "[".repeat(100) + "]".repeat(100) + "}", "nested"),
                Arguments.of("{\"y\": true, \"w\": 1, \"user\": \"" + "x".repeat(1 << 20) + "\"}", "limit"),
                Arguments.of("{\"y\": \"maybe\", \"w\": 1, \"user\": 1}", "not a label"),
                Arguments.of("{\"y\": true, \"w\": 1, \"price\": \"dear\"}", "column \"price\""));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badRecords")
    void aBadRecordCostsNoOtherInAStreamOrInAFile(String bad, String reason) throws IOException {
        assertRefused(bad, reason);
        for (int at : List.of(0, 100, SOUND.size())) {
            List<String> lines = new ArrayList<>(SOUND);
            lines.add(at, bad);
            assertThat(bytesOf(encodeFile(lines))).isEqualTo(bytesOf(encodeFile(SOUND)));
            try (Dataset dataset = open(lines)) {
                assertThat(kindsOf(Inference.infer(dataset, SETTINGS).model())).containsAllEntriesOf(kindsOf(model));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a broken line"})
    void anObjectInAFilesNumberColumnIsABadCellAsAWordIs(String last) throws IOException {
        List<String> lines = new ArrayList<>(SOUND);
        lines.addAll(List.of("{\"y\": true, \"w\": 1, \"price\": {\"net\": 2}}", last));
        try (Dataset dataset = open(lines)) {
            ModelSpec inferred = Inference.infer(dataset, SETTINGS).model();
            assertThat(kindsOf(inferred)).isEqualTo(kindsOf(model));
            Screening.skipBadRows(dataset, inferred, true);
            assertThat(dataset.notes(inferred.schema()))
                    .anyMatch(note -> note.contains("line 201, column \"price\": \"<object>\" is not a number"));
        }
    }

    @Test
    void aRecordThatNoModelCouldLearnFromIsBad() {
        assertRefused("", "not a JSON object");
        assertRefused("{\"y\": true, \"w\": 1, \"price\": 1, \"user\": {\"id\": 1}}", "an object is no value");
        assertRefused("{\"y\": true, \"w\": 1}", "none of the model's columns");
        assertRefused("{\"y\": true, \"w\": 1, \"tags\": [[\"a\"]]}", "\"tags\" holds lists");
        assertRefused("{\"y\": true, \"w\": 1e11, \"user\": 1}", "so large");
    }

    @Test
    void theKeysOfAMapOfIdsAreNoColumns() throws IOException {
        List<String> lines = IntStream.range(0, 20_000)
                .mapToObj(n -> "{\"y\": " + n % 2 + ", \"ad\": 1, \"seen\": {\"r" + n + "\": 1}}")
                .toList();
        try (Dataset dataset = open(lines)) {
            assertThat(dataset.header().columns()).containsExactly("y", "ad");
        }
    }

    private static Map<String, Object> kindsOf(ModelSpec model) {
        return model.schema().columns().stream()
                .collect(Collectors.toMap(Column::name, Object::getClass, (first, _) -> first));
    }

    private void assertRefused(String bad, String reason) {
        var rows = new EncodedRows(model.rowFormat(), 1);
        assertThatThrownBy(() -> new RecordEncoder(model).encode(JsonRecord.of(bad.getBytes(UTF_8)), rows))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining(reason);
        assertThat(rows.size() + rows.idCount()).isZero();
    }

    private EncodedRows encodeFile(List<String> lines) throws IOException {
        try (Dataset dataset = open(lines)) {
            Screening.skipBadRows(dataset, model, true);
            var rows = new EncodedRows(model.rowFormat(), Dataset.BLOCK_ROWS);
            BlockEncoder.forTraining(dataset, model, Split.ALL).encode(0, rows);
            return rows;
        }
    }

    private Dataset open(List<String> lines) throws IOException {
        return Dataset.open(
                List.of(Files.write(folder.resolve("log.jsonl"), lines)), ReadOptions.forTraining(SETTINGS.data()));
    }

    private byte[] bytesOf(EncodedRows rows) throws IOException {
        var bytes = new ByteArrayOutputStream();
        RowsFile.write(List.of(rows), model.rowFormat(), new DataOutputStream(bytes));
        return bytes.toByteArray();
    }
}
