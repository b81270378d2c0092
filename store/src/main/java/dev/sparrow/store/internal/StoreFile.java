package dev.sparrow.store.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.engine.internal.count.Count;
import dev.sparrow.engine.internal.count.Counters;
import dev.sparrow.engine.internal.file.FileIo;
import dev.sparrow.engine.internal.memory.Memory;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.OptionalInt;

/** A file that is read and written at any position, through the system's cache or past it. For one thread at a time. */
final class StoreFile {
    private static final int BUFFERED = -1;

    private final StoreFolder folder;
    private final FileChannel channel;
    private final Workspace space;
    private final Counters counters;

    /** Direct I/O moves whole pages, by way of this part of the workspace. */
    private final int bounce;

    private long end;

    StoreFile(StoreFolder folder, String suffix, Workspace space, OptionalInt bounce, Counters counters) {
        this.folder = folder;
        this.space = space;
        this.counters = counters;
        this.bounce = bounce.orElse(BUFFERED);
        channel = folder.create(suffix, bounce.isPresent());
    }

    /** The room that direct I/O needs for reads and writes of up to this length. */
    static int bounceBytes(int length) {
        return Workspace.wholePages(length) + Workspace.PAGE;
    }

    void read(long position, int offset, int length) {
        if (bounce == BUFFERED) {
            readFully(position, offset, length);
            return;
        }
        int skip = Math.floorMod(position, Workspace.PAGE);
        readFully(position - skip, bounce, Workspace.wholePages(skip + length));
        Memory.copy(space.address(bounce + skip), space.address(offset), length);
    }

    void write(long position, int offset, int length) {
        if (bounce == BUFFERED) {
            writeFully(position, offset, length);
            return;
        }
        int skip = Math.floorMod(position, Workspace.PAGE);
        int span = Workspace.wholePages(skip + length);
        int kept = Math.clamp(end - (position - skip), 0, span);
        Memory.clear(space.address(bounce + kept), span - kept);
        if (span > length) {
            readFully(position - skip, bounce, kept);
        }
        Memory.copy(space.address(offset), space.address(bounce + skip), length);
        writeFully(position - skip, bounce, span);
    }

    void empty() {
        try {
            channel.truncate(0);
            end = 0;
        } catch (IOException e) {
            throw folder.cannot("write to", e);
        }
    }

    BadInputException damaged(String how) {
        return folder.damaged(how);
    }

    private void readFully(long position, int offset, int length) {
        try {
            FileIo.readFully(channel, position, space.view(offset, length));
            counters.add(Count.BYTES_READ, length);
        } catch (EOFException e) {
            throw damaged("a file is cut short");
        } catch (IOException e) {
            throw folder.cannot("read", e);
        }
    }

    private void writeFully(long position, int offset, int length) {
        try {
            FileIo.writeFully(channel, position, space.view(offset, length));
            end = Math.max(end, position + length);
            counters.add(Count.BYTES_WRITTEN, length);
        } catch (IOException e) {
            throw folder.cannot("write to", e);
        }
    }
}
