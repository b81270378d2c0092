"""Runs Sparrow and its peer in turn on the same cores, and prints the ratios of their rates."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from workloads import WORKLOADS

BENCH = Path(__file__).resolve().parent
SPARROW = BENCH.parent / "sparrow"
DATA = BENCH / "target"
# Without these, glibc hands each large tensor back to the system, and PyTorch spends its time on page faults.
PEER_MALLOC = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 34)}


def run_json(command: list[str | Path], environment: dict[str, str] | None = None) -> dict:
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | (environment or {}), check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return json.loads(done.stdout)


def log_of(name: str) -> Path:
    options = WORKLOADS[name].generate_options()
    log = DATA / f"log-{'-'.join(options[1::2])}.csv"
    if not log.exists():
        run_json([SPARROW, "generate", *options, "--out", log, "--json"])
    return log


def sparrow_rate(name: str) -> float:
    log = log_of(name)
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        settings = Path(folder, "settings.conf")
        settings.write_text(WORKLOADS[name].settings())
        command = [SPARROW, "train", log, "--config", settings, "--out", Path(folder, "model"), "--json"]
        return run_json(command)["examples_per_second"]


def peer_rate(name: str) -> float:
    return run_json([sys.executable, BENCH / "peer.py", name, log_of(name)], PEER_MALLOC)["examples_per_second"]


def measure(name: str, runs: int) -> str:
    pairs = []
    for run in range(runs):
        pairs.append((sparrow_rate(name), peer_rate(name)))
        print(f"{name}, run {run + 1}: {pairs[-1][0]:,.0f} against {pairs[-1][1]:,.0f} examples/s", file=sys.stderr)
    ours, theirs = (statistics.median(rates) for rates in zip(*pairs, strict=True))
    ratios = [a / b for a, b in pairs]
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    return f"| `{name}` | {ours:,.0f} | {theirs:,.0f} | {statistics.median(ratios):.2f}× | {spread} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=f"of {', '.join(WORKLOADS)}; all by default")
    parser.add_argument("--runs", type=int, default=3, help="how often each side runs (default: 3)")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be 1 or more")
    for name in set(arguments.workloads) - set(WORKLOADS):
        parser.error(f"unknown workload {name}; choose from {', '.join(WORKLOADS)}")
    checks = {check["name"]: check["found"] for check in run_json([SPARROW, "doctor", "--json"])["checks"]}
    rows = [measure(name, arguments.runs) for name in arguments.workloads or WORKLOADS]
    print(f"{checks['CPU']}; medians of {arguments.runs} runs, in examples/s\n")
    print("| workload | Sparrow | PyTorch | ratio | spread |\n| --- | --- | --- | --- | --- |")
    print("\n".join(rows))


if __name__ == "__main__":
    main()
