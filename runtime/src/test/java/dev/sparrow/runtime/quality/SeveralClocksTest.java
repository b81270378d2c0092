package dev.sparrow.runtime.quality;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.model.Scorer;
import dev.sparrow.model.internal.export.ExportWriter;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.runtime.Trainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clicks fall with an article's age, which is the distance between two Unix times. */
class SeveralClocksTest {
    private static final long DAY = 86_400;
    private static final List<String> COLUMNS = List.of("signed_up", "published_ms", "shown_at", "expires_at");

    private record Event(Map<String, Object> cells, double chance, boolean clicked) {}

    @TempDir
    static Path folder;

    private static Models.Trained model;

    @BeforeAll
    static void train() throws IOException {
        model = train(Trainer.on(write("first.csv", events(0, 20))), "first");
    }

    @Test
    void rowsOfWeeksLaterGetTheirTrueChances() {
        assertRight(model, events(60, 20));
    }

    @Test
    void aFrozenSchemaMeasuresFromTheLeadToo() throws IOException {
        Trainer trainer = Trainer.on(write("frozen.csv", events(30, 20)))
                .config(model.folder().resolve("schema.conf"));
        assertRight(train(trainer, "frozen"), events(90, 20));
    }

    @Test
    void furtherTrainingLearnsOfOlderArticles() throws IOException {
        Models.Trained young = train(Trainer.on(write("young.csv", events(0, 8))), "young");
        Models.Trained next =
                train(Trainer.on(write("next.csv", events(30, 20))).from(young.folder()), "next");
        assertRight(next, events(90, 20));
    }

    @Test
    void theScorerAgreesWithEvalWhicheverTimesAreShared() throws IOException {
        List<Event> later = events(60, 20).subList(0, 200);
        double logLoss = model.on(write("few.csv", later)).logLoss().orElseThrow();
        try (Scorer scorer = Scorer.open(export(model))) {
            for (Set<String> names : List.of(
                    Set.<String>of(), Set.of("shown_at"), Set.of("published_ms"), Set.of("shown_at", "published_ms"))) {
                double sum = 0;
                for (Event event : later) {
                    Map<String, Object> shared = new HashMap<>();
                    Map<String, Object> own = new HashMap<>(event.cells());
                    names.forEach(name -> shared.put(name, String.valueOf(own.remove(name))));
                    double score = scorer.score(shared, List.of(own, own))[1];
                    assertThat(score).isCloseTo(scorer.score(event.cells()), within(1e-6));
                    sum -= Math.log(event.clicked() ? score : 1 - score);
                }
                assertThat(sum / later.size()).isCloseTo(logLoss, within(1e-6));
            }
        }
    }

    private static void assertRight(Models.Trained trained, List<Event> later) {
        try (Scorer scorer = Scorer.open(export(trained))) {
            double error = later.stream()
                    .mapToDouble(event -> Math.abs(scorer.score(event.cells()) - event.chance()))
                    .average()
                    .orElseThrow();
            assertThat(error).isLessThan(0.04);
        }
    }

    /** Four weeks of events. All users signed up in one week, which is a narrower spread than that of the events. */
    private static List<Event> events(int firstDay, int oldestDays) {
        var random = new Random(firstDay);
        List<Event> events = new ArrayList<>();
        for (int row = 0; row < 8000; row++) {
            long shown = 1_700_000_000 + firstDay * DAY + row * 300L;
            long age = random.nextLong(oldestDays * DAY);
            boolean isDated = random.nextInt(10) > 0;
            double chance = 1 / (1 + Math.exp(isDated ? 0.25 * (double) age / DAY - 1 : 1));
            events.add(new Event(
                    Map.of(
                            "signed_up",
                            1_690_000_000 + new Random(random.nextInt(50)).nextLong(7 * DAY),
                            "published_ms",
                            isDated ? (Object) ((shown - age) * 1000) : "",
                            "shown_at",
                            shown,
                            "expires_at",
                            shown + random.nextLong(30 * DAY)),
                    chance,
                    random.nextDouble() < chance));
        }
        return events;
    }

    private static Path write(String name, List<Event> events) throws IOException {
        List<String> lines = new ArrayList<>(List.of("y," + String.join(",", COLUMNS)));
        for (Event event : events) {
            List<String> cells = COLUMNS.stream()
                    .map(column -> String.valueOf(event.cells().get(column)))
                    .toList();
            lines.add((event.clicked() ? "1," : "0,") + String.join(",", cells));
        }
        return Files.write(folder.resolve(name), lines);
    }

    private static Path export(Models.Trained trained) {
        Path file = folder.resolve(trained.folder().getFileName() + ".sparrow");
        try (var saved = SavedModel.open(trained.folder())) {
            ExportWriter.write(saved, 32, file);
        }
        return file;
    }

    private static Models.Trained train(Trainer trainer, String name) {
        return Models.train(trainer.label("y"), folder.resolve(name));
    }
}
