"""Run each request's work in a thread, without letting quick ones fight over the interpreter.

Most requests take well under a millisecond. Side by side they only take turns at the GIL, each drawing a batch of its
own where one would serve them all. So they go one at a time, and the next is let in early only if one proves slow.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")

_THREADS = 40
_SLOW_SECONDS = 0.02


class Workers:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_THREADS)
        self._turn = asyncio.Lock()

    async def run(self, work: Callable[[], Result]) -> Result:
        async with self._turn:
            result = asyncio.get_running_loop().run_in_executor(self._threads, work)
            await asyncio.wait([result], timeout=_SLOW_SECONDS)
        return await result
