package dev.sparrow.store.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.embedding.internal.count.Counters;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A file that is read and written at any position, through the system's cache or past it. One thread may read while another writes. */
final class StoreFile {
    private final FileHome folder;
    private final Path path;
    private final FileChannel channel;
    private final Alignment alignment;
    private final int descriptor;
    private final Counters counters;
    private final long salt = UUID.randomUUID().getLeastSignificantBits();

    StoreFile(FileHome folder, Path path, FileChannel channel, Alignment alignment, Counters counters) {
        this.folder = folder;
        this.path = path;
        this.channel = channel;
        this.alignment = alignment;
        this.counters = counters;
        descriptor = Linux.openForRandomReads(path, alignment.isDirect());
    }

    /** The system's own handle for reading, or {@link Linux#FAILED}. */
    int descriptor() {
        return descriptor;
    }

    /** For the checksum of something in this file, which nothing from another file or another place may pass. */
    long identity(long number) {
        return salt + number;
    }

    /** Like a write, it starts at a block, and with direct I/O goes on to the end of one. */
    void read(long position, Workspace space, int offset, int length) {
        counters.add(Count.BYTES_READ, readUncounted(position, space, offset, length));
    }

    int readUncounted(long position, Workspace space, int offset, int length) {
        int whole = Workspace.roundUp(length, alignment.block());
        try {
            FileIo.readFully(channel, position, space.view(offset, whole));
            return whole;
        } catch (EOFException e) {
            throw cutShort();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    void write(long position, Workspace space, int offset, int length) {
        int whole = Workspace.roundUp(length, alignment.block());
        try {
            FileIo.writeFully(channel, position, space.view(offset, whole));
            counters.add(Count.BYTES_WRITTEN, whole);
        } catch (IOException e) {
            throw folder.cannot("write to", e);
        }
    }

    void truncate(long bytes) {
        try {
            channel.truncate(bytes);
        } catch (IOException e) {
            throw folder.cannot("write to", e);
        }
    }

    void delete() {
        if (folder.forget(this)) {
            Linux.close(descriptor);
            try (channel) {
                Files.deleteIfExists(path);
            } catch (IOException e) {
                throw folder.cannot("clear", e);
            }
        }
    }

    BadInputException cutShort() {
        return damaged("a file is cut short");
    }

    BadInputException unreadable(IOException cause) {
        return folder.cannot("read", cause);
    }

    BadInputException damaged(String how) {
        return folder.damaged(how);
    }
}
