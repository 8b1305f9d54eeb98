"""Tell a file that burble wrote into a folder of sources from the sources around it.

Beside out.txt lies .out.txt.burble, with its checksum. Once somebody edits out.txt, it is a source like any other.
"""

from contextlib import suppress
from pathlib import Path


def mark_name(name: str) -> str:
    return f".{name}.burble"


def mark_as_output(path: Path) -> None:
    with suppress(FileNotFoundError):  # the command failed before it wrote
        path.with_name(mark_name(path.name)).write_bytes(_checksum(path))


def is_output(path: Path) -> bool:
    mark = path.with_name(mark_name(path.name))
    return mark.is_file() and mark.read_bytes() == _checksum(path)


def _checksum(path: Path) -> bytes:
    from hashlib import file_digest

    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest().encode()
