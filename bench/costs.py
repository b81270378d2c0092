"""Times a set of plans, and prints the costs for the planner's `Work`, and the `Speeds` that go with them."""

import argparse
from statistics import median

import numpy as np

from steps import FITTED, Step, timed

# Kinds of work that always come together cannot be told apart, so each cost is drawn a little to the one on record.
PULL = 0.05
ROUNDS = 200


def fit(steps: list[Step], recorded: dict[str, float]) -> dict[str, float]:
    """Gauss-Newton on the logarithms, so that errors count as ratios and no cost turns negative."""
    amounts = np.array([[step.work[kind] for kind in recorded] for step in steps])
    measured = np.log([1e9 * step.measured for step in steps])
    first = np.log(list(recorded.values()))
    costs = first.copy()
    for _ in range(ROUNDS):
        parts = amounts * np.exp(costs)
        totals = parts.sum(axis=1)
        slopes = np.vstack([parts / totals[:, None], PULL * np.eye(len(costs))])
        errors = np.concatenate([measured - np.log(totals), PULL * (first - costs)])
        costs += 0.2 * np.linalg.lstsq(slopes, errors)[0]
    return dict(zip(recorded, np.exp(costs), strict=True))


def describe(steps: list[Step], costs: dict[str, float]) -> None:
    for step in steps:
        fitted = sum(step.work[kind] * nanos for kind, nanos in costs.items()) / 1e9
        print(f"{step.plan.name}: {1e3 * step.measured:.2f} ms, fitted {fitted / step.measured:.2f} times that")
    for kind, nanos in costs.items():
        print(f"{kind}: {nanos:.3g} ns")
    for kind in steps[0].speeds:
        print(f"{kind}: {median(step.speeds[kind] for step in steps):.3g} ns")


def main() -> None:
    argparse.ArgumentParser(prog="bench/run costs", description=__doc__).parse_args()
    steps, recorded = timed(FITTED)
    describe(steps, fit(steps, recorded))


if __name__ == "__main__":
    main()
