package dev.sparrow.data.internal.stream;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.model.internal.saved.StreamPosition.Place;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/** Finds how far each partition of a topic has got. For one thread. */
final class TopicLookout {
    private final StreamSource.Topic topic;
    private final KafkaClients clients;
    private final Places places;
    private final Consumer<String> note;
    private final long napNanos;
    private boolean startsAtEnd;
    private long lookedAt;

    TopicLookout(
            StreamSource.Topic topic, KafkaClients clients, Places places, Settings settings, Consumer<String> note) {
        this.topic = topic;
        this.clients = clients;
        this.places = places;
        this.note = note;
        napNanos = Journal.napFor(settings.publish()).toNanos();
        lookedAt = System.nanoTime() - napNanos;
        startsAtEnd = settings.kafka().startsAtEnd() && own().findAny().isEmpty();
    }

    List<Place> look() {
        if (System.nanoTime() - lookedAt < napNanos) {
            return List.of();
        }
        lookedAt = System.nanoTime();
        return clients.describe().flatMap(this::find).orElse(List.of());
    }

    TopicPartition partitionOf(Place place) {
        return new TopicPartition(
                topic.name(),
                Integer.parseInt(place.name().substring(place.name().lastIndexOf('/') + 1)));
    }

    private Stream<Place> own() {
        return places.all().stream().filter(place -> place.name().startsWith(prefix()));
    }

    /** No file's path has two slashes in a row. */
    private String prefix() {
        return "kafka://" + topic.name() + "/";
    }

    private Optional<List<Place>> find(TopicDescription described) {
        String id = described.topicId().toString();
        List<Place> gone = own().filter(place -> !place.identity().equals(id)).toList();
        if (!gone.isEmpty()) {
            note.accept(topic + " is another topic than before, under the same name. It is read from its start.");
            gone.forEach(place -> places.forget(place.name()));
        }
        List<Place> unfinished = own().filter(place -> place.unread() > 0).toList();
        if (!unfinished.isEmpty()) {
            return Optional.of(unfinished);
        }
        List<TopicPartition> all = described.partitions().stream()
                .map(each -> new TopicPartition(topic.name(), each.partition()))
                .toList();
        List<TopicPartition> fresh = all.stream()
                .filter(each -> places.get(prefix() + each.partition()).isEmpty())
                .toList();
        return clients.ask(consumer -> {
            Map<TopicPartition, Long> starts = startsAtEnd
                    ? consumer.endOffsets(fresh, KafkaClients.TIMEOUT)
                    : consumer.beginningOffsets(fresh, KafkaClients.TIMEOUT);
            starts.forEach((each, start) -> places.put(new Place(prefix() + each.partition(), id, start, start, 0, 0)));
            startsAtEnd = false;
            Map<TopicPartition, Long> ends = consumer.endOffsets(all, KafkaClients.TIMEOUT);
            return own().map(place -> place.between(
                            place.next(), Math.max(place.next(), ends.getOrDefault(partitionOf(place), 0L))))
                    .filter(place -> place.unread() > 0)
                    .toList();
        });
    }
}
