package dev.sparrow.data.internal.stream;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.saved.StreamPosition.Place;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The committed records of a topic, merged by their timestamps. It takes none before it has the next of every partition that has
 * more, so the order does not depend on which broker answers first. For one thread.
 */
final class TopicRecords implements Lookout {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int POLLS_BEFORE_DOUBT = 30;

    private static final class Partition {
        final TopicPartition id;
        /** It may hold records past the place's end, for a later find. */
        final Deque<ConsumerRecord<byte[], byte[]>> fetched = new ArrayDeque<>();

        Place place;
        long next;

        Partition(TopicPartition id, Place place) {
            this.id = id;
            this.place = place;
        }
    }

    private final StreamSource.Topic topic;
    private final Consumer<String> note;
    private final Places places;
    private final KafkaClients clients;
    private final TopicLookout lookout;
    private final Map<TopicPartition, Partition> partitions = new HashMap<>();
    private final Queue<Partition> ready = new PriorityQueue<>(
            Comparator.<Partition>comparingLong(each -> each.fetched.element().timestamp())
                    .thenComparingInt(each -> each.id.partition()));
    private final List<Partition> hungry = new ArrayList<>();
    private final Set<Partition> moved = new LinkedHashSet<>();
    private int emptyPolls;

    TopicRecords(StreamSource.Topic topic, Settings settings, Places places, Consumer<String> note) {
        this.topic = topic;
        this.note = note;
        this.places = places;
        clients = new KafkaClients(topic, settings.kafka(), note);
        lookout = new TopicLookout(topic, clients, places, settings, note);
    }

    @Override
    public List<Place> look() {
        places();
        return lookout.look();
    }

    void begin(List<Place> found) {
        places();
        List<Partition> toSeek = new ArrayList<>();
        for (Place each : found) {
            Place left = places.begin(each);
            TopicPartition id = lookout.partitionOf(left);
            Partition partition = partitions.get(id);
            if (partition == null
                    || partition.next != left.next()
                    || !partition.place.identity().equals(left.identity())) {
                partition = new Partition(id, left);
                partitions.put(id, partition);
                toSeek.add(partition);
            }
            partition.place = left;
            partition.next = left.next();
            sort(partition);
        }
        if (!toSeek.isEmpty()) {
            var _ = clients.ask(consumer -> {
                consumer.assign(partitions.keySet());
                toSeek.forEach(partition -> consumer.seek(partition.id, partition.next));
                return true;
            });
        }
    }

    /** Whether all that was begun has been taken. */
    boolean isAtEnd() {
        return hungry.isEmpty() && ready.isEmpty();
    }

    /** Null at the end, or if the brokers have not yet sent the next. */
    @Nullable
    ConsumerRecord<byte[], byte[]> next() {
        if (!hungry.isEmpty()) {
            fetch();
        }
        Partition first = hungry.isEmpty() ? ready.poll() : null;
        if (first == null) {
            return null;
        }
        ConsumerRecord<byte[], byte[]> record = first.fetched.remove();
        first.next = record.offset() + 1;
        sort(first);
        return record;
    }

    String placeOf(ConsumerRecord<byte[], byte[]> record) {
        return topic.name() + ", partition " + record.partition() + ", offset " + record.offset();
    }

    Places places() {
        moved.forEach(partition -> places.put(partition.place.between(partition.next, partition.place.end())));
        moved.clear();
        return places;
    }

    long lag() {
        return partitions.values().stream()
                .mapToLong(partition -> partition.place.end() - partition.next)
                .sum();
    }

    @Override
    public void close() {
        clients.close();
    }

    /** Offsets may have gaps, where transactions end or records were compacted. */
    private void sort(Partition partition) {
        moved.add(partition);
        if (partition.fetched.isEmpty() && partition.next < partition.place.end()) {
            hungry.add(partition);
        } else if (!partition.fetched.isEmpty() && partition.fetched.element().offset() < partition.place.end()) {
            ready.add(partition);
        } else {
            partition.next = partition.place.end();
        }
    }

    private void fetch() {
        int before = hungry.size();
        var _ = clients.ask(this::poll);
        List<Partition> waiting = List.copyOf(hungry);
        hungry.clear();
        waiting.forEach(this::sort);
        emptyPolls = hungry.size() < before ? 0 : emptyPolls + 1;
        if (emptyPolls >= POLLS_BEFORE_DOUBT) {
            emptyPolls = 0;
            clients.describe()
                    .ifPresent(now -> hungry.stream()
                            .filter(partition -> !partition
                                    .place
                                    .identity()
                                    .equals(now.topicId().toString()))
                            .forEach(this::giveUp));
        }
    }

    private boolean poll(KafkaConsumer<byte[], byte[]> consumer) {
        consumer.pause(partitions.keySet());
        consumer.resume(hungry.stream().map(partition -> partition.id).toList());
        try {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            // All are kept before anything else can fail.
            hungry.forEach(partition -> partition.fetched.addAll(records.records(partition.id)));
            for (Partition partition : hungry) {
                if (partition.fetched.isEmpty()) {
                    partition.next =
                            Math.min(partition.place.end(), consumer.position(partition.id, KafkaClients.TIMEOUT));
                }
            }
        } catch (OffsetOutOfRangeException e) {
            consumer.beginningOffsets(e.partitions(), KafkaClients.TIMEOUT).forEach((id, start) -> {
                Partition partition = requireNonNull(partitions.get(id));
                if (start > partition.next) {
                    noteLoss(partition, Math.min(start, partition.place.end()));
                } else {
                    giveUp(partition);
                }
                consumer.seek(id, partition.next);
            });
        }
        return true;
    }

    /** The topic no longer has what it was found to have. */
    private void giveUp(Partition partition) {
        noteLoss(partition, partition.place.end());
    }

    private void noteLoss(Partition partition, long end) {
        note.accept(Wording.format(
                "Warning: Kafka has dropped the offsets %,d to %,d of %s, partition %d, before they were learnt. To keep them, raise the topic's retention.",
                partition.next, end - 1, topic.name(), partition.id.partition()));
        partition.next = end;
    }
}
