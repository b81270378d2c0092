package dev.sparrow.model.internal.follow;

import dev.sparrow.model.internal.export.ExportFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Tells a program's log of the versions that its scorer takes and passes over. */
public final class VersionLog implements Follower.Listener {
    private final System.Logger log;
    private final Path path;
    private final CountDownLatch first = new CountDownLatch(1);

    public VersionLog(System.Logger log, Path path) {
        this.log = log;
        this.path = path;
    }

    @Override
    public void took(ExportFile export, Offer offer) {
        first.countDown();
        log.log(
                System.Logger.Level.DEBUG,
                () -> path + " is at step " + export.step() + ", version " + export.digest() + ".");
    }

    @Override
    public void refused(String reason) {
        log.log(System.Logger.Level.WARNING, () -> reason + " The scorer stays as it is.");
    }

    /** Whether a version has been taken within that time. An interrupt ends the wait. */
    public boolean awaitFirst(Duration patience) {
        try {
            return first.getCount() == 0 || first.await(TimeUnit.NANOSECONDS.convert(patience), TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
