"""Gathering, offsets and sums along edges by PyTorch."""

from typing import Any

from peer import gpu_ms, library, serve


def below(n: int, end: int) -> Any:
    torch = library("torch")
    return torch.randint(end, (n,), dtype=torch.int32, device="cuda")


def table(rows: int, width: int) -> Any:
    return library("torch").rand((rows, width), device="cuda").squeeze(1)


def gather(n: int, rows: int, width: int) -> float:
    """By whichever of its ways is the fastest."""
    values, index = table(rows, width), below(n, rows)
    spread = index.long().view(-1, *[1] * (values.dim() - 1)).expand(n, *values.shape[1:])
    wide = index.long()
    ways = [
        lambda: values.index_select(0, index),
        lambda: values.index_select(0, wide),
        lambda: values[index],
        lambda: values.gather(0, spread),
    ]
    return min(gpu_ms(way) for way in ways)


def offsets(n: int, rows: int, width: int) -> float:
    torch = library("torch")
    keys = below(n, rows).sort().values
    segments = torch.arange(rows + 1, dtype=torch.int32, device="cuda")
    return gpu_ms(lambda: torch.searchsorted(keys, segments, out_int32=True))


def along_edges(n: int, rows: int, width: int) -> float:
    values, sums = table(rows, width), table(rows, width)
    index, sources = below(n, rows), below(n, rows)
    return gpu_ms(lambda: sums.index_add_(0, index, values.index_select(0, sources)))


if __name__ == "__main__":
    serve(gather, offsets, along_edges)
