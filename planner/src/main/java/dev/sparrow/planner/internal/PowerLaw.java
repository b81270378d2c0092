package dev.sparrow.planner.internal;

/** Ids whose chances fall with a power of their rank, taken as a smooth curve. */
record PowerLaw(double ids, double skew) {
    /** The share of draws that fall outside the most common ids. */
    double beyond(double common) {
        return 1 - mass(Math.min(common, ids)) / mass(ids);
    }

    /** The ids that are expected at least once count in full; each draw of another is taken as a new one. */
    double distinctIn(double draws) {
        double common = Math.min(ids, StrictMath.pow(draws / mass(ids), 1 / Math.max(skew, 0.01)));
        return Math.min(Math.min(draws, ids), common + draws * beyond(common));
    }

    private double mass(double ranks) {
        double power = 1 - skew;
        return Math.abs(power) < 1e-9
                ? StrictMath.log1p(ranks)
                : StrictMath.expm1(power * StrictMath.log1p(ranks)) / power;
    }
}
