"""Trains DLRMs with 16-bit rows or exact ids, and prints their test AUC beside that of hashed float32 rows."""

import argparse
import json
import math
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import mean, stdev

from quality_sets import PUBLIC, public
from sides import DATA, java, log_of
from workloads import WORKLOADS

GENERATED = "generated"
VARIANTS = {
    "float32": {},
    "float16": {"tables.default.precision": "float16"},
    "bfloat16": {"tables.default.precision": "bfloat16"},
    "exact": {"tables.default.ids": "exact"},
}


def files_of(name: str) -> dict[str, str]:
    if name == GENERATED:
        train = WORKLOADS["small"]
        test = replace(train, rows=train.rows // 10, log_seed=2)
        return {"log": str(log_of(train)), "test": str(log_of(test)), "label": "label"}
    log = next(log for log in public() if log.name == name)
    return {"log": str(log.folder / "train.csv"), "test": str(log.folder / "test.csv"), "label": log.label}


def aucs_of(name: str, seeds: int) -> dict[str, list[float]]:
    common = {"model.kind": "dlrm"} | ({"train.epochs": "1"} if name == GENERATED else {})
    runs = [
        files_of(name) | {"settings": common | variant | {"train.seed": str(seed)}}
        for variant in VARIANTS.values()
        for seed in range(1, seeds + 1)
    ]
    DATA.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        listed = Path(folder, "runs.json")
        listed.write_text(json.dumps({"runs": runs}))
        aucs = java("aucs", listed)["aucs"]
    return {variant: aucs[at * seeds : (at + 1) * seeds] for at, variant in enumerate(VARIANTS)}


def gain(aucs: list[float], plain: list[float]) -> str:
    """The mean over pairs of runs with one seed, and its standard error."""
    gains = [auc - other for auc, other in zip(aucs, plain, strict=True)]
    return f"{mean(gains):+.4f}" + (f" ± {stdev(gains) / math.sqrt(len(gains)):.4f}" if len(gains) > 1 else "")


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run rows", description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"of {', '.join([*PUBLIC, GENERATED])}; by default all")
    parser.add_argument("--seeds", type=int, default=5, help="how often each variant trains (default: 5)")
    arguments = parser.parse_args()
    found = [*(log.name for log in public()), GENERATED]
    if missing := set(arguments.sets) - set(found):
        parser.error(f"no set {', '.join(sorted(missing))}; SPARROW_TEST_DATA names the folder of the public ones")
    if arguments.seeds < 1:
        parser.error("--seeds must be 1 or more")
    for line in (["set", *VARIANTS], ["---"] * (1 + len(VARIANTS))):
        print(f"| {' | '.join(line)} |")
    for name in arguments.sets or found:
        plain, *others = aucs_of(name, arguments.seeds).values()
        print(f"| {name} | {mean(plain):.4f} | {' | '.join(gain(aucs, plain) for aucs in others)} |", flush=True)


if __name__ == "__main__":
    main()
