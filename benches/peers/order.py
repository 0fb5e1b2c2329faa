"""Sorts and selections by PyTorch on the GPU and by numpy on the host."""

import numpy as np
from peer import cpu_ms, gpu_ms, library, serve


def argsort(n: int, row: int) -> float:
    torch = library("torch")
    keys = torch.rand(n // row, row, device="cuda").squeeze(0)
    return gpu_ms(lambda: torch.argsort(keys, stable=True))


def top_k(n: int, row: int, k: int) -> float:
    torch = library("torch")
    keys = torch.rand(n // row, row, device="cuda").squeeze(0)
    return gpu_ms(lambda: torch.topk(keys, k))


def host_argsort(n: int) -> float:
    keys = np.random.default_rng(1).random(n, dtype=np.float32)
    return cpu_ms(lambda: np.argsort(keys, kind="stable"))


if __name__ == "__main__":
    serve(argsort, top_k, host_argsort)
