"""The workloads on a made-up shop's events: `retrieve`, and `million`, which trains and searches a million items."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from sides import DATA, SPARROW, java, one_core, sparrow

DIM = 64
BATCH = 1024
HISTORY = 50
TEMPERATURE = 0.09
TABLE_RATE = 0.05
DENSE_RATE = 0.001
COLUMNS = ["--user", "user", "--item", "item", "--time", "time"]

RETRIEVE = f"""
    tables.default {{
      dim = {DIM}, ids = hash, init-range = 0.05, optimizer = rowwise-adagrad, learning-rate = {TABLE_RATE}
    }}
    model {{
      history = {HISTORY}, negatives = 0, temperature = {TEMPERATURE}, top = [], dropout = 0
      optimizer = adam, learning-rate = {DENSE_RATE}
    }}
    train {{ batch-size = {BATCH}, epochs = 1, holdout = 0, seed = 1 }}
"""


class Million(NamedTuple):
    train_seconds: float
    peak_mib: float
    recall: float
    popular_recall: float
    export_seconds: float
    search: dict


def log_of(rows: int, users: int, items: int) -> Path:
    log = DATA / f"events-{rows}-{users}-{items}.csv"
    if not log.exists():
        sparrow("generate", "--kind", "events", "--rows", rows, "--users", users, "--ids", items, "--out", log)
    return log


def retrieve_log() -> Path:
    return log_of(2_000_000, 50_000, 100_000)


def retrieve() -> dict:
    log = retrieve_log()
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        settings = Path(folder, "settings.conf")
        settings.write_text(RETRIEVE)
        return sparrow("train", log, *COLUMNS, "--config", settings, "--out", Path(folder, "model"))


def train_watched(folder: Path, *arguments: object) -> tuple[dict, float]:
    """Its result, and its peak resident memory in MiB, which counts the pages of mapped files too."""
    result, messages = folder / "result", folder / "messages"
    with result.open("w") as out, messages.open("w") as err:
        process = subprocess.Popen([SPARROW, "train", *map(str, arguments), "--json"], stdout=out, stderr=err)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(messages.read_text())
    return json.loads(result.read_text()), usage.ru_maxrss / 1024


def million() -> Million:
    """One epoch with the default model, within 2 GiB of device memory and L2."""
    log = log_of(20_000_000, 1_000_000, 1_000_000)
    budgets = ["--set", "device.memory=1792M", "--set", "store.l2-size=256M", "--set", "train.epochs=1"]
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        model, export = Path(folder, "model"), Path(folder, "model.sparrow")
        trained, peak_mib = train_watched(Path(folder), log, *COLUMNS, *budgets, "--out", model)
        start = time.perf_counter()
        sparrow("export", model, "--bits", 8, "--out", export)
        export_seconds = time.perf_counter() - start
        with one_core():
            search = java("recommend", export)
    return Million(trained["seconds"], peak_mib, trained["recall"], trained["popular_recall"], export_seconds, search)
