package dev.sparrow.it;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.config.internal.Wording;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.StringSerializer;

/** A real Kafka broker on loopback, in a process of its own. */
final class Broker implements AutoCloseable {
    private static final Path JARS = Sparrow.ROOT.resolve("it/broker/target/lib/*");

    private final Path settings;
    private final String address;
    private Watched process;

    Broker(Path folder) throws Exception {
        int[] ports = freePorts();
        address = "127.0.0.1:" + ports[0];
        settings = Files.writeString(
                folder.resolve("server.properties"), Wording.format("""
            process.roles=broker,controller
            node.id=1
            controller.quorum.voters=1@127.0.0.1:%2$d
            listeners=PLAINTEXT://%1$s,CONTROLLER://127.0.0.1:%2$d
            controller.listener.names=CONTROLLER
            log.dirs=%3$s
            auto.create.topics.enable=false
            offsets.topic.replication.factor=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.state.log.num.partitions=1
            """, address, ports[1], folder.resolve("logs")));
        try (Watched format =
                java("kafka.tools.StorageTool", "format", "--config", settings, "--cluster-id=" + Uuid.randomUuid())) {
            format.finish().succeeded();
        }
        start();
    }

    String address() {
        return address;
    }

    /** Makes the topic, and returns it as a source. */
    String create(String topic, int partitions) throws Exception {
        try (Admin admin = admin()) {
            admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                    .all()
                    .get();
            // A partition that has not started refuses a producer's first batch. If it then takes the second, the first
            // is out of order for good. This call is repeated until every partition answers.
            Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
            for (int partition = 0; partition < partitions; partition++) {
                ends.put(new TopicPartition(topic, partition), OffsetSpec.latest());
            }
            boolean started = false;
            while (!started) {
                started = answers(admin, ends);
            }
        }
        return source(topic);
    }

    private static boolean answers(Admin admin, Map<TopicPartition, OffsetSpec> partitions) throws Exception {
        try {
            admin.listOffsets(partitions).all().get();
            return true;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RetriableException) {
                return false;
            }
            throw e;
        }
    }

    String source(String topic) {
        return "kafka://" + address + "/" + topic;
    }

    Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", address));
    }

    KafkaProducer<String, String> producer(Map<String, Object> more) {
        Map<String, Object> all = new HashMap<>(more);
        all.put("bootstrap.servers", address);
        return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
    }

    void start() throws Exception {
        process = java("kafka.Kafka", settings);
        process.await("Kafka Server started");
    }

    /** Kills it. */
    @Override
    public void close() {
        process.close();
    }

    private static Watched java(Object... arguments) throws IOException {
        return new Watched(
                Sparrow.words(
                        Sparrow.JAVA,
                        "-Xmx384m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        JARS,
                        List.of(arguments)),
                Map.of());
    }

    private static int[] freePorts() throws IOException {
        try (var first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new int[] {first.getLocalPort(), second.getLocalPort()};
        }
    }
}
