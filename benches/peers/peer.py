"""What the Python peers share: the benchmark's protocol, and timers."""

import contextlib
import importlib
import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

Work = Callable[[], object]

# Work that takes this long is timed once: noise is small beside it, and repeats are dear.
SLOW_MS = 200.0
RUNS = 5


def library(name: str) -> Any:
    """Imports a peer library at its first use, so that a missing one fails only its own tasks."""
    return importlib.import_module(name)


def gpu_ms(work: Work) -> float:
    """Median GPU time of a PyTorch or CuPy call, between events around several calls."""
    cuda = library("torch").cuda

    def batch(calls: int) -> float:
        start, end = cuda.Event(enable_timing=True), cuda.Event(enable_timing=True)
        start.record()
        for _ in range(calls):
            work()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) / calls

    batch(1)  # Compiles and allocates.
    estimate = batch(1)
    if estimate > SLOW_MS:
        return estimate
    calls = max(1, min(20, int(10 / estimate)))
    batch(calls)
    return statistics.median(batch(calls) for _ in range(RUNS))


def cpu_ms(work: Work) -> float:
    """Median wall time of a call on the host."""

    def once() -> float:
        start = time.perf_counter()
        work()
        return (time.perf_counter() - start) * 1e3

    first = once()
    return first if first > SLOW_MS else statistics.median(once() for _ in range(RUNS))


def serve(*tasks: Callable[..., float]) -> None:
    """Answers each request by calling the task that it names with its other members."""
    # The slowest import, done while the benchmark is busy with its own cases.
    with contextlib.suppress(ImportError):
        library("torch")
    by_name = {task.__name__: task for task in tasks}
    for line in sys.stdin:
        request = json.loads(line)
        reply: dict[str, float | str]
        try:
            reply = {"ms": by_name[request.pop("task")](**request)}
        except Exception as error:  # noqa: BLE001 - any failure is this task's answer
            reply = {"error": f"{type(error).__name__}: {error}".splitlines()[0]}
        print(json.dumps(reply), flush=True)
