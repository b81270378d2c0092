package dev.sparrow.bench.internal;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends the rows of a generated log to a topic, as JSON. */
final class Producing {
    private static final int ROWS_AT_ONCE = 100;

    private Producing() {}

    /** With a rate of 0, it sends them once. Otherwise it goes round and round at that rate, and also sends each line of stdin. */
    static long send(String servers, String topic, Path log, int rate) throws IOException {
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", servers), new StringSerializer(), new StringSerializer())) {
            Consumer<String> send = event -> {
                var _ = producer.send(new ProducerRecord<>(topic, String.valueOf(event.hashCode()), event));
            };
            if (rate > 0) {
                Thread.ofPlatform()
                        .daemon()
                        .start(() -> new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                                .lines()
                                .forEach(send));
            }
            long start = System.nanoTime();
            long sent = 0;
            do {
                try (BufferedReader lines = Files.newBufferedReader(log)) {
                    String[] names = lines.readLine().split(",", -1);
                    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                        send.accept(json(names, line.split(",", -1)));
                        if (++sent % ROWS_AT_ONCE == 0 && rate > 0) {
                            LockSupport.parkNanos(start + TimeUnit.SECONDS.toNanos(sent) / rate - System.nanoTime());
                        }
                    }
                }
            } while (rate > 0);
            return sent;
        }
    }

    private static String json(String[] names, String[] cells) {
        return IntStream.range(0, names.length)
                .filter(at -> !cells[at].isEmpty())
                .mapToObj(
                        at -> '"' + names[at] + "\":" + (names[at].startsWith("C") ? '"' + cells[at] + '"' : cells[at]))
                .collect(Collectors.joining(",", "{", "}"));
    }
}
