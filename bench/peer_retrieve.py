"""The PyTorch side of `retrieve`. Histories, corrections and accidental hits are ready before the clock starts.

Usage: peer_retrieve.py EVENTS.csv. Prints one JSON object.
"""

import json
import math
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional

from events import BATCH, DENSE_RATE, DIM, HISTORY, TEMPERATURE
from peer import Tables, measure, set_up_torch

# Sparrow's sums of the history: each one's decay, and its length.
RECENCIES = [(0.4, 4), (0.75, 13), (0.95, HISTORY)]
BATCHES = 400


def load_batches(log: Path) -> tuple[list[tuple[Tensor, ...]], int]:
    """An example's bags are its three sums, and then its item."""
    events = pd.read_csv(log).sort_values(["user", "time"], kind="stable")
    events = events[(events.user != events.user.shift()) | (events.item != events.item.shift())]
    items, names = pd.factorize(events.item)
    before = events.groupby("user").cumcount().to_numpy()
    examples = np.flatnonzero(~events.duplicated(["user", "item"]).to_numpy())
    corrections = np.log(np.bincount(items[examples]) / len(examples)).astype(np.float32)
    back = np.arange(HISTORY)
    decays = np.stack([np.where(back < length, decay**back, 0) for decay, length in RECENCIES])
    batches = []
    for chosen in np.random.default_rng(1).permutation(examples)[: BATCHES * BATCH].reshape(BATCHES, BATCH):
        own = items[chosen]
        weights = decays * (back < before[chosen, None])[:, None]
        weights /= np.maximum(np.linalg.norm(weights, axis=2, keepdims=True), 1e-9)
        weights = np.concatenate([weights, np.broadcast_to(back == 0, (BATCH, 1, HISTORY))], 1).reshape(-1, HISTORY)
        history = np.broadcast_to(items[chosen[:, None] - 1 - back][:, None], (BATCH, len(RECENCIES), HISTORY))
        ids = np.concatenate([history, np.broadcast_to(own[:, None, None], (BATCH, 1, HISTORY))], 1).reshape(
            -1, HISTORY
        )
        used = weights > 0
        hits = np.flatnonzero((own[:, None] == own) & ~np.eye(BATCH, dtype=bool))
        offsets = used.sum(1).cumsum() - used.sum(1)
        parts = ids[used], weights[used].astype(np.float32), offsets, used.nonzero()[0], -corrections[own], hits
        batches.append(tuple(torch.from_numpy(np.ascontiguousarray(part)) for part in parts))
    return batches, len(names)


def train(log: Path) -> dict[str, float | str]:
    batches, items = load_batches(log)
    tables = Tables(items, DIM)
    sums = len(RECENCIES)
    gate, linear = nn.Parameter(torch.full((sums, DIM), 1 / sums)), nn.Linear(sums * DIM, DIM)
    optimizer = torch.optim.Adam([gate, *linear.parameters()], DENSE_RATE, fused=True)
    labels = torch.arange(BATCH)

    def step(ids: Tensor, weights: Tensor, offsets: Tensor, bags: Tensor, shifts: Tensor, hits: Tensor) -> Tensor:
        pooled = functional.embedding_bag(ids, tables.weights, offsets, mode="sum", per_sample_weights=weights)
        history, item = pooled.requires_grad_().view(BATCH, sums + 1, DIM).split([sums, 1], 1)
        user = functional.layer_norm((history * gate).sum(1) + linear(history.flatten(1)), (DIM,))
        scores = torch.addmm(shifts, user / (TEMPERATURE * DIM), functional.layer_norm(item.squeeze(1), (DIM,)).T)
        # A masked score has no share of the softmax, so its gradient is 0 with no help from autograd.
        scores.data.view(-1).index_fill_(0, hits, -math.inf)
        loss = functional.cross_entropy(scores, labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        tables.update_weighted(ids, weights, pooled.grad, bags)
        return loss.detach()

    return measure(step, batches, BATCH)


if __name__ == "__main__":
    set_up_torch()
    print(json.dumps(train(Path(sys.argv[1]))))
