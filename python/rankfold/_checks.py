"""Checks of the arguments that many functions have."""

import operator
import sys
import warnings
from types import FrameType
from typing import Any

MOST_COUNT = 2**63 - 1


def one_of(name: str, word: object, *choices: str) -> str:
    if not isinstance(word, str) or word not in choices:
        raise ValueError(f"{name} is {word!r}, but must be one of {', '.join(map(repr, choices))}")
    return word


def count(name: str, value: Any, least: int = 0, most: int = MOST_COUNT) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} is {value!r}, but must be an integer") from None
    if not least <= number <= most:
        limit = f"at least {least}" if number < least else f"at most {most}"
        raise ValueError(f"{name} is {number}, but must be {limit}")
    return number


def warn(message: str) -> None:
    """Blames the first caller outside the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("rankfold."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RuntimeWarning, stacklevel=level)
