package dev.sparrow.config.internal;

/** Ids whose chances fall with a power of their rank, taken as a smooth curve. */
record PowerLaw(double ids, double skew) {
    /** The ids that are expected at least once count in full; each draw of another is taken as a new one. */
    double distinctIn(double draws) {
        double all = mass(ids, skew);
        double common = Math.min(ids, StrictMath.pow(draws / all, 1 / Math.max(skew, 0.01)));
        return Math.min(Math.min(draws, ids), common + draws * (1 - mass(common, skew) / all));
    }

    double repeatChance() {
        double all = mass(ids, skew);
        return Math.min(1, mass(ids, 2 * skew) / (all * all));
    }

    private static double mass(double ranks, double exponent) {
        double power = 1 - exponent;
        return Math.abs(power) < 1e-9
                ? StrictMath.log1p(ranks)
                : StrictMath.expm1(power * StrictMath.log1p(ranks)) / power;
    }
}
