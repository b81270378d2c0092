"""The workloads. They pin every setting that shapes the model, so that a new default cannot change them."""

import itertools
from dataclasses import dataclass, replace

ROWS = 2_000_000
NUMBERS = 13
TABLES = 26
TABLE_ROWS = 1_000_000
DIM = 16
INIT_RANGE = 0.05
TABLE_RATE = 0.05
DENSE_RATE = 0.001


@dataclass(frozen=True)
class Workload:
    bottom: list[int]
    top: list[int]
    batch: int
    skew: float = 1.05
    storage: str = "memory"
    rows: int = ROWS
    ids: int = TABLE_ROWS
    log_seed: int = 1
    tables: int = TABLES

    def forward_flops(self) -> int:
        """For one example, with no zero skipped. Training takes three times as many."""
        pairs = self.tables * (self.tables + 1) // 2
        networks = ([NUMBERS, *self.bottom, DIM], [DIM + pairs, *self.top, 1])
        return 2 * (pairs * DIM + sum(a * b for sizes in networks for a, b in itertools.pairwise(sizes)))

    def generate_options(self) -> list[str]:
        shape = f"--rows {self.rows} --tables {self.tables} --ids {self.ids} --skew {self.skew}"
        return f"{shape} --seed {self.log_seed}".split()

    def settings(self) -> str:
        numbers = [f"I{n + 1} {{ kind = number, transform = log1p }}" for n in range(NUMBERS)]
        categories = [f"C{t + 1} {{ kind = category, pooling = sum }}" for t in range(self.tables)]
        return f"""
            data {{ label = label, features {{ {", ".join(numbers + categories)} }} }}
            tables.default {{
              rows = {self.ids}, dim = {DIM}, ids = hash, init-range = {INIT_RANGE}
              storage = {self.storage}, cache-rows = 20000
              optimizer = rowwise-adagrad, learning-rate = {TABLE_RATE}
            }}
            model {{
              kind = dlrm, bottom = {self.bottom}, top = {self.top}
              optimizer = adam, learning-rate = {DENSE_RATE}
            }}
            train {{ batch-size = {self.batch}, epochs = 1, seed = 1, shuffle = true, holdout = 0 }}
            prefetch.depth = 1
            store.l2-size = 16M
        """


WORKLOADS = {
    "small": Workload(bottom=[64], top=[64, 32], batch=512),
    "kaggle": Workload(bottom=[512, 256, 64], top=[512, 256], batch=2048),
}
WORKLOADS["tiered"] = replace(WORKLOADS["kaggle"], skew=1.2, storage="ssd")

HISTORY_LENGTH = 50

BAG_TABLE_ROWS = 4_000_000
BAG_DIM = 128
BAGS = 16_384
BAG_IDS = 20

QUANTISED_SHAPES = [(80, 128), (80, 256), (80, 512), (200_000, 128)]
SCORED_ROWS = 65_536
SCORED_BATCHES = [1, 256]
