"""PyTorch's side of the GPU timings. It prints a line for each: its name and its milliseconds.

Usage: gpu_peer.py DEVICE SHRINK LOG.csv. The workloads are those of Timings.java, and a step of `kaggle`.
As in training, raw ids start in pinned host memory, but for `pool-even`.
"""

import itertools
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

import peer
from workloads import DENSE_RATE, DIM, INIT_RANGE, NUMBERS, TABLE_RATE, TABLE_ROWS, TABLES, WORKLOADS

WIDE = 128
IDS_PER_BAG = 20
REPEATS = 20


def report(name: str, work: Callable[[], object]) -> None:
    def round_of_many() -> float:
        start = time.perf_counter()
        for _ in range(REPEATS):
            work()
        torch.zeros(1).item()  # Waits for the device.
        return (time.perf_counter() - start) * 1000 / REPEATS

    round_of_many()
    print(name, statistics.median(round_of_many() for _ in range(5)), flush=True)


def on_host(values: Tensor) -> Tensor:
    return values.cpu().pin_memory() if torch.get_default_device().type == "cuda" else values


def upload(values: Tensor) -> Tensor:
    return values.to(torch.get_default_device(), non_blocking=True)


@torch.no_grad()
def update(weights: Tensor, state: Tensor, rows: Tensor, summed: Tensor) -> None:
    """Row-wise Adagrad on distinct rows."""
    sums = state[rows] + summed.square().mean(1)
    state[rows] = sums
    weights.index_add_(0, rows, summed.div_(sums.sqrt_().add_(1e-8).unsqueeze(1)), alpha=-TABLE_RATE)


def time_tables(shrink: int) -> None:
    rows, bags = 4_000_000 // shrink, 16_384 // shrink
    weights, state = torch.rand(rows, WIDE), torch.zeros(rows)
    even = torch.randint(rows, (bags, IDS_PER_BAG))
    report("pool-even", lambda: functional.embedding_bag(even, weights, mode="sum"))
    skewed = (1 - torch.rand(bags, IDS_PER_BAG, dtype=torch.float64) * (1 - rows**-0.05)).pow(-20).long() - 1
    raw, gradient = on_host(skewed), torch.rand(bags, WIDE)

    def train() -> None:
        ids = upload(raw)
        functional.embedding_bag(ids, weights, mode="sum")
        ordered, places = ids.flatten().sort()
        distinct, uses = ordered.unique_consecutive(return_counts=True)
        summed = functional.embedding_bag(places // IDS_PER_BAG, gradient, uses.cumsum(0) - uses, mode="sum")
        update(weights, state, distinct, summed)

    report("bags", train)
    report("lookup", lambda: functional.embedding_bag(upload(raw), weights, mode="sum"))


def time_combine(shrink: int) -> None:
    bag_counts = torch.randint(1001, (max(2, 1000 // shrink),)).tolist()
    lengths = [torch.randint(2 * IDS_PER_BAG + 1, (bags,), dtype=torch.int32) for bags in bag_counts]
    kinds = itertools.cycle([torch.int32, torch.int64])
    ids = [torch.randint(2**31 - 1, (int(own.sum()),), dtype=next(kinds)) for own in lengths]
    # Joined on the host beforehand, they take two copies.
    joined, all_lengths = on_host(torch.cat(ids)), on_host(torch.cat(lengths))
    report("combine", lambda: (upload(joined), upload(all_lengths).cumsum(0)))


def time_step(batches: list[tuple[Tensor, Tensor, Tensor]], shrink: int) -> None:
    workload = WORKLOADS["kaggle"]
    rows = TABLES * TABLE_ROWS // shrink
    weights, state = torch.empty(rows, DIM).uniform_(-INIT_RANGE, INIT_RANGE), torch.zeros(rows)
    bottom = nn.Sequential(*peer.layers([NUMBERS, *workload.bottom, DIM]))
    top = nn.Sequential(*peer.layers([DIM + len(peer.pairs_of(TABLES + 1)[0]), *workload.top, 1])[:-1])
    optimizer = torch.optim.Adam([*bottom.parameters(), *top.parameters()], lr=DENSE_RATE, fused=True)
    turns = itertools.cycle([[*map(on_host, (labels, numbers, ids % rows))] for labels, numbers, ids in batches])

    def step() -> None:
        labels, numbers, ids = map(upload, next(turns))
        pooled = weights.index_select(0, ids).requires_grad_()
        x = bottom(numbers)
        vectors = torch.cat([x.unsqueeze(1), pooled.view(-1, TABLES, DIM)], 1)
        logits = top(torch.cat([x, peer.PairwiseDots.apply(vectors)], 1)).squeeze(1)
        optimizer.zero_grad()
        functional.binary_cross_entropy_with_logits(logits, labels).backward()
        optimizer.step()
        distinct, entries = ids.unique(return_inverse=True)
        update(weights, state, distinct, torch.zeros(len(distinct), DIM).index_add_(0, entries, pooled.grad))

    report("step", step)


def main(device: str, shrink: int, log: Path) -> None:
    batch_size = max(2, WORKLOADS["kaggle"].batch // shrink)
    batches = peer.load_batches(log, batch_size)
    torch.set_default_device(device)
    torch.manual_seed(1)
    time_tables(shrink)
    time_combine(shrink)
    time_step(batches, shrink)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
