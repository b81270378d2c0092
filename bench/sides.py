"""Runs one side of a workload once, and returns what it printed."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workloads import Workload

BENCH = Path(__file__).resolve().parent
SPARROW = BENCH.parent / "sparrow"
DATA = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "sparrow", "logs")
PEER_MALLOC = {
    # Without these, glibc hands each large tensor back to the system, and PyTorch spends its time on page faults.
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": str(1 << 34),
    # Huge pages, which Sparrow's tables have too. They nearly double the rate of `lookup`.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}
PEER_AVX2 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "FBGEMM_ENABLE_INSTRUCTIONS": "AVX2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512F AVX512CD AVX512_SKX AVX512_CLX AVX512_CNL AVX512_ICL AVX512_SPR",
}


def hold_to_avx2() -> None:
    """Holds every later run of either side to AVX2."""
    os.environ.update(PEER_AVX2, SPARROW_JAVA_OPTS=os.environ.get("SPARROW_JAVA_OPTS", "") + " -XX:UseAVX=2")


def run_json(*command: object, environment: dict[str, str] | None = None) -> dict:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, env=os.environ | (environment or {}), check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
    return json.loads(done.stdout)


def sparrow(*arguments: object) -> dict:
    return run_json(SPARROW, *arguments, "--json")


def java(*arguments: object) -> dict:
    return run_json(BENCH / "java", *arguments)


def peer(script: str, *arguments: object) -> dict:
    return run_json(sys.executable, BENCH / script, *arguments, environment=PEER_MALLOC)


def onnx_runtime(log: Path) -> dict:
    return run_json(BENCH / "python", "--peer", "onnxruntime", BENCH / "peer_onnx.py", log, environment=PEER_MALLOC)


def log_of(workload: Workload) -> Path:
    options = workload.generate_options()
    log = DATA / f"log-{'-'.join(options[1::2])}.csv"
    if not log.exists():
        sparrow("generate", *options, "--out", log)
    return log


@contextmanager
def settings_of(workload: Workload) -> Iterator[Path]:
    """The workload's settings, in a folder that has room for its model."""
    DATA.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        settings = Path(folder, "settings.conf")
        settings.write_text(workload.settings())
        yield settings


def train(workload: Workload, *options: str) -> dict:
    with settings_of(workload) as settings:
        return sparrow("train", log_of(workload), "--config", settings, "--out", settings.parent / "model", *options)


@contextmanager
def server_of(export: Path) -> Iterator[str]:
    """The URL of `sparrow serve`, with its defaults."""
    environment = {name: value for name, value in os.environ.items() if name != "SPARROW_SERVE_TOKEN"}
    command = [SPARROW, "serve", export, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            yield server.stdout.readline().strip() or sys.exit("The server did not start.")
        finally:
            server.terminate()


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
