"""Worker processes on loopback."""

import os

import dask.array as da
import numpy as np
import pytest
import rankfold as rf
import rankfold.dask as rfd
from distributed import Client, LocalCluster

WORKER_BYTES = 900 << 20


@pytest.fixture
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            memory_limit=WORKER_BYTES,
            host="127.0.0.1",
            dashboard_address=None,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def processes(client):
    return set(client.run(os.getpid).values())


def test_a_worker_dies_midway(client, tmp_path):
    def fatal_once(chunk, block_id=None):
        if block_id == (11,) and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return chunk

    rng = np.random.default_rng(0)
    values, codes = (
        rng.standard_normal(20_000) * 10.0 ** rng.integers(-30, 30, 20_000),
        np.arange(20_000) % 9,
    )
    lazy = da.from_array(values, 1000).map_blocks(fatal_once, meta=values[:0])
    sums, medians = da.compute(rfd.group_reduce(lazy, codes, "sum"), rfd.move_median(lazy, 5))
    assert (tmp_path / "died").exists()
    assert sums.tobytes() == rf.group_reduce(values, codes, "sum").tobytes()
    assert medians.tobytes() == rf.move_median(values, 5).tobytes()


def test_an_array_larger_than_all_the_workers_memory(client):
    def frames_at(block_id=None):
        pixels = np.arange(1 << 18, dtype=np.float32) + block_id[1]
        return pixels + np.arange(4 * block_id[0], 4 * block_id[0] + 4, dtype=np.float32)[:, None]

    chunks = ((4, 4), (1 << 18,) * 256)
    frames = da.map_blocks(frames_at, chunks=chunks, meta=np.empty((0, 0), np.float32))
    assert frames.nbytes > 2 * WORKER_BYTES
    before = processes(client)
    first_pixels = rfd.median(frames, 0).reshape(256, -1).min(1).compute()
    assert first_pixels.tolist() == [at + 3.5 for at in range(256)]
    assert processes(client) == before
