package dev.sparrow.model.internal.published;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.config.internal.json.Within;
import dev.sparrow.model.internal.saved.ChecksummedJson;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A published folder's manifest, as it is stored.
 *
 * @param current empty until the first version
 * @param suspectRun the run whose last judged version was worse than the current one
 */
record ManifestFile(
        Optional<Version> current,
        @Within long heldBackVersions,
        Optional<String> heldBackReason,
        Optional<String> suspectRun) {
    static final String NAME = "published.manifest";
    static final ManifestFile EMPTY = new ManifestFile(Optional.empty(), 0, Optional.empty(), Optional.empty());
    private static final ChecksummedJson<ManifestFile> FORMAT =
            new ChecksummedJson<>("published", 1, ManifestFile.class);

    /** The layers are the base, and then its deltas from the oldest. */
    record Version(
            @Within long step,
            String weightsDigest,
            @Within long publishedAtMillis,
            @Within int bits,
            List<LayerName> layers,
            Source source)
            implements Checked {
        @Override
        public void check() {
            if (layers.isEmpty()) {
                throw new InvalidFieldException("layers", "a base and its deltas");
            }
        }
    }

    static ManifestFile read(Path folder) {
        return FORMAT.read(folder.resolve(NAME));
    }

    void write(Path folder) {
        try {
            FORMAT.write(folder.resolve(NAME), this);
        } catch (IOException e) {
            throw Wording.cannot("publish to", folder, e);
        }
    }

    ManifestFile with(Version version) {
        return new ManifestFile(Optional.of(version), heldBackVersions, heldBackReason, Optional.empty());
    }

    ManifestFile withHeldBack(String reason, Optional<String> suspect) {
        return new ManifestFile(current, heldBackVersions + 1, Optional.of(reason), suspect.or(this::suspectRun));
    }

    List<LayerName> layers() {
        return current.map(Version::layers).orElse(List.of());
    }

    Optional<PublishedManifest> summary() {
        return current.map(version -> new PublishedManifest(
                version.step(),
                version.weightsDigest(),
                Instant.ofEpochMilli(version.publishedAtMillis()),
                version.bits(),
                heldBackVersions,
                heldBackReason));
    }
}
