package dev.sparrow.runtime.internal.report;

import static dev.sparrow.runtime.internal.report.Cards.bar;
import static dev.sparrow.runtime.internal.report.Cards.beside;
import static dev.sparrow.runtime.internal.report.Cards.card;
import static dev.sparrow.runtime.internal.report.Cards.divider;
import static dev.sparrow.runtime.internal.report.Cards.note;
import static dev.sparrow.runtime.internal.report.Cards.row;

import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.planner.internal.PlanText;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** The part of the page that says where the tables lay, and where the time went. */
final class PipelineCards {
    private PipelineCards() {}

    static List<Element> of(RunReport report) {
        Timeline timeline = report.history().timeline();
        List<Element> parts = new ArrayList<>(List.of(divider("Pipeline")));
        List<Element> shares = new ArrayList<>();
        if (!timeline.steps().isEmpty()) {
            var bottleneck = new Bottleneck(timeline);
            parts.add(Element.of("p", "verdict").text(bottleneck.line()));
            parts.addAll(card("Streams", StreamChart.of(timeline)));
            shares.addAll(card(
                    "Where compute's time went",
                    EnumSet.allOf(Bottleneck.Use.class).stream()
                            .filter(use -> bottleneck.share(use) > 0)
                            .map(use -> bar(use.label, bottleneck.share(use)))
                            .toList()));
        }
        shares.addAll(card("Hit rates by tier", tiers(report)));
        parts.addAll(beside(shares));
        parts.addAll(card("Time of a step", step(report)));
        parts.addAll(card("Plan", plan(report.plan())));
        return parts;
    }

    private static List<Element> step(RunReport report) {
        double rate = report.result().examplesPerSecond();
        Optional<Double> predicted = report.predicted().predictedStepSeconds();
        if (predicted.isEmpty() || rate == 0) {
            return List.of();
        }
        double measured = report.settings().train().batchSize() / rate;
        double longest = Math.max(measured, predicted.get());
        BiFunction<String, Double, Element> time =
                (name, seconds) -> bar("bar", name, seconds / longest, PlanText.millis(seconds));
        return List.of(
                time.apply("Measured", measured),
                time.apply("Predicted", predicted.get()),
                note("The prediction is made of " + PlanText.parts(report.predicted())
                        + ". It is for a run that has warmed up, so one of a few seconds is slower."));
    }

    private static List<Element> tiers(RunReport report) {
        long rows = Tier.rowsUsed(report.counts());
        if (rows == 0) {
            return List.of();
        }
        List<Element> parts = new ArrayList<>();
        for (Tier tier : Tier.values()) {
            parts.add(bar(tier.title(), tier.share(report.counts())));
        }
        parts.add(note(Wording.format(
                "Of %,d rows that steps used from tables on SSD. The store read %s and wrote %s.",
                rows, Wording.bytes((double) countOf(report, Count.BYTES_READ)), Wording.bytes((double)
                        countOf(report, Count.BYTES_WRITTEN)))));
        return parts;
    }

    private static List<Element> plan(Plan plan) {
        if (plan.tables().isEmpty()) {
            return List.of();
        }
        Element table = Element.of("table").add(row("th", "table", "rows", "dim", "sharding", "where", "why"));
        for (Plan.TablePlan placed : plan.tables()) {
            table.add(row(
                    "td",
                    Wording.printable(placed.table().name()),
                    placed.table().isExact()
                            ? "exact"
                            : Wording.count(placed.table().rows()),
                    String.valueOf(placed.table().dim()),
                    Wording.spelling(placed.sharding()),
                    placed.shards().stream()
                            .filter(shard -> !shard.isEmpty())
                            .map(shard -> where(placed.table(), shard))
                            .collect(Collectors.joining("\n")),
                    placed.reason()));
        }
        Element devices = Element.of("p", "note");
        for (int index = 0; index < plan.devices().size(); index++) {
            Plan.DevicePlan device = plan.devices().get(index);
            devices.text(Wording.format(
                    "Device %d may fill %s of its %s. ",
                    index, Wording.bytes((double) device.bytes()), Wording.bytes((double) device.budget())));
        }
        return List.of(Element.of("div", "wide").add(table), devices);
    }

    private static String where(TableSpec table, Plan.Placement shard) {
        if (table.isExact()) {
            return "device " + shard.device() + ": " + Wording.count(shard.cacheRows()) + " × " + shard.columns()
                    + " in memory, and any more on SSD";
        }
        return "device " + shard.device() + ": " + Wording.count(shard.rows()) + " × " + shard.columns()
                + (shard.storage() == Storage.SSD
                        ? " on SSD, " + Wording.count(shard.cacheRows(), "row") + " cached"
                        : " in memory");
    }

    private static long countOf(RunReport report, Count count) {
        return report.counts().getOrDefault(count, 0L);
    }
}
