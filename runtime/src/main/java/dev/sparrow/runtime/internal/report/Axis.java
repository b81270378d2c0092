package dev.sparrow.runtime.internal.report;

import dev.sparrow.config.internal.Wording;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Maps a range of values to a range of pixels, with ticks at round values. */
record Axis(double low, double high, double fromPixel, double toPixel) {
    private static final int MOST_TICKS = 6;

    /** A little wider than the values, also when they are all the same. */
    static Axis around(DoubleSummaryStatistics values, double fromPixel, double toPixel) {
        double margin = Math.max(0.04 * (values.getMax() - values.getMin()), 1e-3 * Math.abs(values.getMax()) + 1e-6);
        return new Axis(values.getMin() - margin, values.getMax() + margin, fromPixel, toPixel);
    }

    double pixel(double value) {
        return fromPixel + (value - low) / (high - low) * (toPixel - fromPixel);
    }

    List<Double> ticks() {
        double gap = gap();
        return LongStream.rangeClosed((long) Math.ceil(low / gap), (long) Math.floor(high / gap))
                .mapToObj(tick -> (double) tick * gap)
                .toList();
    }

    String label(double tick) {
        int decimals = (int) Math.max(0, Math.ceil(-Math.log10(gap()) - 1e-9));
        return Wording.format("%,." + decimals + "f", tick);
    }

    private double gap() {
        double least = (high - low) / MOST_TICKS;
        double power = Math.pow(10, Math.floor(Math.log10(least)));
        return DoubleStream.of(power, 2 * power, 5 * power)
                .filter(gap -> gap >= least)
                .findFirst()
                .orElse(10 * power);
    }
}
