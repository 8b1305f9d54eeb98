"""Share work among the processor's cores. NumPy releases the interpreter lock, so threads will do."""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

from burble.limits import check_time

Item = TypeVar("Item")

WORKERS = min(os.cpu_count() or 1, 4)  # more would mostly wait for the lock
_FEW = 8  # items that are done sooner than threads are imported and started


def on_all_cores(work: Callable[[Item], object], items: Sequence[Item]) -> None:
    """Do the work for each item, in any order. No item may read what another writes."""
    if len(items) <= _FEW or WORKERS == 1:
        for _ in map(work, items):
            check_time()
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(WORKERS) as pool:
        for _ in pool.map(work, items):
            check_time()
