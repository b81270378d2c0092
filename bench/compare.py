"""Runs Sparrow and what it is measured against in turn on the same cores, and prints the ratios of their rates."""

import argparse
import math
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import billion
import commands
import disk
import distinct
import events
import formats
import history
import steps
from results import Limits, Pair, Reach, Within, table
from sides import DATA, hold_to_avx2, java, log_of, one_core, onnx_runtime, peer, server_of, settings_of, sparrow, train
from workloads import BAG_DIM, BAG_IDS, BAGS, SCORED_ROWS, WORKLOADS

RATE = "examples_per_second"
TIERED = WORKLOADS["tiered"]
CORES = len(os.sched_getaffinity(0))


class Request(NamedTuple):
    workloads: list[str]
    runs: int


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def trained(row: str, against: str, ours: dict, theirs: dict, reach: Reach | None, model: str = "kaggle") -> Pair:
    flops = 3 * WORKLOADS[model].forward_flops() * ours[RATE]
    return Pair(row, against, "examples/s", ours[RATE], theirs[RATE], reach, flops=flops)


def small(request: Request) -> Iterator[Pair]:
    workload = WORKLOADS["small"]
    for _ in range(request.runs):
        ours, theirs = train(workload), peer("peer.py", "small", log_of(workload))
        yield trained("`small`", "PyTorch", ours, theirs, Reach(4), model="small")


def exact(request: Request) -> Iterator[Pair]:
    workload = WORKLOADS["small"]
    for _ in range(request.runs):
        ours = train(workload, "--set", "tables.default={ ids = exact, cache-rows = auto }")
        yield trained("`exact`", "hashed tables", ours, train(workload), Reach(0.85), model="small")


def attention(request: Request) -> Iterator[Pair]:
    plain, histories, _ = history.files()
    for _ in range(request.runs):
        ours, theirs = history.train(), peer("peer_attention.py", plain, histories)
        yield Pair("`attention`", "PyTorch", "examples/s", ours[RATE], theirs[RATE], Reach(2))


def retrieve(request: Request) -> Iterator[Pair]:
    for _ in range(request.runs):
        ours, theirs = events.retrieve(), peer("peer_retrieve.py", events.retrieve_log())
        yield Pair("`retrieve`", "PyTorch", "examples/s", ours[RATE], theirs[RATE], Reach(2))


def million(request: Request) -> Iterator[Pair]:
    for _ in range(request.runs):
        run = events.million()
        note(str(run))
        times = run.search["p99_millis"], run.search["exact_millis"]
        yield Pair("`million`, a top 10 at p99", "an exact search", "ms", *times, Reach(math.inf, ceiling=5))
        yield Pair("`million`, items found", "an exact search", "%", 100 * run.search["overlap"], 100, Reach(0.95))


def kaggle_and_nodes(request: Request) -> Iterator[Pair]:
    """The run in one process serves both, and stands between the two that it is compared with."""
    workload = WORKLOADS["kaggle"]
    for _ in range(request.runs):
        theirs = peer("peer.py", "kaggle", log_of(workload)) if "kaggle" in request.workloads else None
        ours = train(workload)
        if theirs:
            yield trained("`kaggle`", "PyTorch", ours, theirs, Reach(2.2))
        if "nodes" in request.workloads:
            spread = train(workload, "--nodes", "2", "--set", f"train.threads={max(1, CORES // 2)}")
            sent = {name: n / spread["steps"] for name, n in spread["counters"].items() if name.endswith("_sent")}
            note(f"In a step, both nodes together: {sent}")
            yield trained("`nodes`", "one process", spread, ours, Reach(0.85))


def step_of_bags(ids_file: str, precision: str) -> dict[str, float]:
    stages = java("bags", ids_file, precision.upper())
    note(f"{precision}: " + ", ".join(f"{stage} {seconds * 1e3:.2f} ms" for stage, seconds in stages.items()))
    return stages


