package dev.sparrow.data.internal.stream;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.json.JsonRecord;
import dev.sparrow.data.internal.source.ReadOptions;
import dev.sparrow.model.internal.saved.StreamPosition.Place;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The first records of a topic that are JSON objects, in one file. */
final class TopicSample implements Sample {
    private final Places places = new Places(List.of());
    private final Map<String, Place> starts = new TreeMap<>();
    private final ReadOptions options;
    private final Path file;
    private final TopicRecords records;
    private long events;

    TopicSample(StreamSource.Topic topic, Settings settings, Path folder, Consumer<String> note) {
        options = ReadOptions.forTraining(settings.data());
        file = folder.resolve("first-events-of-" + topic.name() + ".jsonl");
        FileIo.deleteTree(file);
        records = new TopicRecords(topic, settings, places, note);
    }

    @Override
    public List<Place> look() {
        List<Place> found = records.look();
        places.all().forEach(place -> starts.putIfAbsent(place.name(), place));
        return found;
    }

    @Override
    public void begin(List<Place> found) {
        records.begin(found);
    }

    @Override
    public boolean fill(long wanted) {
        try (var output = new BufferedOutputStream(
                Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND))) {
            for (ConsumerRecord<byte[], byte[]> record; events < wanted && (record = records.next()) != null; ) {
                JsonRecord json = TopicStream.jsonOf(record);
                if (json.fault().isEmpty()) {
                    json.writeAsLine(output);
                    events++;
                }
            }
        } catch (IOException e) {
            throw Wording.cannot("write", file, e);
        }
        return records.isAtEnd();
    }

    @Override
    public long events() {
        return events;
    }

    @Override
    public Dataset open() {
        return Dataset.open(List.of(file), options);
    }

    @Override
    public List<Place> start() {
        return List.copyOf(starts.values());
    }

    @Override
    public void close() {
        records.close();
        FileIo.deleteTree(file);
    }
}
