"""What the runs gave, and the table that sums them up."""

import math
from statistics import median
from typing import NamedTuple


class Reach(NamedTuple):
    """The least ratio to reach. For a time, it is the most, and Sparrow's own time must stay under `ceiling`."""

    ratio: float
    ceiling: float | None = None

    def verdict(self, ratio: float, ours: float, unit: str) -> str:
        if self.ceiling is None:
            target, met = f"{self.ratio}×", ratio >= self.ratio
        else:
            bounds = {f"≤ {self.ratio}×": self.ratio, f"under {amount(self.ceiling)} {unit}": self.ceiling}
            target = ", ".join(text for text, bound in bounds.items() if math.isfinite(bound))
            met = ratio <= self.ratio and ours < self.ceiling
        return f"{target}: {'met' if met else '**short**'}"


class Within(NamedTuple):
    """How far the ratio may be from 1."""

    share: float

    def verdict(self, ratio: float, _ours: float, _unit: str) -> str:
        return f"within {self.share:.0%}: {'met' if abs(ratio - 1) <= self.share else '**short**'}"


class Limits(NamedTuple):
    """The machine's peak FLOP/s, and the bytes that it reads and writes in a second."""

    flops: float
    traffic: float

    def __str__(self) -> str:
        return f"{amount(self.flops / 1e9)} GFLOP/s, {amount(self.traffic / 1e9)} GB/s"


class Pair(NamedTuple):
    """One run of both sides. More is better, except for times and memory.

    `flops` or `traffic` is Sparrow's rate in the terms of `Limits`. A rate on one core is scaled to all of them.
    """

    row: str
    against: str
    unit: str
    ours: float
    theirs: float
    reach: Reach | Within | None = None
    flops: float = 0
    traffic: float = 0

    def __str__(self) -> str:
        return f"{self.row}: {amount(self.ours)} against {amount(self.theirs)} {self.unit}"


def amount(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1}f}"


def share(runs: list[Pair], limits: Limits) -> str:
    if flops := median(run.flops for run in runs):
        return f"{flops / limits.flops:.0%} of FLOP/s"
    if traffic := median(run.traffic for run in runs):
        return f"{traffic / limits.traffic:.0%} of bandwidth"
    return ""


def cells(runs: list[Pair], limits: Limits) -> list[str]:
    first, ratios = runs[0], [run.ours / run.theirs for run in runs]
    ours = median(run.ours for run in runs)
    return [
        first.row,
        f"{amount(ours)} {first.unit}",
        f"{first.against}: {amount(median(run.theirs for run in runs))}",
        f"{median(ratios):.2f}×",
        f"{min(ratios):.2f} to {max(ratios):.2f}",
        first.reach.verdict(median(ratios), ours, first.unit) if first.reach else "",
        share(runs, limits),
    ]


def table(pairs: list[Pair], limits: Limits) -> str:
    rows: dict[str, list[Pair]] = {}
    for pair in pairs:
        rows.setdefault(pair.row, []).append(pair)
    head = ["workload", "Sparrow", "against", "ratio", "spread", "reach", "share of the limit"]
    lines = [head, ["---"] * len(head), *(cells(runs, limits) for runs in rows.values())]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
