package dev.sparrow.data.internal.csv;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The channels of a log, which are few however many files it has. The first files stay open. Of the later ones, copies go
 * into one temporary file, and the rest are opened for each read. For one thread.
 */
public final class OpenFiles implements AutoCloseable {
    private static final int MOST_HELD = 16;

    private final List<FileChannel> held = new ArrayList<>();
    private @Nullable FileChannel copies;

    /** Takes over the channel of a user's file. */
    public FileBytes keepInPlace(Path path, FileChannel channel) throws IOException {
        if (held.size() < MOST_HELD) {
            return new FileBytes.Held(hold(channel), 0);
        }
        channel.close();
        return new FileBytes.Reopened(path);
    }

    /** Takes over the channel of a temporary copy. */
    public FileBytes keepCopy(FileChannel channel) {
        if (held.size() < MOST_HELD) {
            return new FileBytes.Held(hold(channel), 0);
        }
        if (copies == null) {
            copies = hold(FileIo.anonymous());
        }
        try (channel) {
            var bytes = new FileBytes.Held(copies, copies.position());
            Channels.newInputStream(channel.position(0)).transferTo(Channels.newOutputStream(copies));
            return bytes;
        } catch (IOException e) {
            throw Wording.cannot("write a copy of the input in the temporary folder", FileIo.temporaryFolder(), e);
        }
    }

    /** Takes over a channel that has to stay open. */
    public FileChannel hold(FileChannel channel) {
        held.add(channel);
        return channel;
    }

    @Override
    public void close() throws IOException {
        for (FileChannel channel : held) {
            channel.close();
        }
    }
}
