"""Sorts and selections by PyTorch on the GPU and by numpy on the host."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from peer import gpu_ms, host_ms, serve, to_gpu


def keys(kind: str, n: int) -> NDArray[Any]:
    rng = np.random.default_rng(1)
    if kind == "f32":
        return rng.random(n, np.float32)
    if kind == "normal-f32":
        return rng.standard_normal(n, np.float32)
    if kind == "normal-f64":
        return rng.standard_normal(n)
    if kind == "small-i64":
        return rng.integers(1_000_000, size=n)
    raise ValueError(f"unknown keys {kind}")


def argsort(kind: str, n: int, row: int) -> float:
    rows = to_gpu(keys(kind, n)).view(-1, row).squeeze(0)
    return gpu_ms(lambda: rows.argsort(stable=True))


def top_k(n: int, row: int, k: int) -> float:
    rows = to_gpu(keys("f32", n)).view(-1, row).squeeze(0)
    return gpu_ms(lambda: rows.topk(k))


def round_trip(n: int) -> float:
    floats = keys("f32", n)
    return host_ms(lambda: to_gpu(floats).argsort(stable=True).cpu().numpy())


def host_argsort(n: int) -> float:
    floats = keys("f32", n)
    return host_ms(lambda: np.argsort(floats))


def host_sort(n: int) -> float:
    floats = keys("normal-f64", n)
    return host_ms(lambda: np.sort(floats))


if __name__ == "__main__":
    serve(argsort, top_k, round_trip, host_argsort, host_sort)
