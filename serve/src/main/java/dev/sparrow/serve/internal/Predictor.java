package dev.sparrow.serve.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.sparrow.config.internal.Decimals;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.model.internal.encoding.InputColumns;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.ExportScorer;
import dev.sparrow.model.internal.export.Pool;
import dev.sparrow.model.internal.export.ScoringModel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.eclipse.jetty.http.HttpStatus;

/** Answers requests to predict with one version of a model. */
final class Predictor implements ServedModel {
    /** What a reader may keep for its next request. */
    private static final long KEPT_BYTES = 1 << 20;

    private static final int BYTES_PER_SCORE = 12;

    private record Reader(RequestRows rows, PlainInstanceReader plain, InstanceReader any) {}

    private final ScoringModel model;
    private final Pool<Reader> readers;
    private final int warmRows;

    Predictor(ScoringModel model, ServerLimits limits) {
        this.model = model;
        warmRows = Math.min(limits.rows(), 2 * ExportScorer.CHUNK);
        InputColumns columns = model.columns();
        readers = new Pool<>(() -> {
            var rows = new RequestRows(columns);
            return new Reader(
                    rows,
                    new PlainInstanceReader(columns, limits.rows(), rows),
                    new InstanceReader(columns, limits.rows(), rows));
        });
    }

    @Override
    public Route route() {
        return Route.PREDICT;
    }

    @Override
    public Reply answer(Body body) {
        return replyWith(readers.use(reader -> {
            try {
                if (!reader.plain().read(body)) {
                    reader.any().read(body);
                }
                return model.score(model.labels().size(), _ -> reader.rows());
            } finally {
                reader.rows().trim(KEPT_BYTES);
            }
        }));
    }

    @Override
    public List<ModelStatus.Input> columns() {
        InputColumns columns = model.columns();
        return IntStream.range(0, columns.size())
                .mapToObj(columns::kind)
                .map(ModelStatus.Input::of)
                .toList();
    }

    @Override
    public List<String> labels() {
        return model.labels();
    }

    @Override
    public ExportFile export() {
        return model.export();
    }

    /** It answers a request too, so that a caller's first does not wait for classes to load. */
    @Override
    public void warm(int threads) {
        model.warm(threads);
        Map<String, String> blank = model.columns().names().stream().collect(Collectors.toMap(name -> name, _ -> ""));
        byte[] text = Json.write(Map.of(InstanceReader.INSTANCES, Collections.nCopies(warmRows, blank)))
                .getBytes(StandardCharsets.UTF_8);
        answer(new Body(text, text.length));
    }

    @Override
    public void close() {
        model.close();
    }

    /** Scores have the digits that {@code predict} prints. Several labels give an object for each row. */
    private Reply replyWith(double[][] byLabel) {
        var text = new ByteArrayOutputStream(128 + BYTES_PER_SCORE * byLabel[0].length);
        try (JsonGenerator json = JsonBody.FACTORY.createGenerator(text)) {
            json.writeStartObject();
            json.writeArrayFieldStart("predictions");
            for (int row = 0; row < byLabel[0].length; row++) {
                if (byLabel.length == 1) {
                    writeScore((float) byLabel[0][row], json);
                } else {
                    writeLabels(byLabel, row, json);
                }
            }
            json.writeEndArray();
            json.writeStringField("model_version", export().digest());
            json.writeEndObject();
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Reply(HttpStatus.OK_200, Reply.JSON, ByteBuffer.wrap(text.toByteArray()));
    }

    private void writeLabels(double[][] byLabel, int row, JsonGenerator json) throws IOException {
        json.writeStartObject();
        for (int label = 0; label < byLabel.length; label++) {
            json.writeFieldName(model.labels().get(label));
            writeScore((float) byLabel[label][row], json);
        }
        json.writeEndObject();
    }

    private static void writeScore(float score, JsonGenerator json) throws IOException {
        if (Float.isFinite(score)) {
            json.writeNumber(Decimals.ofFloat(score));
        } else {
            json.writeNumber(score);
        }
    }
}
