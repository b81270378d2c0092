"""The PyTorch side of `lookup` and `bags`, on the ids that Sparrow's side wrote.

Usage: peer_bags.py IDS. Prints the median seconds of each stage of a step as a JSON object.
"""

import json
import statistics
import sys
import time

import numpy as np
import torch
from torch.nn import functional

from peer import Tables, set_up_torch
from workloads import BAG_DIM, BAG_IDS, BAG_TABLE_ROWS, BAGS

TIMED_PASSES = 3


@torch.no_grad()
def measure(file: str) -> dict[str, float]:
    batches = torch.from_numpy(np.fromfile(file, dtype=np.int64)).split(BAGS * BAG_IDS)
    tables = Tables(BAG_TABLE_ROWS, BAG_DIM)
    offsets = torch.arange(BAGS + 1) * BAG_IDS
    bags = torch.arange(BAGS).repeat_interleave(BAG_IDS)
    gradients = torch.empty(BAGS, BAG_DIM).uniform_(-1, 1)
    lookups, updates = [], []
    for ids in batches * (1 + TIMED_PASSES):
        start = time.perf_counter()
        functional.embedding_bag(ids, tables.weights, offsets, mode="sum", include_last_offset=True)
        pooled = time.perf_counter()
        tables.update(ids, gradients, bags)
        lookups.append(pooled - start)
        updates.append(time.perf_counter() - pooled)
    return {
        "lookup": statistics.median(lookups[len(batches) :]),
        "update": statistics.median(updates[len(batches) :]),
        "distinct_rows": statistics.mean(len(ids.unique()) for ids in batches),
    }


if __name__ == "__main__":
    set_up_torch()
    print(json.dumps(measure(sys.argv[1])))
