package dev.sparrow.data.internal.source;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Pattern;

/** What a file is, by its first bytes. Its name plays no part. */
enum Format {
    GZIP("gzip", "\\x1f\\x8b"),
    ZSTD("zstd", "\\x28\\xb5\\x2f\\xfd|[\\x50-\\x5f]\\x2a\\x4d\\x18"),
    PARQUET("Parquet", "PAR1(?![\\w,;\\t| ])"),
    ZIP("a ZIP archive or an Excel workbook", "PK\\x03\\x04"),
    OLD_EXCEL("an Excel workbook", "\\xd0\\xcf\\x11\\xe0"),
    BZIP2("packed with bzip2", "BZh\\d1AY"),
    XZ("packed with xz", "\\xfd7zXZ"),
    LZ4("packed with LZ4", "\\x04\\x22\\x4d\\x18"),
    TAR("a tar archive", "(?s).{257}ustar[\\x00 ]"),
    AVRO("Avro", "Obj\\x01"),
    ORC("ORC", "ORC[\\x00-\\x08\\x11]"),
    ARROW("Arrow", "ARROW1\\x00"),
    TEXT("text", "");

    static final int SIGNATURE_BYTES = 512;

    private final String description;
    private final Pattern signature;

    Format(String description, String signature) {
        this.description = description;
        this.signature = Pattern.compile(signature);
    }

    static Format of(byte[] start) {
        String text = new String(start, StandardCharsets.ISO_8859_1);
        return Arrays.stream(values())
                .filter(format -> format.signature.matcher(text).lookingAt())
                .findFirst()
                .orElseThrow();
    }

    String description() {
        return description;
    }
}
