package dev.sparrow.data.internal.stream;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.KafkaSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.cpu.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The connections to a topic's brokers. They outlast an outage, which is told once. For one thread. */
final class KafkaClients implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofSeconds(3);

    private final StreamSource.Topic topic;
    private final Consumer<String> note;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Admin admin;
    /** The innermost cause is not shown, since it may quote a password. */
    private final String hint;

    private String trouble = "";

    KafkaClients(StreamSource.Topic topic, KafkaSettings settings, Consumer<String> note) {
        this.topic = topic;
        this.note = note;
        Properties properties = propertiesOf(topic, settings);
        hint = properties.containsKey("sasl.jaas.config")
                ? "Check the address, and the file that kafka.config names, above all its sasl.jaas.config: the module's name, the quotes and the last semicolon."
                : "Check the address, and the file that kafka.config names.";
        admin = refusing(() -> Admin.create(properties));
        try {
            consumer = refusing(
                    () -> new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
        } catch (RuntimeException e) {
            admin.close(Duration.ZERO);
            throw e;
        }
    }

    /** Empty while the brokers cannot answer. A fault that waiting cannot mend ends the run. */
    <T> Optional<T> ask(Function<KafkaConsumer<byte[], byte[]>, T> question) {
        return refusing(() -> {
            try {
                return Optional.of(question.apply(consumer));
            } catch (RetriableException e) {
                tell(
                        e instanceof UnknownTopicOrPartitionException
                                ? topic + " does not exist. The run waits for it."
                                : "The brokers of " + topic + " do not answer. The run waits for them.");
                return Optional.empty();
            }
        });
    }

    Optional<TopicDescription> describe() {
        var options = new DescribeTopicsOptions().timeoutMs((int) TIMEOUT.toMillis());
        Optional<TopicDescription> found =
                ask(_ -> Threads.await(requireNonNull(admin.describeTopics(List.of(topic.name()), options)
                        .topicNameValues()
                        .get(topic.name()))));
        if (found.isPresent() && !trouble.isEmpty()) {
            trouble = "";
            note.accept(topic + " can be read now.");
        }
        return found;
    }

    @Override
    public void close() {
        // The clients refuse to close on an interrupted thread.
        boolean interrupted = Thread.interrupted();
        try {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        } finally {
            admin.close(Duration.ZERO);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void tell(String now) {
        if (!now.equals(trouble)) {
            trouble = now;
            note.accept(now);
        }
    }

    private <T> T refusing(Supplier<T> call) {
        try {
            return call.get();
        } catch (InterruptException _) {
            throw Threads.interrupted();
        } catch (KafkaException e) {
            throw new BadInputException(
                    "Cannot read " + topic + ": "
                            + Wording.printable(String.valueOf(e.getMessage())
                                    + (e.getCause() == null
                                            ? ""
                                            : ": " + e.getCause().getMessage()))
                            + ". " + hint,
                    e);
        }
    }

    private static Properties propertiesOf(StreamSource.Topic topic, KafkaSettings settings) {
        var properties = new Properties();
        properties.setProperty(ConsumerConfig.CLIENT_ID_CONFIG, "sparrow-" + FileIo.randomName());
        properties.setProperty(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "10000");
        // A record of each partition has to be at hand at once.
        properties.setProperty(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, String.valueOf(256 << 10));
        properties.setProperty(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, String.valueOf(8 << 20));
        // A look would queue behind a fetch that waits for more.
        properties.setProperty(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "20");
        settings.config().ifPresent(file -> {
            try (var reader = Files.newBufferedReader(file)) {
                properties.load(reader);
            } catch (IOException e) {
                throw Wording.cannot("read", file, e);
            } catch (IllegalArgumentException e) {
                throw new BadInputException(
                        file + " is not a file of properties. Write each backslash in it twice.", e);
            }
        });
        // The place in the topic is the checkpoint's alone, whatever the file says.
        properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
        properties.setProperty(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, topic.servers());
        properties.setProperty(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        properties.setProperty(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        properties.setProperty(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");
        properties.setProperty(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        return properties;
    }
}
