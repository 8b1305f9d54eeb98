"""Check the arguments of the library's calls that are not options: texts, paths and lists."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from burble.errors import BadOption

Item = TypeVar("Item")


def as_string(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise BadOption(f"{name} must be a string, not {value!r:.60}.")
    return value


def as_path(name: str, value: object) -> str:
    return as_string(name, os.fspath(value) if isinstance(value, os.PathLike) else value)


def as_paths(given: Iterable[Any]) -> list[str]:
    """They may come in a list, or from a generator such as Path.glob, whose order is the disk's and is sorted."""
    paths: list[object] = []
    for item in given:
        if isinstance(item, str | bytes) or not isinstance(item, Iterable):
            paths.append(item)
        else:
            paths += item if isinstance(item, Sequence) else sorted(item, key=str)
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise BadOption("Name one or more paths, as arguments or in a list.")
    return [as_path("path", path) for path in paths]


def as_iterable(name: str, values: Iterable[Item]) -> Iterable[Item]:
    if not isinstance(values, Iterable):
        raise BadOption(f"{name} must be a list, not {values!r:.60}.")
    return values