def serial(request: Request) -> Iterator[Pair]:
    """The parts that are each bound to one thread run beside each other, so the largest counts."""
    for name in ("small", "kaggle"):
        for _ in range(request.runs):
            with settings_of(WORKLOADS[name]) as settings:
                run = java("serial", log_of(WORKLOADS[name]), settings)
            note(str(run))
            step = 1e6 * run["cpu_seconds_per_step"]
            alone = step * max(run["streams"], *run["threads"].values())
            yield Pair(f"`serial`, {name}", "all threads", "µs a step", alone, step, Reach(0.03, ceiling=math.inf))


def lookup_and_bags(request: Request) -> Iterator[Pair]:
    """`bags` is the whole step from raw ids: Sparrow's prefetch, which deduplicates them, its lookup and its update."""
    ids = BAGS * BAG_IDS
    for _ in range(request.runs):
        with tempfile.NamedTemporaryFile() as file:
            ours, theirs = step_of_bags(file.name, "float32"), peer("peer_bags.py", file.name)
        rows, others = theirs["distinct_rows"] * BAG_DIM * 4, BAGS * BAG_DIM * 4 + ids * 8
        lookup, step = theirs["lookup"], theirs["lookup"] + theirs["update"]
        for row, seconds, against, reach, moved in (
            ("`lookup`", ours["scoring"], lookup, Reach(0.9), rows + others),
            ("`bags`", ours["training"], step, Reach(2.5), 3 * rows + 2 * others),
        ):
            rates = ids / 1e6 / seconds, ids / 1e6 / against
            yield Pair(row, "PyTorch", "M ids/s", *rates, reach, traffic=moved / seconds)


def half(request: Request) -> Iterator[Pair]:
    for _ in range(request.runs):
        with tempfile.NamedTemporaryFile() as file:
            float16, float32, bfloat16 = (
                BAGS * BAG_IDS / 1e6 / step_of_bags(file.name, precision)["training"]
                for precision in ("float16", "float32", "bfloat16")
            )
        yield Pair("`half`", "float32", "M ids/s", float16, float32, Reach(1.2))
        yield Pair("`half`, bfloat16", "float32", "M ids/s", bfloat16, float32)


def combine(request: Request) -> Iterator[Pair]:
    for _ in range(request.runs):
        run = java("combine")
        rates = (run["written"] / 1e9 / run[side] for side in ("combine", "copy"))
        traffic = (run["read"] + run["written"]) / run["combine"]
        yield Pair("`combine`", "a copy", "GB/s", *rates, Reach(0.6), traffic=traffic)


def on_ssd(request: Request, row: str, reach: Reach | None, *options: str) -> Iterator[Pair]:
    for _ in range(request.runs):
        ours, in_memory = train(TIERED, *options), train(replace(TIERED, storage="memory"))
        if ours["weights_digest"] != in_memory["weights_digest"]:
            sys.exit("The tiers changed the weights.")
        note(f"L1 hit rate {ours['cache_hit_rate']:.3f}, stall {ours['stall_fraction']:.3f}, {ours['counters']}")
        yield trained(row, "in memory", ours, in_memory, reach)


def tiered(request: Request) -> Iterator[Pair]:
    return on_ssd(request, "`tiered`", Reach(0.9))


def direct(request: Request) -> Iterator[Pair]:
    yield from on_ssd(request, "`tiered`, direct I/O", Reach(0.75), "--set", "store.direct-io=true")
    for threads in (1, 16):
        note(f"The disk gives {disk.reads_per_second(DATA, threads):,.0f} random 4 KiB reads/s to {threads} threads.")


def overlap(request: Request) -> Iterator[Pair]:
    def run(depth: int, delay: float) -> dict:
        with settings_of(TIERED) as settings:
            result = java("overlap", log_of(TIERED), settings, depth, delay)
        stages = f"P {result['prefetch_seconds'] * 1e3:.1f} ms, F and D {result['compute_seconds'] * 1e3:.1f} ms"
        note(f"depth {depth}, delay {delay * 1e3:.1f} ms: {stages}")
        return result

    stages, delay = run(0, 0), 0.0
    for _ in range(request.runs):
        # Each run without overlap shows how far P is from F and D, and so sets the delay of the next pair.
        delay += stages["compute_seconds"] - stages["prefetch_seconds"]
        stages = run(0, delay)
        yield trained("`overlap`", "depth 0", run(1, delay), stages, Reach(1.7))


