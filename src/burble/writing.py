"""Replace a file in one step, so that a crash or a full disk leaves the old one whole."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from burble.errors import CannotWrite


class _Stream(io.FileIO):
    def seekable(self) -> bool:
        """Even where a file is behind it: a writer that went back to mend a header would only append to it."""
        return False


def is_stream(path: str | os.PathLike[str]) -> bool:
    """Whether the path is a device, a pipe or a name for an open file, none of which may be renamed over."""
    named = Path(path)
    return named.exists() and (not named.is_file() or str(named.parent) in ("/dev", "/dev/fd", "/proc/self/fd"))


@contextmanager
def editing(path: str | os.PathLike[str]) -> Iterator[None]:
    """Wait for any other process that is reading, changing and saving this file, so that no change is lost."""
    from filelock import SoftFileLock

    target = Path(os.path.realpath(path))
    # Without a folder there is no file to edit, and the lock would make the folder.
    with SoftFileLock(target.with_name(f".{target.name[:40]}.lock")) if target.parent.is_dir() else nullcontext():
        yield


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block has ended well and its bytes are on the disk."""
    try:
        if is_stream(path):
            with io.BufferedWriter(_Stream(os.fspath(path), "a")) as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CannotWrite(f"{path}: cannot write it: {error.strerror or error}. Nothing was changed.") from error
