package dev.sparrow.actors.internal.transport;

import dev.sparrow.engine.internal.cpu.Threads;
import dev.sparrow.engine.internal.exchange.Link;
import dev.sparrow.engine.internal.exchange.Payload;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Memory;
import io.aeron.Aeron;
import io.aeron.Publication;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.BufferClaim;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.agrona.concurrent.NoOpLock;
import org.jspecify.annotations.Nullable;

/**
 * Carries payloads of any size over Aeron IPC. Any thread may send. One of its own runs the embedded driver and
 * receives; it sleeps until the sender rings, because a spinning poller would take a core from the model.
 */
public final class DataPlane implements Link, AutoCloseable {
    static final int TERM_BYTES = 4 << 20;

    private static final int STREAM = 1;
    private static final int MTU_BYTES = 65_504;
    private static final int FRAMES_PER_POLL = 64;
    private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long BACK_OFF_NANOS = 50_000;
    /** Driver and client share a thread, so a silence only ever means that the whole process was paused. */
    private static final Duration NEVER = Duration.ofDays(3650);

    private final RunId id;
    private final Consumer<Throwable> onFailure;
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    private final Publication publication;
    private final Thread thread;
    private volatile @Nullable Throwable failure;
    private volatile boolean closed;

    public DataPlane(Path root, RunId id, Receiver receiver, Consumer<Throwable> onFailure) {
        this.id = id;
        this.onFailure = onFailure;
        try {
            Path folder = own(SharedMemory.claim(root)).path().resolve("aeron");
            MediaDriver driver = own(MediaDriver.launch(driverContext(folder)));
            Aeron aeron = own(Aeron.connect(clientContext(folder, driver)));
            Subscription subscription = aeron.addSubscription("aeron:ipc", STREAM);
            publication = aeron.addPublication("aeron:ipc", STREAM);
            var reassembler = new Reassembler(id, receiver);
            thread = Thread.ofPlatform()
                    .daemon()
                    .name("sparrow-data-plane")
                    .start(() -> poll(driver, aeron, subscription, reassembler));
        } catch (RuntimeException | Error e) {
            CloseHelper.quietCloseAll(resources);
            throw e;
        }
    }

    /** Blocks while the receiver is behind. */
    @Override
    public void send(Payload kind, int source, int target, long step, Buffer payload) {
        var claim = new BufferClaim();
        int room = publication.maxPayloadLength() - Frame.BYTES;
        long offset = 0;
        do {
            int length = (int) Math.min(room, payload.bytes() - offset);
            claim(Frame.BYTES + length, claim);
            new Frame(id.run(), id.generation(), step, kind, source, target, offset, length, payload.bytes())
                    .write(claim.buffer(), claim.offset());
            Memory.copy(
                    payload.address() + offset, claim.buffer().addressOffset() + claim.offset() + Frame.BYTES, length);
            claim.commit();
            offset += length;
        } while (offset < payload.bytes());
        LockSupport.unpark(thread);
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        Threads.joinFully(thread);
        CloseHelper.closeAll(resources);
        resources.clear();
    }

    private void claim(int bytes, BufferClaim claim) {
        long result;
        while ((result = publication.tryClaim(bytes, claim)) < 0) {
            Throwable cause = failure;
            if (cause != null) {
                throw Threads.unchecked(cause);
            }
            if (result == Publication.CLOSED || result == Publication.MAX_POSITION_EXCEEDED) {
                throw new IllegalStateException("Aeron takes no more data: " + Publication.errorString(result));
            }
            if (result != Publication.ADMIN_ACTION) {
                LockSupport.unpark(thread);
                LockSupport.parkNanos(BACK_OFF_NANOS);
            }
        }
    }

    private void poll(MediaDriver driver, Aeron aeron, Subscription subscription, Reassembler reassembler) {
        try {
            while (!closed && failure == null) {
                int work = subscription.poll(reassembler, FRAMES_PER_POLL);
                work += driver.sharedAgentInvoker().invoke()
                        + aeron.conductorAgentInvoker().invoke();
                if (work == 0) {
                    LockSupport.parkNanos(IDLE_NANOS);
                }
            }
        } catch (Throwable e) {
            fail(e);
        }
    }

    /** Stands in for Aeron's own handler, which would exit the JVM. */
    private void fail(Throwable cause) {
        if (!closed) {
            failure = cause;
            onFailure.accept(cause);
        }
    }

    private <T extends AutoCloseable> T own(T resource) {
        resources.push(resource);
        return resource;
    }

    private MediaDriver.Context driverContext(Path folder) {
        return new MediaDriver.Context()
                .aeronDirectoryName(folder.toString())
                .threadingMode(ThreadingMode.INVOKER)
                .ipcTermBufferLength(TERM_BYTES)
                .ipcPublicationTermWindowLength(TERM_BYTES / 2)
                .ipcMtuLength(MTU_BYTES)
                .termBufferSparseFile(false)
                .performStorageChecks(false)
                .counterValuesBufferLength(1 << 20)
                .clientLivenessTimeoutNs(NEVER.toNanos())
                .publicationUnblockTimeoutNs(2 * NEVER.toNanos())
                .untetheredWindowLimitTimeoutNs(NEVER.toNanos())
                .errorHandler(this::fail);
    }

    private Aeron.Context clientContext(Path folder, MediaDriver driver) {
        return new Aeron.Context()
                .aeronDirectoryName(folder.toString())
                .useConductorAgentInvoker(true)
                .driverAgentInvoker(driver.sharedAgentInvoker())
                .clientLock(NoOpLock.INSTANCE)
                .driverTimeoutMs(NEVER.toMillis())
                .errorHandler(this::fail)
                .subscriberErrorHandler(this::fail);
    }
}
