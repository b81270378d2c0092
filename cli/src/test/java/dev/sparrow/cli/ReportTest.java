package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.testing.JsonObject;
import dev.sparrow.runtime.testing.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @TempDir
    Path folder;

    private Path model;
    private Path page;

    @BeforeEach
    void nameFiles() {
        model = folder.resolve("model");
        page = model.resolve("report.html");
    }

    @Test
    void aShardedRunOnSsdShowsItsTiersAndTheOrderOfItsStreams() throws IOException {
        JsonObject result = train(
                        Sparrow.generate(folder, 8000),
                        Sparrow.set(
                                "train.batch-size=20",
                                "train.epochs=1",
                                "train.holdout=0.25",
                                "devices=2",
                                "tables.default.storage=ssd",
                                "tables.default.cache-rows=64"),
                        "--json")
                .json();

        assertThat(Files.readString(page))
                .contains(
                        "limited this run",
                        "rows cached",
                        Wording.format("%.4f", result.getDouble("auc")),
                        Wording.format("%.1f%%", 100 * result.getDouble("cache_hit_rate")))
                .doesNotContain("NaN", "Infinity", "<script", "href", "src=", "url(", "@import");
        Trace trace = Trace.in(model);
        assertThat(trace.devices()).isEqualTo(2);
        List<Long> steps = trace.steps();
        assertThat(steps)
                .hasSizeBetween(100, 128)
                .isEqualTo(LongStream.rangeClosed(steps.getFirst(), steps.getLast())
                        .boxed()
                        .toList());
        assertThat(steps.getFirst()).isGreaterThan(result.getLong("steps") / 2);
        assertThat(trace.slices())
                .extracting(Trace.Slice::name)
                .contains("wait for L2 and SSD", "wait for other devices");
        for (List<Trace.Slice> ofDevice : trace.slices().stream()
                .collect(Collectors.groupingBy(Trace.Slice::process))
                .values()) {
            for (long step : steps.subList(0, steps.size() - 1)) {
                assertThat(named(ofDevice, "prefetch", step).getLast().endNanos())
                        .isLessThanOrEqualTo(named(ofDevice, "lookup and forward", step)
                                .getFirst()
                                .startNanos());
                assertThat(named(ofDevice, "prefetch", step + 1).getLast().endNanos())
                        .isLessThanOrEqualTo(named(ofDevice, "sparse update", step)
                                .getFirst()
                                .startNanos());
            }
        }
    }

    @Test
    void qualityComesFirstAndNoCardIsEmpty() throws IOException {
        Path log = Sparrow.generate(folder, 2000);
        JsonObject result = train(
                        log, Sparrow.set("model.kind=dlrm", "train.epochs=1", "model.dropout=0.125"), "--json")
                .json();

        assertThat(Files.readString(page))
                .containsSubsequence(
                        Wording.format("constant baseline %.4f", result.getDouble("constant_log_loss")),
                        "<h2>Calibration",
                        "Importance",
                        "<h2>Columns",
                        "model.dropout</span><b>0.125",
                        "Left at their defaults",
                        "train.seed",
                        "<h2>Log loss",
                        "limited this run",
                        "<h2>Time of a step",
                        "Measured",
                        "Predicted",
                        Wording.format("%,.2f ms", 1e3 * result.getDouble("plan.predicted_step_seconds")),
                        "<h2>Plan")
                .doesNotContain("Hit rates", "</h2></section>");

        train(log, Sparrow.set("model.kind=dlrm", "train.epochs=1", "train.holdout=0"))
                .succeeded();
        assertThat(page)
                .content()
                .contains("has not been measured")
                .doesNotContain("Calibration", "Importance", "undefined");
    }

    @Test
    void theCurvesOfARunWithSetEpochsEndNearItsTestFigures() throws IOException {
        var result = Trainer.on(Sparrow.generate(folder, 60_000))
                .label("label")
                .set("train.epochs", "1")
                .train(model);

        List<Double> loss = curve("Log loss", "training");
        List<Double> auc = curve("AUC", "training");
        assertThat(meanOfLastFifth(loss)).isCloseTo(result.logLoss().orElseThrow(), within(0.03));
        assertThat(meanOfLastFifth(auc))
                .isCloseTo(result.auc().orElseThrow(), within(0.03))
                .isGreaterThan(auc.getFirst() + 0.05);
    }

    @Test
    void aRunThatStopsEarlyKeepsTheCurvesAndTheTimelineOfItsTraining() throws IOException {
        Sparrow.Outcome outcome = train(Sparrow.generate(folder, 8000), Sparrow.set("train.epochs=auto"))
                .succeeded();

        assertThat(outcome.out()).contains(page.toString());
        assertThat(outcome.err()).contains("no longer improves");
        assertThat(curve("AUC", "validation")).isNotEmpty().isEqualTo(numbersIn(outcome.err(), "an AUC of (0\\.\\d+)"));
        assertThat(Trace.in(model).steps()).isNotEmpty();
    }

    @Test
    void columnNamesAndValuesStayText() throws IOException {
        String column = "</pre><img src=x>&amp;\\";
        String label = "</title><script>a()</script>";
        String positive = "<b onclick='a()'>\"";
        Path log = folder.resolve("log.tsv");
        Files.writeString(
                log,
                IntStream.range(0, 400)
                        .mapToObj(row ->
                                "id" + row % 7 + "\tkind" + row % 5 + "\t" + (row % 4 == 0 ? positive : "<!--") + "\n")
                        .collect(Collectors.joining("", column + "\tkind\t" + label + "\n", "")));

        Trainer.on(log).label(label).set("train.epochs", "1").train(model);

        assertThat(Files.readString(page))
                .contains(
                        "&lt;/pre&gt;&lt;img src=x&gt;&amp;amp;\\",
                        "&lt;/title&gt;&lt;script&gt;",
                        "&lt;b onclick='a()'&gt;&quot;")
                .doesNotContain("<img", "<script", "<b on", "<!--");
        assertThat(String.join("\n", Trace.in(model).events().getFirst().getStringList("args.columns")))
                .contains(column, label, positive);
    }

    @Test
    void resumingAFinishedRunKeepsItsReportAndANewRunReplacesIt() throws IOException {
        Path log = Sparrow.generate(folder, 500);
        train(log, Sparrow.set("train.epochs=1")).succeeded();
        String first = Files.readString(page);
        Trace trace = Trace.in(model);

        train(log, Sparrow.set("train.epochs=1"), "--resume").succeeded();
        assertThat(page).hasContent(first);
        assertThat(Trace.in(model)).isEqualTo(trace);

        Files.delete(page);
        train(log, Sparrow.set("train.epochs=1"), "--resume").succeeded();
        assertThat(page).content().contains("trained no steps");

        String digest = train(log, Sparrow.set("train.epochs=2"), "--json").digest();
        assertThat(page).content().contains(digest);
    }

    @Test
    void aReportThatCannotBeWrittenCostsNoModel() throws IOException {
        Path log = Sparrow.generate(folder, 500);
        train(log, Sparrow.set("train.epochs=1")).succeeded();
        Files.delete(page);
        Files.createDirectories(page.resolve("in the way"));

        Sparrow.Outcome outcome = train(log, Sparrow.set("train.epochs=2"), "--json");

        assertThat(outcome.err()).contains("its report is not", page.toString()).doesNotContain("The report is in");
        assertThat(Sparrow.run("inspect", model, "--json").digest()).isEqualTo(outcome.digest());
    }

    @Test
    void someoneElsesReportIsLeftAlone() throws IOException {
        Files.createDirectories(model);
        Files.writeString(page, "mine");

        train(Sparrow.generate(folder, 500)).refusedWith("report.html", "no part of a Sparrow model");
        assertThat(page).hasContent("mine");
    }

    private Sparrow.Outcome train(Path log, Object... more) {
        return Sparrow.run("train", log, "--label", "label", "--out", model, List.of(more));
    }

    /** The values that a series shows under the pointer. */
    private List<Double> curve(String heading, String series) throws IOException {
        String html = Files.readString(page);
        int start = html.indexOf("<g class=\"" + series + "\">", html.indexOf("<h2>" + heading + "</h2>"));
        return numbersIn(html.substring(start, html.indexOf("</g>", start)), "<title>([\\d.]+) at step");
    }

    private static List<Double> numbersIn(String text, String pattern) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> Double.valueOf(match.group(1)))
                .toList();
    }

    private static double meanOfLastFifth(List<Double> values) {
        return values.stream().skip(values.size() * 4L / 5).collect(Collectors.averagingDouble(value -> value));
    }

    private static List<Trace.Slice> named(List<Trace.Slice> slices, String name, long step) {
        return slices.stream()
                .filter(slice -> slice.name().equals(name) && slice.step() == step)
                .toList();
    }
}
