package dev.sparrow.config.internal;

import java.time.Duration;
import java.util.List;

/** How often a model is published, and at which width. */
public record PublishSettings(Duration every, int bits) {
    static PublishSettings read(Section publish) {
        return new PublishSettings(
                publish.duration("every", Duration.ZERO),
                Integer.parseInt(publish.oneOf("bits", List.of("32", "16", "8", "4", "2"))));
    }
}
