"""The list of formats.

Each has a module of its name with `recognises(file)` and `read(file)`. The list holds only a cheap
first test, so that a module and its libraries are imported when a file may need them.
"""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from burble.readers.files import File
from burble.readers.reasons import Records


class Reader(Protocol):
    def recognises(self, file: File) -> bool: ...
    def read(self, file: File) -> Records: ...


class Export(NamedTuple):
    """How a service lays out its download, as patterns for the paths below the download's root."""

    landmark: str  # a file that shows where the root is
    own: str  # the files that the service put there
    wanted: str  # those among them that hold what people wrote


class Format(NamedTuple):
    might_be: Callable[[File], bool]
    export: Export | None = None


# The first format that recognises a file reads it.
FORMATS = {
    "text": Format(lambda file: True),
}


def reader_of(name: str) -> Reader:
    return cast(Reader, import_module(f"burble.readers.{name.replace('-', '_')}"))


def format_of(file: File) -> str:
    return next(
        name for name, it in FORMATS.items() if it.might_be(file) and reader_of(name).recognises(file)
    )
