"""Trains Sparrow and CatBoost with no settings on the same cores, and prints their test AUC, log loss and time."""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, stdev
from typing import NamedTuple

import catboost
import pandas as pd
from catboost.utils import eval_metric

from quality_sets import MADE_UP, PUBLIC, QualitySet, made_up, public
from sides import DATA, sparrow

# CatBoost takes a quarter of an hour on it.
ON_REQUEST = {"huge"}


class Run(NamedTuple):
    auc: float
    log_loss: float
    seconds: float


def run_sparrow(log: QualitySet, seed: int, *command: str) -> Run:
    """The time is that of the whole command. The test file is only scored afterwards."""
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        model = Path(folder, "model")
        options = ["--label", log.label, "--set", "train.holdout=0", "--set", f"train.seed={seed}"]
        start = time.perf_counter()
        sparrow(*command, log.folder / "train.csv", *options, "--out", model)
        seconds = time.perf_counter() - start
        result = sparrow("eval", model, log.folder / "test.csv")
    return Run(result["auc"], result["log_loss"], seconds)


def pool_of(log: QualitySet, file: str) -> catboost.Pool:
    rows = pd.read_csv(log.folder / file, dtype={name: str for name in [log.label, *log.ids]})
    labels = (rows.pop(log.label) == log.positive).astype(int)
    categories = [name for name in rows if not pd.api.types.is_numeric_dtype(rows[name])]
    return catboost.Pool(rows.fillna(dict.fromkeys(categories, "")), labels, cat_features=categories)


def run_catboost(log: QualitySet, seed: int) -> Run:
    """The time is that of reading the file and fitting, without starting Python."""
    start = time.perf_counter()
    model = catboost.CatBoostClassifier(random_seed=seed, verbose=False, allow_writing_files=False)
    model.fit(pool_of(log, "train.csv"))
    seconds = time.perf_counter() - start
    test = pool_of(log, "test.csv")
    logits = model.predict(test, prediction_type="RawFormulaVal")
    auc, log_loss = (eval_metric(test.get_label(), logits, metric)[0] for metric in ("AUC", "Logloss"))
    return Run(auc, log_loss, seconds)


def cells(runs: list[Run]) -> list[str]:
    aucs, losses, times = zip(*runs, strict=True)
    spread = f" ± {stdev(aucs):.4f}" if len(runs) > 1 else ""
    return [f"{mean(aucs):.4f}{spread}", f"{mean(losses):.4f}", f"{mean(times):.0f} s"]


def row(name: str, ours: list[Run], theirs: list[Run]) -> list[str]:
    gain = mean(run.auc for run in ours) - mean(run.auc for run in theirs)
    ratio = mean(run.seconds for run in ours) / mean(run.seconds for run in theirs)
    return [name, *cells(ours), *cells(theirs), f"{gain:+.4f}", f"{ratio:.2f}×"]


def chosen(names: list[str]) -> list[QualitySet]:
    found = {log.name: log for log in public()}
    if missing := [name for name in names if name in PUBLIC and name not in found]:
        sys.exit(f"Set SPARROW_TEST_DATA to a folder that has {', '.join(missing)}.")
    wanted = names or [name for name in [*found, *MADE_UP] if name not in ON_REQUEST]
    return [found.get(name) or made_up(name) for name in wanted]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run quality", description=__doc__)
    parser.add_argument(
        "sets", nargs="*", metavar="SET", help=f"of {', '.join([*PUBLIC, *MADE_UP])}; by default all but huge"
    )
    parser.add_argument("--seeds", type=int, default=5, help="how often each side trains (default: 5)")
    parser.add_argument("--tune", metavar="TIME", help="compare `sparrow tune --time TIME` with the default instead")
    arguments = parser.parse_args()
    if unknown := set(arguments.sets) - {*PUBLIC, *MADE_UP}:
        parser.error(f"unknown set {', '.join(sorted(unknown))}")
    if arguments.seeds < 1:
        parser.error("--seeds must be 1 or more")
    DATA.mkdir(parents=True, exist_ok=True)
    sides = ("tuned", "default") if arguments.tune else ("Sparrow", "CatBoost")
    head = ["set", *(cell for side in sides for cell in (f"{side}: AUC", "log loss", "time")), "gain", "time ratio"]
    for line in (head, ["---"] * len(head)):
        print(f"| {' | '.join(line)} |")
    for log in chosen(arguments.sets):
        ours, theirs = [], []
        for seed in range(1, arguments.seeds + 1):
            default = run_sparrow(log, seed, "train")
            ours.append(run_sparrow(log, seed, "tune", "--time", arguments.tune) if arguments.tune else default)
            theirs.append(default if arguments.tune else run_catboost(log, seed))
        print(f"| {' | '.join(row(log.name, ours, theirs))} |", flush=True)


if __name__ == "__main__":
    main()
