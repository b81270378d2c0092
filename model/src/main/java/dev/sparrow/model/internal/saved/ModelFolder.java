package dev.sparrow.model.internal.saved;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.file.FolderLock;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The locked folder that a run saves to. A model that is already there stays until the new one is whole. */
public final class ModelFolder implements Segments, AutoCloseable {
    /** The folder inside it where the row store goes, unless another is set. */
    public static final String STORE = "store";

    public static final String REPORT = "report.html";
    public static final String TRACE = "trace.json";
    public static final String SCHEMA = "schema.conf";
    public static final String QUALITY = "quality.json";

    private static final Pattern REPORT_FILE = Pattern.compile("(" + Pattern.quote(REPORT) + "|" + Pattern.quote(TRACE)
            + "|" + Pattern.quote(SCHEMA) + "|" + Pattern.quote(QUALITY) + ")(\\.[0-9a-f]{16}\\.draft)?");

    /** What a search for settings leaves: its winner, its table, its journal, and while it runs, the folders of its trials. */
    public static final String BEST_SETTINGS = "best.conf";

    public static final String TRIAL_TABLE = "trials.csv";
    public static final String JOURNAL = "tune.json";
    public static final String TRIALS = "sparrow-trials";
    private static final Pattern SEARCH_FILE = Pattern.compile("(" + Pattern.quote(BEST_SETTINGS) + "|"
            + Pattern.quote(TRIAL_TABLE) + "|" + Pattern.quote(JOURNAL) + ")(\\.[0-9a-f]{16}\\.draft)?|" + TRIALS);

    private static final int CHECKPOINTS_KEPT = 3;
    private static final long LARGE_FILE = 32 << 20;
    private static final Pattern OWN_FILE = Pattern.compile("(" + Segment.FILE_NAME + "|" + ModelFiles.CHECKPOINT + "|"
            + Pattern.quote(ModelFiles.FINISHED) + ")(\\.[0-9a-f]{16}\\.draft)?");

    /** The row stores of training and of runs that score, and what a cluster shares. */
    private static final Pattern OWN_FOLDER = Pattern.compile(
            STORE + "|" + StreamFolder.NAME + "|" + Generations.FOLDER + "|sparrow-(store|starting)-[-0-9a-f]+");

    private static final Set<String> HARMLESS = Set.of(FolderLock.FILE_NAME, ".DS_Store", "lost+found");

    private final Path folder;
    private final ModelFiles files;
    private final FolderLock lock;
    private final boolean created;

    /** Segments that no manifest names yet. Other threads may be writing them. */
    private final Set<String> unpublished = ConcurrentHashMap.newKeySet();

    private ModelFolder(Path folder, FolderLock lock, boolean created) {
        this.folder = folder;
        this.lock = lock;
        this.created = created;
        files = new ModelFiles(folder);
    }

    public static ModelFolder claim(Path folder) {
        try {
            boolean created = !Files.isDirectory(folder);
            FileIo.createFolders(folder);
            // Anyone may have a report.html, so it is ours only where a run has been.
            boolean used = Files.exists(folder.resolve(FolderLock.FILE_NAME))
                    || Files.exists(folder.resolve(ModelFiles.FINISHED));
            for (Path entry : FileIo.list(folder)) {
                String name = FileIo.nameOf(entry);
                if (!OWN_FILE.matcher(name).matches()
                        && !isHarmless(name)
                        && !(used && REPORT_FILE.matcher(name).matches())
                        && !(used && SEARCH_FILE.matcher(name).matches())
                        && !(OWN_FOLDER.matcher(name).matches() && Files.isDirectory(entry))) {
                    throw new BadInputException(folder + " holds " + Wording.quote(name)
                            + ", which is no part of a Sparrow model. Choose an empty or new folder for --out.");
                }
            }
            FolderLock lock = FolderLock.tryAcquire(folder)
                    .orElseThrow(() -> new BadInputException(
                            "Another run is training in " + folder + ". Wait for it, or choose another --out."));
            return new ModelFolder(folder, lock, created);
        } catch (IOException e) {
            throw Wording.cannot("write to", folder, e);
        }
    }

