package dev.sparrow.runtime.internal.report;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Retrieval;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** Lays a report out as one page, which has no script and loads nothing. */
final class Page {
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en">
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            """;

    private Page() {}

    static String of(RunReport report, SampleFindings findings) {
        return of(
                report,
                "Sparrow: a model of "
                        + Wording.some(report.evaluation().targets().names()),
                QualityCards.of(report, findings));
    }

    static String ofEvents(RunReport report) {
        Retrieval columns = report.model().retrieval().orElseThrow();
        return of(
                report,
                "Sparrow: " + Wording.quote(columns.item()) + " for each " + Wording.quote(columns.user()),
                RankingCards.of(report.result()));
    }

    private static String of(RunReport report, String title, List<Element> quality) {
        Element main = Element.of("main")
                .add(Element.of("h1").text(title))
                .add(quality)
                .add(SetupCards.of(report))
                .add(TrainingCards.of(report))
                .add(PipelineCards.of(report))
                .add(Cards.note("Weights digest " + report.result().weightsDigest()));
        return HEAD + Element.of("title").text(title) + "\n<style>\n" + style() + "</style>\n" + main + "\n</html>\n";
    }

    private static String style() {
        try (InputStream css =
                Objects.requireNonNull(Page.class.getResourceAsStream("page.css"), "page.css is missing")) {
            return new String(css.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
