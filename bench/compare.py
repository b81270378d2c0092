"""Runs Sparrow and what it is measured against in turn on the same cores, and prints the ratios of their rates."""

import argparse
import statistics
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import billion
import disk
from sides import DATA, java, log_of, one_core, peer, settings_of, sparrow, train
from workloads import SCORED_BATCHES, WORKLOADS

RATE = "examples_per_second"
TIERED = WORKLOADS["tiered"]


class Pair(NamedTuple):
    """One run of both sides. More is better, except for times and memory."""

    row: str
    against: str
    unit: str
    ours: float
    theirs: float


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def training(name: str, runs: int) -> Iterator[Pair]:
    workload = WORKLOADS[name]
    for _ in range(runs):
        ours = train(workload)[RATE]
        yield Pair(f"`{name}`", "PyTorch", "examples/s", ours, peer("peer.py", name, log_of(workload))[RATE])


def tiered(runs: int, row: str = "`tiered`", *options: str) -> Iterator[Pair]:
    for _ in range(runs):
        on_ssd, in_memory = train(TIERED, *options), train(replace(TIERED, storage="memory"))
        if on_ssd["weights_digest"] != in_memory["weights_digest"]:
            sys.exit("The tiers changed the weights.")
        note(f"L1 hit rate {on_ssd['cache_hit_rate']:.3f}, stall {on_ssd['stall_fraction']:.3f}, {on_ssd['counters']}")
        yield Pair(row, "in memory", "examples/s", on_ssd[RATE], in_memory[RATE])


def direct(runs: int) -> Iterator[Pair]:
    yield from tiered(runs, "`tiered`, direct I/O", "--set", "store.direct-io=true")
    for threads in (1, 16):
        note(f"The disk gives {disk.reads_per_second(DATA, threads):,.0f} random 4 KiB reads/s to {threads} threads.")


def overlap(runs: int) -> Iterator[Pair]:
    def run(depth: int, delay: float) -> dict:
        with settings_of(TIERED) as settings:
            result = java("overlap", log_of(TIERED), settings, depth, delay)
        stages = f"P {result['prefetch_seconds'] * 1e3:.1f} ms, F and D {result['compute_seconds'] * 1e3:.1f} ms"
        note(f"depth {depth}, delay {delay * 1e3:.1f} ms: {stages}")
        return result

    stages, delay = run(0, 0), 0.0
    for _ in range(runs):
        # Each run without overlap shows how far P is from F and D, and so sets the delay of the next pair.
        delay += stages["compute_seconds"] - stages["prefetch_seconds"]
        stages = run(0, delay)
        yield Pair("`overlap`", "depth 0", "examples/s", run(1, delay)[RATE], stages[RATE])


def nodes(runs: int) -> Iterator[Pair]:
    workload = WORKLOADS["kaggle"]
    for _ in range(runs):
        spread = train(workload, "--nodes", "2", "--set", "train.threads=1")
        sent = {name: count / spread["steps"] for name, count in spread["counters"].items() if name.endswith("_sent")}
        note(f"In a step, both nodes together: {sent}")
        yield Pair(
            "`nodes`", "one process", "examples/s", spread[RATE], train(workload, "--set", "train.threads=2")[RATE]
        )


def startup(runs: int) -> Iterator[Pair]:
    for _ in range(runs):
        many, few = java("startup", 10_000), java("startup", 1_000)
        note(f"Loading the classes took another {many['first_seconds']:.2f} s.")
        yield Pair("`startup`", "1,000 tables", "ms", 1e3 * many["seconds"], 1e3 * few["seconds"])
    for memory in ("4G", "64G"):
        note(f"1,000 tables on 128 devices of {memory}: {java('plan', memory)}")


def quantise(runs: int) -> Iterator[Pair]:
    for _ in range(runs):
        ours, theirs = java("quantise"), peer("peer_scoring.py", "quantise")
        for case, seconds in theirs.items():
            way, bits, rows, dim = case.split()
            row = f"`quantise`, {way} {bits} bits, {int(rows):,} × {dim}"
            values = int(rows) * int(dim) / 1e6
            yield Pair(row, "PyTorch", "M values/s", values / ours[case], values / seconds)


def score(runs: int) -> Iterator[Pair]:
    workload = WORKLOADS["small"]
    log = log_of(workload)
    with settings_of(workload) as settings:
        model, export = settings.parent / "model", settings.parent / "model.sparrow"
        sparrow("train", log, "--config", settings, "--out", model)
        sparrow("export", model, "--bits", 8, "--out", export)
        for _ in range(runs):
            with one_core():
                ours, theirs = java("score", export, log), peer("peer_scoring.py", "score", log)
                ranked = java("rank", export, log)
            for rank in ("p50", "p99"):
                yield Pair(
                    f"`score`, 500 candidates, {rank}",
                    "whole rows",
                    "µs",
                    ranked["shared"][rank],
                    ranked["whole"][rank],
                )
            for batch in SCORED_BATCHES:
                rates = (batch / side[str(batch)] for side in (ours, theirs))
                yield Pair(f"`score`, batches of {batch}", "PyTorch", "examples/s", *rates)


def peak_memory(runs: int) -> Iterator[Pair]:
    for _ in range(runs):
        small, large = billion.train(400_000), billion.train(4_000_000)
        note(f"{small}\n{large}")
        yield Pair("`billion`, peak memory", "a tenth of the input", "MiB", large.peak_mib, small.peak_mib)


MEASUREMENTS: dict[str, Callable[[int], Iterator[Pair]]] = {
    "small": partial(training, "small"),
    "kaggle": partial(training, "kaggle"),
    "tiered": tiered,
    "direct": direct,
    "overlap": overlap,
    "nodes": nodes,
    "billion": peak_memory,
    "startup": startup,
    "quantise": quantise,
    "score": score,
}


def summary(pairs: list[Pair]) -> str:
    ratios = [pair.ours / pair.theirs for pair in pairs]
    ours, theirs = statistics.median(pair.ours for pair in pairs), statistics.median(pair.theirs for pair in pairs)
    row, against, unit = pairs[0][:3]
    ratio = f"{statistics.median(ratios):.2f}× | {min(ratios):.2f} to {max(ratios):.2f}"
    return f"| {row} | {ours:,.0f} {unit} | {against}: {theirs:,.0f} | {ratio} |"


def main() -> None:
    names = ", ".join(MEASUREMENTS)
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=f"of {names}; all by default")
    parser.add_argument("--runs", type=int, default=3, help="how often each side runs (default: 3)")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be 1 or more")
    for name in set(arguments.workloads) - set(MEASUREMENTS):
        parser.error(f"unknown workload {name}; choose from {names}")
    checks = {check["name"]: check["found"] for check in sparrow("doctor")["checks"]}
    rows: dict[str, list[Pair]] = {}
    for name in arguments.workloads or MEASUREMENTS:
        for pair in MEASUREMENTS[name](arguments.runs):
            note(f"{pair.row}: {pair.ours:,.0f} against {pair.theirs:,.0f} {pair.unit}")
            rows.setdefault(pair.row, []).append(pair)
    print(f"{checks['CPU']}; medians of {arguments.runs} runs\n")
    print("| workload | Sparrow | against | ratio | spread |\n| --- | --- | --- | --- | --- |")
    print("\n".join(map(summary, rows.values())))


if __name__ == "__main__":
    main()
