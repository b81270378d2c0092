package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.Wording;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * The one place on the shared storage where the nodes of a generation write. Nothing in it is part of a model until the
 * holder of the model's lock adopts it. It is never made again once a later generation has taken it away, so a node that
 * was paused or cut off can write nothing more.
 */
public record GenerationFolder(Path path) implements Segments {
    @Override
    public Segment write(String run, long step, Content content) {
        String name = Segment.newName(run);
        try (var channel =
                FileChannel.open(path.resolve(name), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            var writer = new SegmentWriter(channel);
            content.writeTo(writer);
            channel.force(true);
            return writer.finish(name, step);
        } catch (IOException e) {
            throw Wording.cannot("save the model in", path, e);
        }
    }
}
