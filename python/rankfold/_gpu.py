"""The GPU of this process, which the first call opens."""

import atexit
import ctypes
import threading
from typing import NamedTuple

from . import _native
from ._checks import count, warn

KINDS = {
    "DiscreteGpu": "discrete",
    "IntegratedGpu": "integrated",
    "VirtualGpu": "virtual",
    "Cpu": "software",
}

# Whichever thread takes it does the first opening's chores. It is never released.
_first_opening = threading.Lock()


class Device(NamedTuple):
    """An adapter. Its `kind` is "discrete", "integrated", "virtual", "software" or "other"."""

    name: str
    kind: str
    backend: str


def _device(name: str, kind: str, backend: str) -> Device:
    return Device(name, KINDS.get(kind, "other"), backend)


def ready() -> None:
    """Comes before any work."""
    if not _first_opening.locked():
        device = _device(*_native.open())
        if _first_opening.acquire(blocking=False) and device.kind == "software":
            warn(
                f"rankfold is computing on a software adapter, {device.name}, which is far "
                "slower than a GPU"
            )


def devices() -> list[Device]:
    """The adapters. The fastest is used, unless `RANKFOLD_DEVICE` is a position in this list.

    >>> devices()[0].backend in ("vulkan", "metal", "dx12")
    True
    """
    return [_device(*adapter) for adapter in _native.adapters()]


def is_available() -> bool:
    """Whether this process can compute. It opens the GPU to find out.

    >>> is_available()
    True
    """
    try:
        _native.open()
    except RuntimeError:
        return False
    return True


def set_memory_budget(nbytes: int) -> None:
    """Bounds the GPU memory of each call that streams, as all but sorts do. It starts as 512 MiB.

    >>> set_memory_budget(512 << 20)
    """
    _native.set_memory_budget(count("nbytes", nbytes))


def release_memory() -> None:
    """Frees the GPU memory that is kept for later calls. Each `DeviceArray` keeps its own.

    >>> release_memory()
    """
    _native.release_memory()


@atexit.register
def _close() -> None:
    if not _native.is_forked():
        _native.close()
    elif hasattr(libc := ctypes.CDLL(None), "on_exit"):
        # NVIDIA's driver would wait for its threads, which are the parent's. So once Python has
        # finished, this child ends as those of multiprocessing do, without C's exit handlers.
        libc.fflush(None)
        libc.on_exit(libc._exit, None)
