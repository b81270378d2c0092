"""Plans to time: those that the planner's costs are fitted to, and ten others that its predictions are held against."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sides import DATA, java, log_of
from workloads import WORKLOADS, Workload


class Plan(NamedTuple):
    name: str
    workload: Workload
    settings: str = ""
    nodes: int = 0


class Step(NamedTuple):
    """Times are in seconds. `work` has the amounts that the prediction is made of."""

    plan: Plan
    predicted: float
    measured: float
    hit_rates: tuple[float | None, float | None]
    work: dict[str, float]
    speeds: dict[str, float]


def batched(workload: Workload, batch: int) -> Workload:
    return replace(workload, batch=batch)


def tables(settings: str) -> str:
    return f"tables.default {{ {settings} }}\n"


SMALL = replace(WORKLOADS["small"], rows=150_000)
FEW = replace(SMALL, rows=400_000, tables=2, ids=1000)
FLAT = replace(SMALL, rows=200_000, tables=8, ids=300_000, skew=0.6, batch=1024)
LONG = replace(FLAT, rows=3_000_000, skew=1.05)
WIDE_TOP = "model { bottom = [256], top = [512, 256] }\n"
ON_SSD = tables("storage = ssd, cache-rows = 8000")
NO_L2 = "store.l2-size = 1M\n"
EXACT = tables("ids = exact, cache-rows = auto")

# Each brings other kernels to the JIT.
WARM_UP = [
    Plan("in memory", replace(SMALL, rows=600_000)),
    Plan("on SSD", FLAT, ON_SSD + NO_L2 + WIDE_TOP + tables("dim = 128, optimizer = adagrad, precision = float16")),
    Plan("exact", SMALL, EXACT),
    Plan("devices", SMALL, "devices = 2\n" + ON_SSD + NO_L2 + tables("sharding = row-wise")),
]

FITTED = [
    Plan("few tables, batch 128", batched(FEW, 128)),
    Plan("few tables, batch 4096", batched(FEW, 4096)),
    Plan("few tables, wide layers", batched(FEW, 2048), WIDE_TOP),
    Plan("few tables, wide layers, batch 128", replace(FEW, rows=100_000, batch=128), WIDE_TOP),
    Plan("many tables", SMALL),
    Plan("many tables, batch 128", batched(SMALL, 128)),
    Plan("many tables, batch 4096", batched(SMALL, 4096)),
    Plan("many tables, dim 64", SMALL, tables("dim = 64, rows = 200000")),
    Plan("many small tables", SMALL, tables("rows = 500")),
    Plan("cross layers", FLAT, "model.kind = dcn"),
    Plan("flat ids", FLAT),
    Plan("flat ids, one thread", FLAT, "train.threads = 1"),
    Plan("flat ids, dim 128", FLAT, tables("dim = 128, rows = 100000")),
    Plan("flat ids, Adam", FLAT, tables("dim = 32, optimizer = adam")),
    Plan("collision-free", FLAT, tables("ids = zch")),
    Plan("exact", replace(SMALL, rows=600_000), EXACT),
    Plan("caches that hold all", SMALL, ON_SSD + tables("rows = 500")),
    Plan("L2", FLAT, ON_SSD + "store.l2-size = 256M"),
    Plan("store", FLAT, ON_SSD + NO_L2),
    Plan("store, new rows", SMALL, tables("storage = ssd, cache-rows = 2000") + NO_L2),
    Plan("store, dim 64", FLAT, ON_SSD + NO_L2 + tables("dim = 64, rows = 100000")),
    Plan("direct I/O", replace(FLAT, rows=60_000), ON_SSD + NO_L2 + tables("rows = 50000") + "store.direct-io = true"),
    Plan("table-wise, batch 256", batched(FEW, 256), "devices = 2\n" + tables("sharding = table-wise")),
    Plan("table-wise, batch 2048", batched(SMALL, 2048), "devices = 2\n" + tables("sharding = table-wise")),
    Plan("row-wise", FLAT, "devices = 4\n" + tables("sharding = row-wise")),
    Plan("row-wise, dim 64", FLAT, "devices = 2\n" + tables("sharding = row-wise, dim = 64, rows = 100000")),
    Plan("replicated", FLAT, "devices = 2\n" + tables("sharding = replicated, rows = 2000")),
    Plan("two processes", batched(LONG, 512), tables("sharding = table-wise"), nodes=2),
    Plan("UDP", replace(LONG, rows=1_500_000, batch=2048), "cluster.transport = udp", nodes=2),
]

TWELVE = replace(SMALL, rows=250_000, tables=12, ids=500_000, skew=0.9, log_seed=3)
STEEP = replace(SMALL, rows=250_000, tables=20, skew=1.3, log_seed=3)
EVEN = replace(SMALL, rows=400_000, tables=4, ids=200_000, skew=0, log_seed=3)

CHECKED = [
    Plan("12 tables, batch 256", batched(TWELVE, 256)),
    Plan("the `kaggle` model", replace(WORKLOADS["kaggle"], rows=120_000, log_seed=3)),
    Plan("even ids, dim 96, float16", batched(EVEN, 8192), tables("dim = 96, precision = float16")),
    Plan("exact ids, skew 1.3", batched(STEEP, 1024), EXACT),
    Plan("on SSD, skew 0.9", batched(TWELVE, 2048), tables("storage = ssd") + "store.l2-size = 16M"),
    Plan("on SSD, even ids, dim 32", EVEN, tables("storage = ssd, dim = 32, cache-rows = 50000") + NO_L2),
    Plan("2 devices, planned", batched(STEEP, 1024), "devices = 2"),
    Plan("3 devices, `table-row-wise`", batched(TWELVE, 3072), "devices = 3\n" + tables("sharding = table-row-wise")),
    Plan(
        "2 devices, `column-wise`, dim 64",
        batched(EVEN, 1024),
        "devices = 2\n" + tables("sharding = column-wise, dim = 64, optimizer = adagrad"),
    ),
    Plan("2 processes", replace(TWELVE, rows=2_500_000, batch=2048), nodes=2),
]


def timed(plans: list[Plan]) -> tuple[list[Step], dict[str, float]]:
    """Their steps, and the nanoseconds that the planner has on record for each kind of work."""
    DATA.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        runs = []
        for plan in WARM_UP + plans:
            settings = Path(folder, f"{len(runs)}.conf")
            settings.write_text(plan.workload.settings() + plan.settings)
            runs.append({"log": str(log_of(plan.workload)), "settings": str(settings), "nodes": plan.nodes})
        listed = Path(folder, "runs.json")
        listed.write_text(json.dumps({"runs": runs}))
        results = java("steps", listed)
    steps = [
        Step(
            plan,
            step["predicted_seconds"],
            plan.workload.batch / step["examples_per_second"],
            (step["predicted_hit_rate"], step["cache_hit_rate"]),
            step["work"],
            step["speeds"],
        )
        for plan, step in zip(plans, results["steps"][len(WARM_UP) :], strict=True)
    ]
    return steps, results["recorded_nanos"]
