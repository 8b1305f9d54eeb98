"""Time, as one object that a simulation can replace."""

import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import NamedTuple

MINUTE, HOUR, DAY = 60, 3_600, 86_400
_SLICE = 0.2  # seconds. On Windows, Ctrl-C takes effect only between two waits on a queue


class Clock:
    def __init__(self) -> None:
        # Unlike an Event, this queue is safe to touch from a signal handler.
        self._alarms: SimpleQueue[None] = SimpleQueue()

    def now(self) -> float:
        return time.time()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def doze(self, seconds: float) -> None:
        """Sleep, unless woken meanwhile or since the last doze."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            with suppress(Empty):
                self._alarms.get(timeout=min(left, _SLICE))
                break
        while self.is_woken:
            self._alarms.get()

    @property
    def is_woken(self) -> bool:
        """Whether the next doze would end at once."""
        return not self._alarms.empty()

    def wake(self) -> None:
        self._alarms.put(None)


class Wait(NamedTuple):
    """A time to sit out. It keeps its start, so that a clock which is put back ends it instead of stretching it."""

    since: float = 0
    until: float = 0

    def left(self, now: float) -> float:
        return self.until - now if self.since <= now < self.until else 0
