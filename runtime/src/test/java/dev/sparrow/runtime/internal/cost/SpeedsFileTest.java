package dev.sparrow.runtime.internal.cost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.BadInputException;
import dev.sparrow.planner.internal.Speeds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpeedsFileTest {
    private static final Instant NOON = Instant.parse("2026-01-01T12:00:00Z");
    private static final Speeds FIRST = new Speeds(1, 2, 3, 4);
    private static final Speeds SECOND = new Speeds(5, 6, 7, 8);

    @TempDir
    Path folder;

    @Test
    void speedsAreKeptForADayAndForOneKindOfMachine() {
        var file = new SpeedsFile(folder.resolve("new/speeds.json"));

        assertThat(file.speeds("a", NOON, () -> FIRST)).isEqualTo(FIRST);
        assertThat(file.speeds("a", NOON.plusSeconds(3600), () -> SECOND)).isEqualTo(FIRST);
        assertThat(file.speeds("b", NOON, () -> SECOND)).isEqualTo(SECOND);
        assertThat(file.speeds("b", NOON.plus(Duration.ofHours(25)), () -> FIRST))
                .isEqualTo(FIRST);
    }

    @Test
    void aDamagedFileIsReplaced() throws IOException {
        var file = new SpeedsFile(Files.writeString(folder.resolve("speeds.json"), "{\"machine\": 3"));

        assertThat(file.speeds("a", NOON, () -> FIRST)).isEqualTo(FIRST);
        assertThat(file.speeds("a", NOON, () -> SECOND)).isEqualTo(FIRST);
    }

    @Test
    void withAFolderThatCannotBeWrittenEachProcessMeasures() throws IOException {
        var file = SpeedsFile.in(Map.of(
                "XDG_CACHE_HOME", Files.createFile(folder.resolve("plain")).toString()));

        assertThat(file.path()).isEqualTo(folder.resolve("plain/sparrow/speeds.json"));
        assertThat(file.speeds("a", NOON, () -> FIRST)).isEqualTo(FIRST);
        assertThat(file.speeds("a", NOON, () -> SECOND)).isEqualTo(SECOND);
    }

    @Test
    void aProbeThatIsRefusedItsFileGivesTheRecordedSpeedsAndKeepsNone() {
        var file = new SpeedsFile(folder.resolve("speeds.json"));

        assertThat(file.speeds("a", NOON, () -> {
                    throw new BadInputException("Cannot write");
                }))
                .isEqualTo(Speeds.RECORDED);
        assertThat(file.path()).doesNotExist();
    }
}
