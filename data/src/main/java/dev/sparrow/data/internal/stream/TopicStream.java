package dev.sparrow.data.internal.stream;

import dev.sparrow.data.internal.json.JsonRecord;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.saved.StreamPosition.Place;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A topic whose records are JSON objects. Each means what it would as a line of a file. */
final class TopicStream implements EventStream {
    private static final int KEPT_BYTES = 4096;

    private final TopicRecords records;
    private final RecordEncoder encoder;

    TopicStream(TopicRecords records, ModelSpec model) {
        this.records = records;
        encoder = new RecordEncoder(model);
    }

    /** A tombstone has no value. */
    static JsonRecord jsonOf(ConsumerRecord<byte[], byte[]> record) {
        return JsonRecord.of(record.value() == null ? new byte[0] : record.value());
    }

    @Override
    public List<Place> look() {
        return records.look();
    }

    @Override
    public void begin(List<Place> found) {
        records.begin(found);
    }

    @Override
    public Met next(EncodedRows batch) {
        ConsumerRecord<byte[], byte[]> record = records.next();
        if (record == null) {
            return records.isAtEnd() ? State.END : State.WAITING;
        }
        try {
            encoder.encode(jsonOf(record), batch);
            return State.EVENT;
        } catch (BadRowException e) {
            return refuse(record, String.valueOf(e.getMessage()));
        }
    }

    private SetAside refuse(ConsumerRecord<byte[], byte[]> record, String reason) {
        return new SetAside(
                records.placeOf(record) + ": " + reason,
                false,
                Optional.ofNullable(record.value())
                        .map(text -> new String(text, 0, Math.min(text.length, KEPT_BYTES), StandardCharsets.UTF_8)));
    }

    @Override
    public Places places() {
        return records.places();
    }

    @Override
    public long lag() {
        return records.lag();
    }

    @Override
    public void close() {
        records.close();
    }
}
