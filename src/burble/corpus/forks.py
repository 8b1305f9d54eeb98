"""Keep locks usable after `os.fork`.

A child process gets a copy of every lock, but only the thread that forked. A lock that another thread held at that
moment would never be released there.
"""

import os
import sys
from functools import cached_property
from threading import Lock, RLock


class ProcessLock:
    """A lock of which each process has its own."""

    def __init__(self) -> None:
        self._locks: dict[int, Lock] = {}

    def __enter__(self) -> None:
        self._locks.setdefault(os.getpid(), Lock()).acquire()

    def __exit__(self, *exception: object) -> None:
        self._locks[os.getpid()].release()


def _unlock_cached_properties() -> None:
    modules = [module for name, module in sys.modules.items() if name.startswith("burble.")]
    classes = {value for module in modules for value in vars(module).values() if type(value) is type}
    for attribute in (attribute for cls in classes for attribute in vars(cls).values()):
        if isinstance(attribute, cached_property):
            vars(attribute)["lock"] = RLock()


# Up to Python 3.11, a cached property holds a lock while it works out its value.
if sys.version_info < (3, 12) and sys.platform != "win32":
    os.register_at_fork(after_in_child=_unlock_cached_properties)