def startup(request: Request) -> Iterator[Pair]:
    for _ in range(request.runs):
        many, few = java("startup", 10_000), java("startup", 1_000)
        note(f"Loading the classes took another {many['first_seconds']:.2f} s.")
        reach = Reach(12, ceiling=5000)
        yield Pair("`startup`", "1,000 tables", "ms", 1e3 * many["seconds"], 1e3 * few["seconds"], reach)
    for memory in ("4G", "64G"):
        note(f"1,000 tables on 128 devices of {memory}: {java('plan', memory)}")


def predicted(request: Request) -> Iterator[Pair]:
    for step in steps.timed(steps.CHECKED * request.runs)[0]:
        if None not in step.hit_rates:
            note(f"{step.plan.name}: L1 hit rate {step.hit_rates[0]:.3f} predicted, {step.hit_rates[1]:.3f} measured")
        times = 1e3 * step.predicted, 1e3 * step.measured
        yield Pair(f"`predicted`, {step.plan.name}", "measured", "ms", *times, Within(0.3))


def quantise(request: Request) -> Iterator[Pair]:
    for _ in range(request.runs):
        ours, theirs = java("quantise"), peer("peer_scoring.py", "quantise")
        for case, seconds in theirs.items():
            way, bits, rows, dim = case.split()
            row = f"`quantise`, {way} {bits} bits, {int(rows):,} × {dim}"
            values = int(rows) * int(dim)
            # A few rows never leave the cache.
            traffic = values * (4 + int(bits) / 8) / ours[case] if values > 1e6 else 0
            rates = values / 1e6 / ours[case], values / 1e6 / seconds
            yield Pair(row, "PyTorch", "M values/s", *rates, Reach(1), traffic=traffic)


def score(ours: dict, default: dict, log: Path) -> Iterator[Pair]:
    peers = {"PyTorch": peer("peer_scoring.py", "score", log), "ONNX Runtime": onnx_runtime(log)}
    note(f"Seconds of a call: {peers}")
    for row, batch, seconds, reach in (
        ("batches of 1", 1, ours["1"], Reach(15)),
        ("batches of 1, the default model", 1, default["1"], None),
        ("batches of 256, typed columns", 256, ours["typed"], Reach(2)),
        ("batches of 256, maps", 256, ours["256"], None),
    ):
        against, theirs = min(((name, times[str(batch)]) for name, times in peers.items()), key=lambda side: side[1])
        yield Pair(f"`score`, {row}", against, "examples/s", batch / seconds, batch / theirs, reach)


def command(request: Request) -> Iterator[Pair]:
    log = log_of(WORKLOADS["small"])
    for _ in range(request.runs):
        ours, theirs = commands.train(log), commands.train_vowpal_wabbit(log)
        note(f"The AUC is {ours.auc:.4f}, and that of Vowpal Wabbit's linear model {theirs.auc:.4f}.")
        yield Pair("`command`", "Vowpal Wabbit", "s", ours.seconds, theirs.seconds, Reach(2.5, ceiling=math.inf))


def predict(request: Request) -> Iterator[Pair]:
    for export, folder, epoch in commands.predict(log_of(WORKLOADS["small"]), request.runs):
        for source, seconds in (("an export", export), ("the folder", folder)):
            yield Pair(f"`predict`, from {source}", "one epoch", "s", seconds, epoch, Reach(0.45, ceiling=math.inf))


