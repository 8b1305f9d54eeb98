"""Replace a file in one step, so that a crash or a full disk leaves the old one whole."""

import io
import os
import signal
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from burble.errors import CannotWrite

OPEN_MODE = 0o666  # which the umask then narrows

_PAUSES = (0.01, 0.05, 0.2, 0.5, 1) if sys.platform == "win32" else ()  # seconds between tries to replace a file
_STOPS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP", "SIGQUIT")]


class _Stream(io.FileIO):
    def seekable(self) -> bool:
        """Even where a file is behind it: a writer that went back to mend a header would only append to it."""
        return False


def is_stream(path: str | os.PathLike[str]) -> bool:
    """Whether the path is a device, a pipe or a name for an open file, none of which may be renamed over."""
    named = Path(path)
    return named.exists() and (not named.is_file() or str(named.parent) in ("/dev", "/dev/fd", "/proc/self/fd"))


@contextmanager
def editing(path: str | os.PathLike[str], tell: Callable[[str], None]) -> Iterator[None]:
    """Wait for any other process that is reading, changing and saving this file, so that no change is lost.

    The lock is the system's own, so it ends with its process. A file that it leaves behind means nothing.
    """
    from filelock import FileLock, Timeout

    target = Path(os.path.realpath(path))
    lock = FileLock(target.with_name(f".{target.name[:40]}.lock"))
    with ExitStack() as stack:
        if target.parent.is_dir():  # or else there is no file to edit, and the lock would make the folder
            try:
                stack.enter_context(lock.acquire(timeout=1))
            except Timeout:
                tell(f"Waiting for another run of burble to finish changing {path}.")
                stack.enter_context(lock.acquire())
            stack.callback(_tidy_away, Path(lock.lock_file))
        yield


def _tidy_away(lock_file: Path) -> None:
    """While it is still held. A waiter that then gets the lock sees that its file is gone, and starts again."""
    with suppress(OSError):  # Windows removes no open file
        lock_file.unlink()


@contextmanager
def replacing(path: str | os.PathLike[str], widest_mode: int = OPEN_MODE) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block has ended well and its bytes are on the disk."""
    try:
        if is_stream(path):
            with io.BufferedWriter(_Stream(os.fspath(path), "a")) as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
        is_new = not target.exists()
        mode = widest_mode if is_new else stat.S_IMODE(target.stat().st_mode) & (widest_mode | 0o111)
        with _removing(draft):
            # The draft is made with its mode: narrowing that later would not shut out a reader who had opened it.
            with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
                if not is_new:
                    draft.chmod(mode)  # whatever the umask
                yield file
                file.flush()
                os.fsync(file.fileno())
            _rename_over(draft, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CannotWrite(f"{path}: cannot write it: {error.strerror or error}. Nothing was changed.") from error


def _rename_over(draft: Path, target: Path) -> None:
    """Windows refuses while the target is open, as it is for a moment when another run or a virus scanner looks."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


@contextmanager
def _removing(draft: Path) -> Iterator[None]:
    """Remove the draft when the block ends, also by a signal that would stop Python with no clean-up."""

    def stop(number: int, frame: object) -> None:
        draft.unlink(missing_ok=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    with ExitStack() as stack:
        with suppress(ValueError):  # only the main thread can handle signals
            for number in _STOPS:
                if signal.getsignal(number) == signal.SIG_DFL:
                    signal.signal(number, stop)
                    stack.callback(signal.signal, number, signal.SIG_DFL)
        stack.callback(draft.unlink, missing_ok=True)
        yield
