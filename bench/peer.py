"""The PyTorch side of a workload, tuned as an expert would. Its batches are tensors before the clock starts.

Usage: peer.py WORKLOAD LOG.csv. Prints one JSON object.
"""

import functools
import itertools
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from workloads import DENSE_RATE, DIM, INIT_RANGE, NUMBERS, TABLE_RATE, TABLE_ROWS, TABLES, WORKLOADS, Workload

# PyTorch has no compiler to wait for, and its rate is steady, so it need not finish the log.
WARM_UP_SECONDS = 2
TIMED_SECONDS = 10


@functools.cache
def pairs_of(vectors: int) -> tuple[Tensor, Tensor]:
    """The cells of the square that are pairs; and for each cell, the pair that it mirrors, but on the diagonal."""
    first, second = torch.triu_indices(vectors, vectors, 1)
    mirror = torch.zeros(vectors, vectors, dtype=torch.long)
    mirror[first, second] = mirror[second, first] = torch.arange(len(first))
    return first * vectors + second, mirror.flatten()


class PairwiseDots(torch.autograd.Function):
    """Autograd's own backward would scatter into zeros and take two batched products. This takes one."""

    @staticmethod
    def forward(ctx, vectors: Tensor) -> Tensor:
        ctx.save_for_backward(vectors)
        square = torch.bmm(vectors, vectors.transpose(1, 2)).flatten(1)
        return square.gather(1, pairs_of(vectors.shape[1])[0].expand(len(vectors), -1))

    @staticmethod
    def backward(ctx, gradient: Tensor) -> Tensor:
        (vectors,) = ctx.saved_tensors
        count = vectors.shape[1]
        square = gradient.gather(1, pairs_of(count)[1].expand(len(vectors), -1)).view(-1, count, count)
        square.diagonal(dim1=1, dim2=2).zero_()
        return torch.bmm(square, vectors)


class Tables:
    """All tables in one matrix, with row-wise Adagrad and no dense gradient."""

    def __init__(self, rows: int = TABLES * TABLE_ROWS, dim: int = DIM) -> None:
        self.weights = torch.empty(rows, dim).uniform_(-INIT_RANGE, INIT_RANGE)
        self.state = torch.zeros(rows)

    def lookup(self, ids: Tensor) -> Tensor:
        return self.weights.index_select(0, ids).requires_grad_()

    @torch.no_grad()
    def update(self, ids: Tensor, gradients: Tensor, bags: Tensor | None = None) -> None:
        """`bags` has the row of `gradients` for each id, unless each has its own."""
        bags = torch.arange(len(ids)) if bags is None else bags
        # NumPy's vectorised sort, on keys that carry their bag, is several times quicker than torch.sort.
        keys = torch.from_numpy(np.sort((ids << 20 | bags).numpy()))
        rows, counts = torch.unique_consecutive(keys >> 20, return_counts=True)
        summed = functional.embedding_bag(keys & (2**20 - 1), gradients, counts.cumsum(0) - counts, mode="sum")
        self.move(rows, summed)

    @torch.no_grad()
    def update_weighted(self, ids: Tensor, weights: Tensor, gradients: Tensor, bags: Tensor) -> None:
        """The keys carry each id's place, which gives its bag and its weight."""
        keys = torch.from_numpy(np.sort((ids << 20 | torch.arange(len(ids))).numpy()))
        rows, counts = torch.unique_consecutive(keys >> 20, return_counts=True)
        places = keys & (2**20 - 1)
        uses, factors, offsets = (
            bags.index_select(0, places),
            weights.index_select(0, places),
            counts.cumsum(0) - counts,
        )
        self.move(rows, functional.embedding_bag(uses, gradients, offsets, mode="sum", per_sample_weights=factors))

    def move(self, rows: Tensor, summed: Tensor) -> None:
        state = self.state.index_select(0, rows).add_(summed.square().mean(1))
        self.state.index_copy_(0, rows, state)
        divisor = state.sqrt_().add_(1e-8).unsqueeze(1)
        self.weights.index_copy_(
            0, rows, self.weights.index_select(0, rows).addcdiv_(summed, divisor, value=-TABLE_RATE)
        )


def layers(sizes: list[int]) -> list[nn.Module]:
    return [part for a, b in itertools.pairwise(sizes) for part in (nn.Linear(a, b), nn.ReLU(inplace=True))]


def load_batches(log: Path, batch: int) -> list[tuple[Tensor, Tensor, Tensor]]:
    cached = log.with_suffix(".npy")
    if not cached.exists():
        np.save(cached, np.loadtxt(log, delimiter=",", skiprows=1, dtype=np.int32))
    cells = torch.from_numpy(np.load(cached))
    labels = cells[:, 0].float()
    numbers = cells[:, 1 : 1 + NUMBERS].float().log1p()
    ids = cells[:, 1 + NUMBERS :] + torch.arange(TABLES) * TABLE_ROWS
    return list(zip(labels.split(batch), numbers.split(batch), ids.flatten().split(batch * TABLES), strict=True))


def train(workload: Workload, log: Path) -> dict[str, float | str]:
    batches = load_batches(log, workload.batch)
    tables = Tables()
    bottom = nn.Sequential(*layers([NUMBERS, *workload.bottom, DIM]))
    top = nn.Sequential(*layers([DIM + len(pairs_of(TABLES + 1)[0]), *workload.top, 1])[:-1])
    optimizer = torch.optim.Adam([*bottom.parameters(), *top.parameters()], lr=DENSE_RATE, fused=True)

    def step(labels: Tensor, numbers: Tensor, ids: Tensor) -> Tensor:
        pooled = tables.lookup(ids)
        x = bottom(numbers)
        vectors = torch.cat([x.unsqueeze(1), pooled.view(-1, TABLES, DIM)], 1)
        logits = top(torch.cat([x, PairwiseDots.apply(vectors)], 1)).squeeze(1)
        loss = functional.binary_cross_entropy_with_logits(logits, labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        tables.update(ids, pooled.grad)
        return loss.detach()

    return measure(step, batches, workload.batch)


def measure(step: Callable[..., Tensor], batches: list[tuple], batch_size: int) -> dict[str, float | str]:
    feed = itertools.cycle(batches[:-1])

    def losses_of(seconds: float) -> list[Tensor]:
        end = time.perf_counter() + seconds
        return [step(*batch) for batch in itertools.takewhile(lambda _: time.perf_counter() < end, feed)]

    losses_of(WARM_UP_SECONDS)
    start = time.perf_counter()
    losses = losses_of(TIMED_SECONDS)
    return {
        "examples_per_second": len(losses) * batch_size / (time.perf_counter() - start),
        "last_loss": torch.stack(losses[-100:]).mean().item(),
        "version": torch.__version__,
    }


def set_up_torch() -> None:
    torch.set_flush_denormal(True)
    torch.manual_seed(1)
    # PyTorch counts physical cores, and Sparrow every logical one that it may use.
    if torch.get_num_threads() != (cores := len(os.sched_getaffinity(0))):
        torch.set_num_threads(cores)


if __name__ == "__main__":
    set_up_torch()
    print(json.dumps(train(WORKLOADS[sys.argv[1]], Path(sys.argv[2]))))
