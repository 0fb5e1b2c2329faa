"""Index sums by PyTorch on the GPU and by numpy on the host."""

import numpy as np
from numpy.typing import NDArray
from peer import cpu_ms, gpu_ms, library, serve


def indices(spread: str, n: int, bins: int) -> NDArray[np.int64]:
    rng = np.random.default_rng(1)
    if spread == "uniform":
        return rng.integers(bins, size=n)
    if spread == "zipf":
        return (rng.zipf(1.2, n) - 1) % bins
    if spread == "one-target":
        return np.full(n, bins // 2)
    raise ValueError(f"unknown spread {spread}")


def index_add(spread: str, n: int, bins: int, width: int, deterministic: bool) -> float:
    torch = library("torch")
    row = (width,) if width > 1 else ()
    index = torch.from_numpy(indices(spread, n, bins)).cuda()
    values = torch.rand((n, *row), device="cuda")
    sums = torch.zeros((bins, *row), device="cuda")
    torch.use_deterministic_algorithms(deterministic)
    return gpu_ms(lambda: sums.index_add_(0, index, values))


def add_at(n: int, bins: int) -> float:
    index = indices("uniform", n, bins)
    values = np.random.default_rng(2).random(n, dtype=np.float32)
    sums = np.zeros(bins, np.float32)
    return cpu_ms(lambda: np.add.at(sums, index, values))


if __name__ == "__main__":
    serve(index_add, add_at)
