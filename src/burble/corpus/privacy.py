"""Work out who may read a saved model. It holds its sources' text, so only those who may read them all.

sources of modes 644 and 640   ->   a model of mode 640 at most
"""

import os
import stat
import sys
from collections.abc import Iterable, Iterator

from burble.writing import OPEN_MODE

PRIVATE_MODE = 0o600


def widest_mode(paths: Iterable[str | os.PathLike[str]]) -> int:
    """For a file made from these files and folders, or from standard input for "-"."""
    mode = OPEN_MODE
    if sys.platform == "win32":  # which has no such modes
        return mode
    try:
        for status in (status for path in paths for status in _statuses(path)):
            mode &= status.st_mode | PRIVATE_MODE
            if not status.st_mode & stat.S_IROTH and status.st_gid != os.getegid():
                return PRIVATE_MODE  # the new file's group is not the one that was trusted
    except (OSError, ValueError):
        return PRIVATE_MODE
    return mode


def _statuses(path: str | os.PathLike[str]) -> Iterator[os.stat_result]:
    """Of the path and all that is in it, less the hidden files, which are not learned."""
    yield (status := os.fstat(sys.stdin.fileno()) if path == "-" else os.stat(path))  # noqa: PTH116
    if stat.S_ISDIR(status.st_mode):
        for entry in list(os.scandir(path)):
            if not entry.name.startswith(".") and (entry.is_file() or entry.is_dir(follow_symlinks=False)):
                yield from _statuses(entry)
