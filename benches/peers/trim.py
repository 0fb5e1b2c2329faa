"""Trimmed means and medians by PyTorch and CuPy on the GPU, and by several libraries on the host."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from peer import gpu_ms, host_ms, library, serve, to_gpu

# A slow peer on one thread, whose time grows as its data does, gets one part in this many.
PARTS = 16


def on_gpu(*shape: int) -> Any:
    return library("torch").rand(shape, device="cuda")


def on_host(kind: str, *shape: int) -> NDArray[Any]:
    rng = np.random.default_rng(1)
    if kind == "f32":
        return rng.random(shape, np.float32)
    if kind == "u8":
        return rng.integers(1, 256, shape, np.uint8)
    if kind == "sky":
        samples = rng.integers(1000, 1400, shape, np.uint16)
        samples.flat[rng.integers(samples.size, size=samples.size // 200)] = 65_535
        return samples
    raise ValueError(f"unknown samples {kind}")


def stack(frames: int, pixels: int, cut: int) -> float:
    samples = on_gpu(frames, pixels)
    return gpu_ms(lambda: samples.sort(0)[0][cut:-cut].mean(0))


def stack_median(frames: int, pixels: int) -> float:
    samples = on_gpu(frames, pixels)
    return gpu_ms(lambda: samples.median(0))


def plain_mean(frames: int, pixels: int) -> float:
    samples = on_gpu(frames, pixels)
    return gpu_ms(lambda: samples.mean(0))


def rolling(n: int, window: int, cut: int) -> float:
    windows = on_gpu(n).unfold(0, window, 1)
    return gpu_ms(lambda: windows.sort(1)[0][:, cut:-cut].mean(1))


def image(side: int, window: int, cut: int) -> float:
    windows = on_gpu(side, side).unfold(0, window, 1).unfold(1, window, 1)
    return gpu_ms(lambda: windows.flatten(2).sort(2)[0][..., cut:-cut].mean(2))


def median_filter(shape: list[int], window: int) -> float:
    samples = library("cupy").asarray(on_gpu(*shape))
    ndimage = library("cupyx.scipy.ndimage")
    return gpu_ms(lambda: ndimage.median_filter(samples, window))


def disk_median(side: int, radius: int) -> float:
    cupy, ndimage = library("cupy"), library("cupyx.scipy.ndimage")
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    samples, disk = cupy.asarray(on_gpu(side, side)), cupy.asarray(x * x + y * y <= radius * radius)
    return gpu_ms(lambda: ndimage.median_filter(samples, footprint=disk))


def round_trip(frames: int, pixels: int) -> float:
    samples = on_host("f32", frames, pixels)
    return host_ms(lambda: to_gpu(samples).median(0)[0].cpu().numpy())


def numpy_median(frames: int, pixels: int) -> float:
    samples = on_host("f32", frames, pixels)
    return host_ms(lambda: np.median(samples, 0))


def sort_and_slice(frames: int, pixels: int) -> float:
    samples, cut = on_host("f32", frames, pixels // PARTS), frames // 10
    return PARTS * host_ms(lambda: np.sort(samples, 0)[cut:-cut].mean(0))


def trim_mean(frames: int, pixels: int) -> float:
    samples, stats = on_host("f32", frames, pixels // PARTS), library("scipy.stats")
    return PARTS * host_ms(lambda: stats.trim_mean(samples, 0.1))


def move_median(n: int, window: int) -> float:
    samples, bottleneck = on_host("f32", n // PARTS), library("bottleneck")
    return PARTS * host_ms(lambda: bottleneck.move_median(samples, window))


def median_blur(kind: str, side: int, window: int) -> float:
    samples, opencv = on_host(kind, side, side), library("cv2")
    return host_ms(lambda: opencv.medianBlur(samples, window))


def numba_median(frames: int, pixels: int) -> float:
    numba = library("numba")

    def medians(samples: NDArray[Any]) -> NDArray[Any]:
        results = np.empty(samples.shape[1], np.float32)
        for pixel in numba.prange(len(results)):
            results[pixel] = np.median(samples[:, pixel])
        return results

    samples, compiled = on_host("sky", frames, pixels), numba.njit(parallel=True)(medians)
    return host_ms(lambda: compiled(samples))


def reducers_median(frames: int, pixels: int) -> float:
    samples, reducers = on_host("sky", frames, pixels), library("reducers")
    return host_ms(lambda: reducers.median(samples, axis=0))


def reducers_clipped(frames: int, pixels: int) -> float:
    samples, reducers = on_host("sky", frames, pixels), library("reducers")
    # The deviation is about the mean, as rankfold's and astropy's is.
    return host_ms(lambda: reducers.sigclip_combine(samples, combine="mean", clip_cen="mean"))


if __name__ == "__main__":
    serve(
        stack,
        stack_median,
        plain_mean,
        rolling,
        image,
        median_filter,
        disk_median,
        round_trip,
        numpy_median,
        sort_and_slice,
        trim_mean,
        move_median,
        median_blur,
        numba_median,
        reducers_median,
        reducers_clipped,
    )
