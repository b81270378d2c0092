package dev.sparrow.config.internal;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * How a topic is read.
 *
 * @param config a file of client properties, which keeps passwords out of the settings that a model saves
 */
public record KafkaSettings(boolean startsAtEnd, Optional<Path> config) {
    static KafkaSettings read(Section kafka) {
        return new KafkaSettings(
                kafka.oneOf("start", List.of("earliest", "latest")).equals("latest"), kafka.optionalPath("config"));
    }
}
