"""Whole commands by the wall clock: `train` beside Vowpal Wabbit, and `predict` beside one epoch."""

import subprocess
import sys
import tempfile
import time
from itertools import islice
from math import log1p
from pathlib import Path
from typing import NamedTuple

import numpy

from formats import written_once
from sides import BENCH, DATA, SPARROW, sparrow

VOWPAL_WABBIT = [BENCH / "python", "--peer", "vowpal-wabbit", "-m", "vowpalwabbit"]
TRAINED_SHARE = 0.9


class Trained(NamedTuple):
    seconds: float
    auc: float


def seconds_of(*command: object) -> float:
    start = time.perf_counter()
    done = subprocess.run([*map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr.decode())
    return time.perf_counter() - start


def train(log: Path) -> Trained:
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        start = time.perf_counter()
        result = sparrow("train", log, "--label", "label", "--out", folder)
        return Trained(time.perf_counter() - start, result["auc"])


def train_vowpal_wabbit(log: Path) -> Trained:
    """It gets nine tenths of the log, already in its own format. Only its training is timed."""
    first, rest = (
        written_once(log.with_suffix(f".{part}.vw"), write, log)
        for part, write in (("train", write_first), ("test", write_rest))
    )
    seconds_of(*VOWPAL_WABBIT, "--version")
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        model, scores = Path(folder, "model"), Path(folder, "scores")
        seconds = seconds_of(
            *VOWPAL_WABBIT, "-d", first, "-b", 24, "--loss_function", "logistic", "-l", 0.1, "-f", model
        )
        seconds_of(*VOWPAL_WABBIT, "-d", rest, "-t", "-i", model, "-p", scores)
        with rest.open() as lines:
            return Trained(seconds, auc(numpy.array([line[0] == "1" for line in lines]), numpy.loadtxt(scores)))


def predict(log: Path, runs: int) -> list[tuple[float, float, float]]:
    """For each run, the seconds of `predict` from an export, of `predict` from the folder, and of one epoch."""
    times = []
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        model, export = Path(folder, "model"), Path(folder, "model.sparrow")
        for _ in range(runs):
            epoch = seconds_of(SPARROW, "train", log, "--label", "label", "--out", model, "--set", "train.epochs=1")
            sparrow("export", model, "--bits", 8, "--out", export)
            times.append((*(seconds_of(SPARROW, "predict", source, log) for source in (export, model)), epoch))
    return times


def auc(positive: numpy.ndarray, scores: numpy.ndarray) -> float:
    negatives = numpy.sort(scores[~positive])
    below = sum(numpy.searchsorted(negatives, scores[positive], side).mean() for side in ("left", "right"))
    return below / 2 / len(negatives)


def write_first(log: Path, target: Path) -> None:
    convert(log, target, 0, trained_rows(log))


def write_rest(log: Path, target: Path) -> None:
    convert(log, target, trained_rows(log), None)


def trained_rows(log: Path) -> int:
    with log.open() as lines:
        return int(TRAINED_SHARE * (sum(1 for _ in lines) - 1))


def convert(log: Path, target: Path, first: int, end: int | None) -> None:
    """A linear model needs the logarithm of a count."""
    with log.open() as lines, target.open("w") as out:
        names = next(lines).strip().split(",")[1:]
        for line in islice(lines, first, end):
            label, *cells = line.strip().split(",")
            features = (
                f"{name}:{log1p(float(cell)):.4f}" if name.startswith("I") else f"{name}_{cell}"
                for name, cell in zip(names, cells, strict=True)
                if cell
            )
            print(1 if label == "1" else -1, "|", *features, file=out)
