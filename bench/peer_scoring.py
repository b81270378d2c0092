"""The PyTorch side of `quantise` and `score`. Its inputs are tensors before the clock starts.

Usage: peer_scoring.py quantise, or peer_scoring.py score LOG.csv. Prints the seconds of each call as a JSON object.
"""

import itertools
import json
import sys
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from peer import layers, load_batches, pairs_of, set_up_torch
from timing import seconds_per_call
from workloads import DIM, NUMBERS, QUANTISED_SHAPES, SCORED_BATCHES, SCORED_ROWS, TABLE_ROWS, TABLES, WORKLOADS

WIDTHS = {8: "byte", 4: "4bit", 2: "2bit"}
UPPER, _ = pairs_of(1 + TABLES)


def quantise() -> dict[str, float]:
    seconds = {}
    for (rows, dim), (bits, width) in itertools.product(QUANTISED_SHAPES, WIDTHS.items()):
        values = torch.empty(rows, dim).uniform_(-1, 1)
        pack = getattr(torch.ops.quantized, f"embedding_bag_{width}_prepack").default
        unpack = getattr(torch.ops.quantized, f"embedding_bag_{width}_unpack").default
        seconds[f"pack {bits} {rows} {dim}"] = seconds_per_call(partial(pack, values), 0.1, 0.025)
        seconds[f"unpack {bits} {rows} {dim}"] = seconds_per_call(partial(unpack, pack(values)), 0.1, 0.025)
    return seconds


class Model(nn.Module):
    """The `small` model, with all tables in one matrix of 8-bit rows."""

    def __init__(self) -> None:
        super().__init__()
        workload = WORKLOADS["small"]
        weights = torch.empty(TABLES * TABLE_ROWS, DIM).uniform_(-0.05, 0.05)
        self.register_buffer("tables", torch.ops.quantized.embedding_bag_byte_prepack(weights))
        self.bottom = nn.Sequential(*layers([NUMBERS, *workload.bottom, DIM]))
        self.top = nn.Sequential(*layers([DIM + len(UPPER), *workload.top, 1])[:-1])

    def forward(self, numbers: Tensor, ids: Tensor, offsets: Tensor) -> Tensor:
        pooled = torch.ops.quantized.embedding_bag_byte_rowwise_offsets(self.tables, ids, offsets)
        x = self.bottom(numbers)
        vectors = torch.cat([x.unsqueeze(1), pooled.view(-1, TABLES, DIM)], 1)
        square = torch.bmm(vectors, vectors.transpose(1, 2)).flatten(1)
        return self.top(torch.cat([x, square.gather(1, UPPER.expand(x.shape[0], -1))], 1)).sigmoid()


def score(log: Path) -> dict[str, float]:
    """The quicker of eager mode and a frozen TorchScript trace."""
    model = Model().eval()
    _, numbers, ids = load_batches(log, SCORED_ROWS)[0]
    seconds = {}
    for batch in SCORED_BATCHES:
        offsets = torch.arange(batch * TABLES, dtype=torch.int32)
        inputs = [(n, i, offsets) for n, i in zip(numbers.split(batch), ids.int().split(batch * TABLES), strict=True)]
        traced = torch.jit.freeze(torch.jit.trace(model, inputs[0]))
        feed = itertools.cycle(inputs)
        with torch.inference_mode():
            calls = [lambda form=form, feed=feed: form(*next(feed)) for form in (model, traced)]
            seconds[str(batch)] = min(seconds_per_call(call, 0.5, 0.2) for call in calls)
    return seconds


if __name__ == "__main__":
    set_up_torch()
    print(json.dumps(quantise() if sys.argv[1] == "quantise" else score(Path(sys.argv[2]))))
