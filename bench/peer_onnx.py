"""The ONNX Runtime side of `score`: the `small` model with 8-bit rows, on one thread, from ready arrays.

Usage: peer_onnx.py LOG.csv. Prints the seconds of a call for each batch size, as a JSON object.
"""

import itertools
import json
import sys
from itertools import pairwise
from pathlib import Path

import numpy
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from timing import seconds_per_call
from workloads import DIM, NUMBERS, SCORED_BATCHES, SCORED_ROWS, TABLE_ROWS, TABLES, WORKLOADS

RANDOM = numpy.random.default_rng(1)


class Graph:
    def __init__(self) -> None:
        self.nodes, self.constants = [], []

    def constant(self, values: object, kind: type = numpy.int64) -> str:
        self.constants.append(numpy_helper.from_array(numpy.asarray(values, kind), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def add(self, operator: str, *inputs: str, **attributes: object) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [f"n{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def random(self, *shape: int) -> str:
        return self.constant(RANDOM.uniform(-0.1, 0.1, shape), numpy.float32)

    def layers(self, x: str, sizes: list[int]) -> str:
        for before, after in pairwise(sizes):
            x = self.add("Gemm", x, self.random(before, after), self.random(after))
            x = self.add("Relu" if after > 1 else "Sigmoid", x)
        return x


def session() -> onnxruntime.InferenceSession:
    """All tables are one matrix of codes, and one of each row's scale and bias."""
    workload, graph, rows = WORKLOADS["small"], Graph(), TABLES * TABLE_ROWS
    codes = graph.add("Gather", graph.constant(RANDOM.integers(0, 256, (rows, DIM), numpy.uint8), numpy.uint8), "ids")
    ranges = graph.add("Gather", graph.random(rows, 2), "ids")
    scale, bias = (graph.add("Gather", ranges, graph.constant([column]), axis=2) for column in (0, 1))
    pooled = graph.add("Add", graph.add("Mul", graph.add("Cast", codes, to=TensorProto.FLOAT), scale), bias)
    x = graph.layers("numbers", [NUMBERS, *workload.bottom, DIM])
    vectors = graph.add("Concat", graph.add("Unsqueeze", x, graph.constant([1])), pooled, axis=1)
    square = graph.add("Flatten", graph.add("MatMul", vectors, graph.add("Transpose", vectors, perm=[0, 2, 1])))
    upper = numpy.ravel_multi_index(numpy.triu_indices(1 + TABLES, 1), (1 + TABLES, 1 + TABLES))
    pairs = graph.add("Gather", square, graph.constant(upper), axis=1)
    scores = graph.layers(graph.add("Concat", x, pairs, axis=1), [DIM + len(upper), *workload.top, 1])
    inputs = [
        helper.make_tensor_value_info("numbers", TensorProto.FLOAT, [None, NUMBERS]),
        helper.make_tensor_value_info("ids", TensorProto.INT32, [None, TABLES]),
    ]
    output = helper.make_tensor_value_info(scores, TensorProto.FLOAT, [None, 1])
    whole = helper.make_graph(graph.nodes, "small", inputs, [output], graph.constants)
    model = helper.make_model(whole, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def score(log: Path) -> dict[str, float]:
    cells = numpy.loadtxt(log, numpy.int64, delimiter=",", skiprows=1, max_rows=SCORED_ROWS)
    numbers = numpy.log1p(cells[:, 1 : 1 + NUMBERS]).astype(numpy.float32)
    ids = (cells[:, 1 + NUMBERS :] % TABLE_ROWS + TABLE_ROWS * numpy.arange(TABLES)).astype(numpy.int32)
    model, seconds = session(), {}
    for batch in SCORED_BATCHES:
        starts = range(0, SCORED_ROWS, batch)
        feed = itertools.cycle([{"numbers": numbers[at : at + batch], "ids": ids[at : at + batch]} for at in starts])
        seconds[str(batch)] = seconds_per_call(lambda feed=feed: model.run(None, next(feed)), 0.5, 0.2)
    return seconds


if __name__ == "__main__":
    print(json.dumps(score(Path(sys.argv[1]))))