def score_and_rank(request: Request) -> Iterator[Pair]:
    workload = WORKLOADS["small"]
    # A service scores other rows than the model was trained on, and some of their ids are new.
    log = log_of(replace(workload, rows=SCORED_ROWS, log_seed=2))
    with settings_of(workload) as settings:
        model, export = settings.parent / "model", settings.parent / "model.sparrow"
        sparrow("train", log_of(workload), "--config", settings, "--out", model)
        sparrow("export", model, "--bits", 8, "--out", export)
        default = settings.parent / "default.sparrow"
        if "score" in request.workloads:
            trained = sparrow("train", log_of(workload), "--label", "label", "--out", model)
            note(f"The default model took {trained['seconds']:.0f} s for {trained['examples']:,} examples.")
            note(f"Its AUC is {trained['auc']:.4f}.")
            sparrow("export", model, "--bits", 8, "--out", default)
        with one_core():
            for _ in range(request.runs if "score" in request.workloads else 0):
                yield from score(java("score", export, log), java("score", default, log), log)
            for _ in range(request.runs if "rank" in request.workloads else 0):
                ranked = java("rank", export, log)
                for rank in ("p50", "p99"):
                    yield Pair(f"`rank`, {rank}", "whole rows", "µs", ranked["shared"][rank], ranked["whole"][rank])
                yield Pair("`rank`, typed columns, p50", "maps", "µs", ranked["typed"]["p50"], ranked["shared"]["p50"])
        for _ in range(request.runs if "serve" in request.workloads else 0):
            with server_of(export) as url:
                ours = java("serve", url, export, log)
            theirs = java("rank-shared", export, log)
            for rank, reach in (("p50", None), ("p99", Reach(2, ceiling=math.inf))):
                yield Pair(f"`serve`, {rank}", "in process", "µs", ours[rank], theirs[rank], reach)


def garbage(request: Request) -> Iterator[Pair]:
    def run(batch: int) -> float:
        with settings_of(workload) as settings:
            result = java("garbage", log_of(workload), settings, batch)
        note(f"With batches of {batch}, collections took {result['collecting_share']:.3%} of the time.")
        return result["bytes_per_step"] / 1000

    workload = WORKLOADS["small"]
    for _ in range(request.runs):
        yield Pair("`garbage`, batches of 4096", "batches of 512", "kB a step", run(4096), run(512))


def encryption(request: Request) -> Iterator[Pair]:
    workload = replace(WORKLOADS["kaggle"], rows=24_576)
    for _ in range(request.runs):
        with settings_of(workload) as settings:
            rates = java("encryption", log_of(workload), settings)
        yield Pair("`encryption`", "plain UDP", "examples/s", rates["encrypted"], rates["plain"], Reach(0.9))


def growth(request: Request) -> Iterator[Pair]:
    """Both logs use all of their few ids, so that only the input grows."""
    few = replace(WORKLOADS["small"], ids=10_000)
    logs = log_of(replace(few, rows=10 * few.rows)), log_of(few)
    for _ in range(request.runs):
        large, small = (formats.train(log) for log in logs)
        against = "a tenth of the rows"
        yield Pair("`growth`, time", against, "s", large.seconds, small.seconds, Reach(10, ceiling=math.inf))
        yield Pair("`growth`, peak memory", against, "MiB", large.peak_mib, small.peak_mib)


def peak_memory(request: Request) -> Iterator[Pair]:
    for _ in range(request.runs):
        small, large = billion.train(400_000), billion.train(4_000_000)
        note(f"{small}\n{large}")
        yield Pair("`billion`, peak memory", "a tenth of the input", "MiB", large.peak_mib, small.peak_mib)
        seconds = large.seconds_to_predict, small.seconds_to_predict
        yield Pair("`billion`, `predict` on one row", "a tenth of the model", "s", *seconds, Reach(math.inf, ceiling=5))


