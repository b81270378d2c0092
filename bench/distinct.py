"""Trains on 100 million distinct ids within 2 GiB of budgets, and holds the store's traffic against its rows."""

import json
from dataclasses import replace
from typing import NamedTuple

from sides import java, log_of, settings_of
from workloads import DIM, WORKLOADS

ROWS = 7_500_000
RECORD_BYTES = (DIM + 1) * 4


class Run(NamedTuple):
    distinct_ids: int
    second_tenth_rate: float
    last_tenth_rate: float
    rows_read: int
    rows_written: int
    traffic_gb: float

    def rows_gb(self) -> float:
        return (self.rows_read + self.rows_written) * RECORD_BYTES / 1e9


def train(direct: bool, scale: int = 1) -> Run:
    """With a scale, the log and the budgets are so many times smaller."""
    workload = replace(WORKLOADS["small"], rows=ROWS // scale, ids=10**13, skew=1.0, storage="ssd", batch=2048)
    with settings_of(workload) as settings:
        budgets = f"""
            tables.default.cache-rows = {150_000 // scale}
            device.memory = {128 + 1408 // scale}M
            store {{ memory = {1024 // scale}M, l2-size = {512 // scale}M, direct-io = {str(direct).lower()} }}
        """
        settings.write_text(settings.read_text() + budgets)
        run = java("distinct", log_of(workload), settings)
    counters = json.loads(run["result"])["counters"]
    rates = [workload.rows / 10 / seconds for seconds in run["seconds_by_tenth"]]
    traffic = (counters["bytes_read"] + counters["bytes_written"]) / 1e9
    return Run(counters["new_rows"], rates[1], rates[-1], counters["store_hits"], run["store_writes"], traffic)