    /** Whether a folder with this entry may still be taken over. NFS leaves such a file while a deleted one is open. */
    public static boolean isHarmless(String name) {
        return HARMLESS.contains(name) || name.startsWith(".nfs");
    }

    /** Refuses to write some other file into a model's folder, where it could replace a part of the model. */
    public static void requireOutside(Path file) {
        var beside = new ModelFiles(requireNonNull(
                file.toAbsolutePath().resolveSibling(ModelFiles.FINISHED).getParent()));
        if (beside.hasSave()) {
            throw new BadInputException(
                    file + " is inside a model's folder, which has to hold nothing else. Choose another --out.");
        }
    }

    @Override
    public Path path() {
        return folder;
    }

    public ModelFiles files() {
        return files;
    }

    /** Drops what killed runs left half done. While a manifest cannot be read, any segment may be one of its own. */
    public void dropLeftovers() {
        Set<String> kept = new HashSet<>();
        boolean known = !Files.exists(files.finished()) || keep(files.finished(), kept);
        for (Path checkpoint : files.checkpoints()) {
            known &= keep(checkpoint, kept);
        }
        drop(known ? name -> !kept.contains(name) : name -> name.endsWith(".draft"));
    }

    /** Moves the segments that nodes wrote into this folder. */
    public void adopt(GenerationFolder generation, List<Segment> segments) {
        try (var listing = FileChannel.open(folder)) {
            for (Segment segment : segments) {
                if (!Segment.FILE_NAME.matcher(segment.file()).matches()
                        || Files.size(generation.path().resolve(segment.file())) != segment.bytes()) {
                    throw new IOException("a node's segment is not what the node said it wrote");
                }
                unpublished.add(segment.file());
                Files.move(
                        generation.path().resolve(segment.file()),
                        folder.resolve(segment.file()),
                        StandardCopyOption.ATOMIC_MOVE);
            }
            listing.force(true);
        } catch (IOException e) {
            throw Wording.cannot("save the model in", folder, e);
        }
    }

    @Override
    public Segment write(String run, long step, Content content) {
        String name = Segment.newName(run);
        var described = new AtomicReference<Segment>();
        try {
            unpublished.add(name);
            FileIo.publish(folder.resolve(name), channel -> {
                var writer = new SegmentWriter(channel);
                content.writeTo(writer);
                described.set(writer.finish(name, step));
            });
            return requireNonNull(described.get());
        } catch (IOException e) {
            throw Wording.cannot("save the model in", folder, e);
        }
    }

    /** Keeps a run's events beside its weights, for as long as a manifest names them. */
    public Segment writeEvents(String run, FileIo.Content content) {
        String name = Segment.newName(run);
        Path file = folder.resolve(name);
        try {
            unpublished.add(name);
            FileIo.publish(file, content);
            return new Segment(name, 0, Files.size(file), HexFormat.fromHexDigitsToLong(FileIo.checksumOf(file)));
        } catch (IOException e) {
            throw Wording.cannot("save the events in", folder, e);
        }
    }

    /** Makes the segments of another folder part of this one: as links or, on another disk, as copies. */
    void borrow(Path other, List<Segment> segments) {
        try (var listing = FileChannel.open(folder)) {
            for (Segment segment : segments) {
                Path own = folder.resolve(segment.file());
                if (!Files.exists(own)) {
                    unpublished.add(segment.file());
                    linkOrCopy(other.resolve(segment.file()), own);
                }
            }
            listing.force(true);
        } catch (IOException e) {
            throw Wording.cannot("save the model in", folder, e);
        }
    }

    /** Publishes a finished model that has been read back. */
    void finish(Manifest manifest) {
        dropReport();
        publish(manifest, files.finished());
    }

    /** Keeps only the finished model. */
    public void dropAllBut(Manifest manifest) {
        Set<String> kept = new HashSet<>(Set.of(ModelFiles.FINISHED));
        manifest.segments().forEach(segment -> kept.add(segment.file()));
        unpublished.clear();
        drop(name -> !kept.contains(name));
    }

