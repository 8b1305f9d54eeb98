"""Time, as one object that a simulation can replace."""

import time
from contextlib import suppress
from queue import Empty, SimpleQueue

MINUTE, HOUR, DAY = 60, 3_600, 86_400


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
        with suppress(Empty):
            self._alarms.get(timeout=seconds)
            while True:
                self._alarms.get_nowait()

    def wake(self) -> None:
        self._alarms.put(None)
