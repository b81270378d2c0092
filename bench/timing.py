"""Times a call that is too quick to time once."""

import itertools
import statistics
import time
from collections.abc import Callable


def mean_over(call: Callable[[], object], span: float) -> float:
    start = time.perf_counter()
    for calls in itertools.count(1):
        call()
        if (seconds := time.perf_counter() - start) >= span:
            return seconds / calls
    raise AssertionError


def seconds_per_call(call: Callable[[], object], warm_up: float, span: float) -> float:
    mean_over(call, warm_up)
    return statistics.median(mean_over(call, span) for _ in range(9))
