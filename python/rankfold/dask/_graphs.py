"""What the graphs have in common."""

import functools
import importlib
import inspect
import math
import uuid
from collections.abc import Callable
from typing import Any, ParamSpec

import numpy as np

from .._operands import Operand, operand

# Dask's own annotations are too few to check against.
dask: Any = importlib.import_module("dask")
da: Any = importlib.import_module("dask.array")
specs: Any = importlib.import_module("dask.task_spec")

Arguments = dict[str, Any]
P = ParamSpec("P")

# The parts that one task merges.
FAN_IN = 4


def lazily(
    function: Callable[P, Any], build: Callable[[Callable[..., Any], Any, Arguments], Any]
) -> Callable[P, Any]:
    """With the arguments of `function`. `build` is given that, the first of them, and the others."""
    signature = inspect.signature(function)

    @functools.wraps(function, assigned=("__name__", "__qualname__"))
    def lazy(*positional: P.args, **named: P.kwargs) -> Any:
        bound = signature.bind(*positional, **named)
        bound.apply_defaults()
        (_, first), *others = bound.arguments.items()
        return build(function, first, dict(others))

    lazy.__module__ = "rankfold.dask"
    lazy.__doc__ = (
        f"`rankfold.{function.__name__}`, lazily, within the limits in `help(rankfold.dask)`."
    )
    return lazy


def chunked(source: Any) -> Any:
    array = da.asanyarray(source)
    if math.isnan(array.size):
        raise ValueError("the sizes of the chunks are unknown; call compute_chunk_sizes() first")
    sizes = tuple(tuple(filter(None, each)) or (0,) for each in array.chunks)
    return array if sizes == array.chunks else array.rechunk(sizes)


def sample_of(array: Any) -> Operand:
    """An operand of its type, with no data."""
    return operand(np.empty(0, array.dtype))


def is_masked(array: Any) -> bool:
    return bool(np.ma.isMaskedArray(array._meta))


def meta_for(array: Any, ndim: int, dtype: Any) -> Any:
    meta = np.empty((0,) * ndim, dtype)
    return np.ma.MaskedArray(meta) if is_masked(array) else meta


def _sizes(array: Any, axes: tuple[int, ...]) -> tuple[int, int]:
    """The bytes of the samples along these axes, and of the largest chunk."""
    line = math.prod(array.shape[axis] for axis in axes)
    return line * array.itemsize, math.prod(array.chunksize) * array.itemsize


def is_too_long(array: Any, axes: tuple[int, ...]) -> bool:
    line, chunk = _sizes(array, axes)
    return bool(line > max(chunk, dask.utils.parse_bytes(dask.config.get("array.chunk-size"))))


def whole_along(array: Any, axes: tuple[int, ...]) -> Any:
    """In chunks about as large as before, of which none cuts these axes."""
    if all(array.numblocks[axis] == 1 for axis in axes):
        return array
    if is_too_long(array, axes):
        raise ValueError(
            f"one result needs {dask.utils.format_bytes(_sizes(array, axes)[0])} of samples in one "
            "task, which is more than a chunk; raise Dask's setting 'array.chunk-size' to allow it"
        )
    chunks = [-1 if axis in axes or not array.size else "auto" for axis in range(array.ndim)]
    return array.rechunk(tuple(chunks), block_size_limit=max(*_sizes(array, axes), 1))


class Graph:
    """Tasks on the chunks of arrays. `dask.delayed` would take time in the square of their number."""

    def __init__(self, label: str) -> None:
        self._name = f"{label}-{uuid.uuid4().hex}"
        self._tasks: dict[Any, Any] = {}
        self._arrays: list[Any] = []

    def chunks(self, array: Any) -> list[Any]:
        self._arrays.append(array)
        return [specs.TaskRef((array.name, *place)) for place in np.ndindex(array.numblocks)]

    def task(self, function: Callable[..., Any], *arguments: Any) -> Any:
        key = (f"part-of-{self._name}", len(self._tasks))
        self._tasks[key] = specs.Task(key, function, *arguments)
        return specs.TaskRef(key)

    def merged(self, merge: Callable[[list[Any]], Any], parts: list[Any]) -> Any:
        """By a tree of tasks."""
        while len(parts) > 1:
            groups = [parts[at : at + FAN_IN] for at in range(0, len(parts), FAN_IN)]
            parts = [self.task(merge, specs.List(*group)) for group in groups]
        return parts[0]

    def array(self, result: Any, shape: tuple[float, ...], dtype: Any) -> Any:
        """Of one chunk."""
        key = (self._name, *(0 for _ in shape))
        tasks = self._tasks | {key: specs.Alias(key, result.key)}
        graph = dask.highlevelgraph.HighLevelGraph.from_collections(self._name, tasks, self._arrays)
        return da.Array(graph, self._name, tuple((length,) for length in shape), dtype)
