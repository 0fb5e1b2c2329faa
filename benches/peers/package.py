"""rankfold's own Python package, timed as its peers are and on their data."""

import numpy as np
import order
import sums
import trim
from peer import host_ms, library, serve


def sort(n: int) -> float:
    keys, rankfold = order.keys("normal-f64", n), library("rankfold")
    return host_ms(lambda: rankfold.sort(keys))


def argsort(n: int) -> float:
    keys, rankfold = order.keys("f32", n), library("rankfold")
    return host_ms(lambda: rankfold.argsort(keys))


def bincount(n: int, bins: int) -> float:
    (index, values), rankfold = sums.on_host("uniform", n, bins, 1), library("rankfold")
    weights = values.astype(np.float64)
    return host_ms(lambda: rankfold.bincount(index, weights, bins))


def move_median(n: int, window: int) -> float:
    samples, rankfold = np.random.default_rng(1).random(n), library("rankfold")
    return host_ms(lambda: rankfold.move_median(samples, window))


def median_filter(kind: str, side: int, window: int) -> float:
    samples, rankfold = trim.on_host(kind, side, side), library("rankfold")
    return host_ms(lambda: rankfold.median_filter(samples, window))


def median(kind: str, frames: int, pixels: int) -> float:
    samples, rankfold = trim.on_host(kind, frames, pixels), library("rankfold")
    return host_ms(lambda: rankfold.median(samples, 0))


def combine(kind: str, frames: int, pixels: int) -> float:
    samples, rankfold = trim.on_host(kind, frames, pixels), library("rankfold")
    return host_ms(lambda: rankfold.combine(samples, sigma=3, stdfunc="std"))


if __name__ == "__main__":
    serve(sort, argsort, bincount, move_median, median_filter, median, combine)
