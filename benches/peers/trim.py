"""Trimmed means by sorting in PyTorch, medians by CuPy, and scipy's trim_mean on the host."""

from typing import Any

import numpy as np
from peer import cpu_ms, gpu_ms, library, serve


def random(*shape: int) -> Any:
    torch = library("torch")
    torch.cuda.empty_cache()
    return torch.rand(shape, device="cuda")


def stack(frames: int, pixels: int, cut: int) -> float:
    samples = random(frames, pixels)
    return gpu_ms(lambda: samples.sort(0)[0][cut:-cut].mean(0))


def plain_mean(frames: int, pixels: int) -> float:
    samples = random(frames, pixels)
    return gpu_ms(lambda: samples.mean(0))


def rolling(n: int, window: int, cut: int) -> float:
    windows = random(n).unfold(0, window, 1)
    return gpu_ms(lambda: windows.sort(1)[0][:, cut:-cut].mean(1))


def image(side: int, window: int, cut: int) -> float:
    windows = random(side, side).unfold(0, window, 1).unfold(1, window, 1)
    return gpu_ms(lambda: windows.flatten(2).sort(2)[0][..., cut:-cut].mean(2))


def median_filter(shape: list[int], window: int) -> float:
    samples = library("cupy").asarray(random(*shape))
    ndimage = library("cupyx.scipy.ndimage")
    return gpu_ms(lambda: ndimage.median_filter(samples, window))


def trim_mean(frames: int, pixels: int, part: int) -> float:
    samples = np.random.default_rng(1).random((frames, pixels // part), dtype=np.float32)
    stats = library("scipy.stats")
    return part * cpu_ms(lambda: stats.trim_mean(samples, 0.1))


if __name__ == "__main__":
    serve(stack, plain_mean, rolling, image, median_filter, trim_mean)
