"""Share work among the processor's cores. NumPy releases the interpreter lock, so threads will do."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Thread
from typing import TypeVar

from burble.limits import check_time

Item = TypeVar("Item")

WORKERS = min(os.cpu_count() or 1, 4)  # more would mostly wait for the lock
_FEW = 8  # items that are done sooner than threads are started


def on_all_cores(work: Callable[[Item], object], items: Sequence[Item]) -> None:
    """Do the work for each item, in any order. No item may read what another writes."""
    waiting, errors = deque(items), list[BaseException]()

    def take_turns() -> None:
        try:
            while not errors:
                try:
                    item = waiting.popleft()
                except IndexError:
                    return
                work(item)
                check_time()
        except BaseException as error:
            errors.append(error)

    # A ThreadPoolExecutor would refuse all work once the main thread has ended, even a save from `atexit`.
    helpers = [Thread(target=take_turns) for _ in range(WORKERS - 1 if len(items) > _FEW else 0)]
    with suppress(RuntimeError):  # where no thread may be started, this one does it all
        for helper in helpers:
            helper.start()
    take_turns()
    for helper in filter(Thread.is_alive, helpers):
        helper.join()
    if errors:
        raise errors.pop(0)
