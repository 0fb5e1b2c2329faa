"""What the Python peers share: the benchmark's protocol, and timers."""

import contextlib
import functools
import importlib
import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

Work = Callable[[], object]

# Every time is the median of this many readings, or of as many as fit in the seconds given.
LEAST_READINGS = 3
GPU_SECONDS = 0.1
HOST_SECONDS = 0.6


@functools.cache
def library(name: str) -> Any:
    """Imports a peer library at its first use, so that a missing one fails only its own tasks."""
    return importlib.import_module(name)


def median_ms(reading: Callable[[], float], seconds: float) -> float:
    readings: list[float] = []
    end = time.perf_counter() + seconds
    while len(readings) < LEAST_READINGS or time.perf_counter() < end:
        readings.append(reading())
    return statistics.median(readings)


def gpu_ms(work: Work) -> float:
    """Median GPU time of a warm PyTorch or CuPy call, between events around several calls."""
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
    calls = max(1, min(20, int(10 / batch(1))))
    return median_ms(lambda: batch(calls), GPU_SECONDS)


def host_ms(work: Work) -> float:
    """Median wall time of a warm call. As for rankfold, freeing its result is not timed."""

    def once() -> float:
        start = time.perf_counter()
        _result = work()
        return (time.perf_counter() - start) * 1e3

    once()
    return median_ms(once, HOST_SECONDS)


def to_gpu(array: object) -> Any:
    return library("torch").from_numpy(array).cuda()


def serve(*tasks: Callable[..., float]) -> None:
    """Answers each request by calling the task that it names with its other members."""
    # The slowest import, done while the benchmark is busy with its own cases.
    with contextlib.suppress(ImportError, OSError):
        library("torch")
    by_name = {task.__name__: task for task in tasks}
    for line in sys.stdin:
        request = json.loads(line)
        reply: dict[str, float | str]
        try:
            reply = {"ms": by_name[request.pop("task")](**request)}
        except Exception as error:  # noqa: BLE001 - any failure is this task's answer
            reply = {"error": f"{type(error).__name__}: {error}".splitlines()[0]}
        if torch := sys.modules.get("torch"):
            # The other peers' programs need the card's memory too.
            torch.cuda.empty_cache()
        print(json.dumps(reply), flush=True)
