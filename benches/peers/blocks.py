"""Gathering, offsets and sums along edges by PyTorch, with `int32` indices."""

from typing import Any

from peer import gpu_ms, library, serve


def below(n: int, end: int) -> Any:
    torch = library("torch")
    return torch.randint(end, (n,), dtype=torch.int32, device="cuda")


def table(rows: int, width: int) -> Any:
    return library("torch").rand((rows, width), device="cuda").squeeze(1)


def gather(n: int, rows: int, width: int) -> float:
    values, index = table(rows, width), below(n, rows)
    return min(gpu_ms(lambda: values.index_select(0, index)), gpu_ms(lambda: values[index]))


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