    /** Publishes a checkpoint, and only then drops the oldest but the best, and any after the one that it follows, which the run has gone back on. */
    Path checkpoint(Manifest manifest, long stepBefore) {
        String run = manifest.progress().run();
        publish(manifest, files.checkpoint(run, manifest.step()));
        Set<String> kept = new HashSet<>();
        int count = 0;
        for (Path file : files.checkpoints()) {
            if (count < CHECKPOINTS_KEPT
                    && (ModelFiles.stepOf(file) == manifest.step() || ModelFiles.stepOf(file) <= stepBefore)
                    && keep(file, kept)) {
                count++;
            }
        }
        manifest.progress().best().ifPresent(best -> keep(files.checkpoint(run, best.step()), kept));
        drop(name -> name.contains(run) && !kept.contains(name));
        return files.checkpoint(run, manifest.step());
    }

    /** A run that saved nothing leaves no new folder behind. */
    @Override
    public void close() {
        try (lock) {
            Set<String> abandoned = Set.copyOf(unpublished);
            unpublished.clear();
            drop(abandoned::contains);
            if (created && FileIo.list(folder).size() == 1) {
                Files.delete(folder.resolve(FolderLock.FILE_NAME));
                Files.delete(folder);
            }
        } catch (IOException e) {
            throw Wording.cannot("tidy", folder, e);
        }
    }

    /** A new model must never stand beside the report of the one before. */
    private void dropReport() {
        for (String name : List.of(REPORT, TRACE, SCHEMA, QUALITY)) {
            try {
                Files.deleteIfExists(folder.resolve(name));
            } catch (IOException _) {
                // It must not cost the model. Writing the new report meets the same obstacle, and names it.
            }
        }
    }

    private void publish(Manifest manifest, Path file) {
        // Should the last sync fail, the manifest may be there all the same.
        manifest.segments().forEach(segment -> unpublished.remove(segment.file()));
        try {
            manifest.write(file);
        } catch (IOException e) {
            throw Wording.cannot("save the model in", folder, e);
        }
    }

    private static void linkOrCopy(Path from, Path to) throws IOException {
        try {
            Files.createLink(to, from);
        } catch (IOException | UnsupportedOperationException _) {
            FileIo.publish(to, channel -> Files.copy(from, Channels.newOutputStream(channel)));
        }
    }

    /** To free a large file's space takes long. That happens when it is closed, so another thread closes it. */
    private static void delete(Path file) throws IOException {
        if (!Files.isRegularFile(file) || Files.size(file) < LARGE_FILE) {
            Files.delete(file);
            return;
        }
        var open = FileChannel.open(file);
        try {
            Files.delete(file);
        } finally {
            Thread.ofPlatform().name("sparrow-delete").start(new FutureTask<>(() -> {
                open.close();
                return file;
            }));
        }
    }

    private static boolean keep(Path manifest, Set<String> kept) {
        try {
            Manifest.read(manifest).segments().forEach(segment -> kept.add(segment.file()));
            kept.add(FileIo.nameOf(manifest));
            return true;
        } catch (BadInputException e) {
            if (e.getCause() instanceof IOException) {
                throw e;
            }
            return false;
        }
    }

    /** Manifests go before segments, so that none is ever left without its own. */
    private void drop(Predicate<String> unwanted) {
        try {
            List<Path> doomed = FileIo.list(folder).stream()
                    .filter(file -> OWN_FILE.matcher(FileIo.nameOf(file)).matches()
                            && unwanted.test(FileIo.nameOf(file))
                            && unpublished.stream().noneMatch(FileIo.nameOf(file)::startsWith))
                    .sorted(Comparator.comparing(file -> !FileIo.nameOf(file).endsWith(".manifest")))
                    .toList();
            for (Path file : doomed) {
                delete(file);
            }
        } catch (IOException e) {
            throw Wording.cannot("tidy", folder, e);
        }
    }
}