def checkpoint(request: Request) -> Iterator[Pair]:
    for storage in ("memory", "ssd"):
        workload = replace(WORKLOADS["small"], storage=storage)
        for _ in range(request.runs):
            with settings_of(workload) as settings:
                run = java("checkpoint", log_of(workload), settings, workload.rows // workload.batch // 2 + 1)
            note(str(run))
            times = 1e3 * run["pause_seconds"], 1e3 * run["write_seconds"]
            yield Pair(f"`checkpoint`, pause, {storage}", "writing", "ms", *times, Reach(0.1, ceiling=math.inf))


def distinct_ids(request: Request) -> Iterator[Pair]:
    for name in ("distinct", "distinct-direct"):
        for _ in range(request.runs if name in request.workloads else 0):
            run = distinct.train(direct=name != "distinct")
            note(str(run))
            rates = run.last_tenth_rate, run.second_tenth_rate
            yield Pair(f"`{name}`, last tenth", "second tenth", "examples/s", *rates, Reach(0.7))
            yield Pair(f"`{name}`, traffic", "rows", "GB", run.traffic_gb, run.rows_gb(), Reach(4, ceiling=math.inf))


def parquet(request: Request) -> Iterator[Pair]:
    log = log_of(WORKLOADS["small"])
    for _ in range(request.runs):
        ours, theirs = formats.train(formats.as_parquet(log)), formats.train(log)
        if ours.digest != theirs.digest:
            sys.exit("The format changed the weights.")
        note(f"Parquet: {ours}\nCSV: {theirs}")
        yield Pair("`parquet`", "CSV", "s", ours.seconds, theirs.seconds, Reach(0.9, ceiling=math.inf))


def parquet_memory(request: Request) -> Iterator[Pair]:
    """The tables have a fixed size, so that only the input grows."""
    options = ["--set", "tables.default.rows=16384", "--set", "train.epochs=1"]
    for _ in range(request.runs):
        small, large = (formats.train(formats.wide_parquet(gigabytes), *options) for gigabytes in (1, 10))
        note(f"1 GB: {small}\n10 GB: {large}")
        yield Pair("`parquet-memory`, 10 GB", "1 GB", "MiB", large.peak_mib, small.peak_mib)


Measurement = Callable[[Request], Iterator[Pair]]
USUAL: dict[str, Measurement] = {
    "command": command,
    "predict": predict,
    "small": small,
    "attention": attention,
    "retrieve": retrieve,
    "kaggle": kaggle_and_nodes,
    "nodes": kaggle_and_nodes,
    "lookup": lookup_and_bags,
    "bags": lookup_and_bags,
    "half": half,
    "quantise": quantise,
    "combine": combine,
    "exact": exact,
    "tiered": tiered,
    "overlap": overlap,
    "score": score_and_rank,
    "serve": score_and_rank,
    "startup": startup,
    "serial": serial,
    "parquet": parquet,
}
ON_REQUEST: dict[str, Measurement] = {
    "direct": direct,
    "rank": score_and_rank,
    "predicted": predicted,
    "garbage": garbage,
    "encryption": encryption,
    "growth": growth,
    "million": million,
    "billion": peak_memory,
    "checkpoint": checkpoint,
    "distinct": distinct_ids,
    "distinct-direct": distinct_ids,
    "parquet-memory": parquet_memory,
}
MEASUREMENTS = USUAL | ON_REQUEST


def parse_arguments() -> argparse.Namespace:
    choice = f"by default {', '.join(USUAL)}; also {', '.join(ON_REQUEST)}"
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(USUAL), metavar="WORKLOAD", help=choice)
    parser.add_argument("--runs", type=int, default=3, help="how often each side runs (default: 3)")
    parser.add_argument("--avx2", action="store_true", help="hold both sides to AVX2")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be 1 or more")
    for name in set(arguments.workloads) - set(MEASUREMENTS):
        parser.error(f"unknown workload {name}; choose from {', '.join(MEASUREMENTS)}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    if arguments.avx2:
        hold_to_avx2()
    machine = java("machine")
    request = Request(arguments.workloads, arguments.runs)
    pairs = []
    for measurement in dict.fromkeys(MEASUREMENTS[name] for name in request.workloads):
        for pair in measurement(request):
            note(str(pair))
            pairs.append(pair)
    # A shared machine's speed drifts, so its limits are the better of before and after.
    after = java("machine")
    limits = Limits(*(max(machine[limit], after[limit]) for limit in Limits._fields))
    print(f"{CORES} cores, {machine['vector_bits']}-bit vectors, {limits}; medians of {request.runs} runs\n")
    print(table(pairs, limits))


if __name__ == "__main__":
    main()
