package dev.sparrow.model.internal.published;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.config.internal.json.Within;
import dev.sparrow.model.internal.export.LayerKind;
import dev.sparrow.model.internal.saved.Damage;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** How a manifest names a base or a delta: by its file, and by the checksums that end it and its ledger. */
record LayerName(
        String file,
        @JsonProperty("crc32c") @Within(max = 0xffffffffL) long checksum,

        @JsonProperty("ledger_crc32c") @Within(max = 0xffffffffL)
        long ledgerChecksum)
        implements Checked {
    /** Of a layer and of its ledger, whole or being written. The first group is the layer's. */
    static final Pattern FILES =
            Pattern.compile("([0-9a-f]{16}\\.(?:base|delta))(\\.ledger)?(\\.[0-9a-f]{16}\\.draft)?");

    static Path newFile(Path folder, LayerKind kind) {
        return folder.resolve(FileIo.randomName() + (kind == LayerKind.EXPORT ? ".base" : ".delta"));
    }

    @Override
    public void check() {
        if (!FILES.matcher(file).matches()) {
            throw new InvalidFieldException("file", "the name of a base or a delta");
        }
    }

    static void requireChecksum(Path file, long found, long named) {
        if (found != named) {
            throw Damage.in(file, "it is not the file that " + ManifestFile.NAME + " describes");
        }
    }
}
