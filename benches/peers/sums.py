"""Index sums by PyTorch on the GPU and by numpy on the host."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from peer import gpu_ms, host_ms, library, serve, to_gpu


def indices(spread: str, n: int, bins: int) -> NDArray[np.int64]:
    rng = np.random.default_rng(1)
    if spread == "uniform":
        return rng.integers(bins, size=n)
    if spread == "zipf":
        return (rng.zipf(1.2, n) - 1) % bins
    if spread == "one-target":
        return np.full(n, bins // 2)
    raise ValueError(f"unknown spread {spread}")


def rows(count: int, width: int) -> tuple[int, ...]:
    return (count, width) if width > 1 else (count,)


def on_gpu(spread: str, n: int, bins: int, width: int) -> tuple[Any, Any]:
    index = to_gpu(indices(spread, n, bins).astype(np.int32))
    return index, library("torch").rand(rows(n, width), device="cuda")


def on_host(spread: str, n: int, bins: int, width: int) -> tuple[NDArray[Any], NDArray[Any]]:
    return indices(spread, n, bins), np.random.default_rng(2).random(rows(n, width), np.float32)


def index_add_ms(index: Any, values: Any, bins: int) -> float:
    sums = values.new_zeros((bins, *values.shape[1:]))
    return gpu_ms(lambda: sums.index_add_(0, index, values))


def atomics(spread: str, n: int, bins: int, width: int) -> float:
    return index_add_ms(*on_gpu(spread, n, bins, width), bins)


def f64_atomics(spread: str, n: int, bins: int, width: int) -> float:
    index, values = on_gpu(spread, n, bins, width)
    return index_add_ms(index, values.double(), bins)


def deterministic(spread: str, n: int, bins: int, width: int) -> float:
    torch = library("torch")
    torch.use_deterministic_algorithms(True)
    try:
        return atomics(spread, n, bins, width)
    finally:
        torch.use_deterministic_algorithms(False)


def bincount(spread: str, n: int, bins: int, width: int) -> float:
    index, values = on_gpu(spread, n, bins, width)
    return gpu_ms(lambda: index.bincount(values, bins))


def round_trip(spread: str, n: int, bins: int, width: int) -> float:
    wide_index, values = on_host(spread, n, bins, width)
    index, torch = wide_index.astype(np.int32), library("torch")

    def work() -> object:
        sums = torch.zeros(rows(bins, width), device="cuda")
        return sums.index_add_(0, to_gpu(index), to_gpu(values)).cpu().numpy()

    return host_ms(work)


def add_at(spread: str, n: int, bins: int, width: int) -> float:
    index, values = on_host(spread, n, bins, width)
    sums = np.zeros(rows(bins, width), np.float32)
    return host_ms(lambda: np.add.at(sums, index, values))


def host_bincount(spread: str, n: int, bins: int, width: int) -> float:
    index, values = on_host(spread, n, bins, width)
    # It would convert any other weights to these first.
    weights = values.astype(np.float64)
    return host_ms(lambda: np.bincount(index, weights, bins))


if __name__ == "__main__":
    serve(atomics, f64_atomics, deterministic, bincount, round_trip, add_at, host_bincount)
