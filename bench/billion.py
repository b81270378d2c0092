"""Trains a table of a billion rows in a fixed budget, on ids that are nearly all new, watches it, and scores a row."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from sides import DATA, SPARROW, sparrow

COLUMNS = 8
DIM = 64
SETTINGS = f"""
    data {{ label = label, features {{ {", ".join(f"C{c + 1}.table = big" for c in range(COLUMNS))} }} }}
    tables {{ default.dim = {DIM}, big.rows = 1000000000 }}
    train {{ holdout = 0, epochs = 1, batch-size = 256 }}
    device.memory = 512M
    store.l2-size = 128M
"""


class Run(NamedTuple):
    input_rows: int
    seconds_to_first_step: float
    peak_mib: int
    written_gb: float
    peak_store_gb: float
    seconds_to_predict: float


def bytes_in(folder: Path) -> int:
    with contextlib.suppress(FileNotFoundError):
        return sum(file.stat().st_size for file in folder.iterdir())
    return 0


def predict_one_row(model: Path, log: Path) -> float:
    """Times the whole command, with none of the model in the system's cache."""
    row = model.parent / "row.csv"
    with log.open() as lines:
        row.write_text(next(lines) + next(lines))
    for segment in model.glob("*.segment"):
        with segment.open() as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    start = time.perf_counter()
    subprocess.run([SPARROW, "predict", model, row], check=True, capture_output=True)
    return time.perf_counter() - start


def train(rows: int) -> Run:
    log = DATA / f"billion-{rows}.csv"
    if not log.exists():
        sparrow("generate", "--rows", rows, "--tables", COLUMNS, "--ids", 10**12, "--skew", 0, "--out", log)
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        settings, model, messages = (Path(folder, name) for name in ("settings.conf", "model", "messages"))
        settings.write_text(SETTINGS)
        start, first, store = time.perf_counter(), 0.0, 0
        with messages.open("w") as output:
            command = [SPARROW, "train", log, "--config", settings, "--out", model]
            process = subprocess.Popen(command, stdout=output, stderr=output)
        while (ended := os.wait4(process.pid, os.WNOHANG))[0] == 0:
            if not first and "first step" in messages.read_text():
                first = time.perf_counter() - start
            store = max(store, bytes_in(model / "store"))
            time.sleep(0.2 if first else 0.02)
        if ended[1] != 0:
            sys.exit(messages.read_text())
        predict = round(predict_one_row(model, log), 1)
        written = sparrow("inspect", model)["tables"][-1]["written_rows"] * (DIM + 1) * 4
    return Run(
        rows, round(first, 1), ended[2].ru_maxrss // 1024, round(written / 1e9, 2), round(store / 1e9, 2), predict
    )
