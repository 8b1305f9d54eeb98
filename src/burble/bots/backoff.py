"""Pause a task that has failed, for twice as long each time, while the other tasks go on."""

from typing import NamedTuple

from burble.bots.clock import DAY, MINUTE, Clock, Wait
from burble.bots.errors import Unavailable
from burble.bots.state import State

_FIRST_PAUSE, _LONGEST_PAUSE = 2, 15 * MINUTE


class Pause(NamedTuple):
    wait: Wait
    failures: int  # in a row
    reason: str


class Backoff:
    """The pauses are saved, so that restarting does not cut one short."""

    def __init__(self, state: State, clock: Clock) -> None:
        self._state, self._clock = state, clock
        self._pauses = {
            task: Pause(Wait(*times), failures, reason)
            for task, (times, failures, reason) in state.get("pauses", {}).items()
        }

    def current(self) -> dict[str, Pause]:
        """The pauses that are not over, by task."""
        now = self._clock.now()
        return {task: pause for task, pause in self._pauses.items() if pause.wait.left(now)}

    def failures(self, task: str) -> int:
        return self._pauses[task].failures if task in self._pauses else 0

    def fail(self, task: str, error: Unavailable) -> Pause:
        now, failures = self._clock.now(), self.failures(task)
        seconds = min(_FIRST_PAUSE * 2 ** min(failures, 20), _LONGEST_PAUSE)
        pause = Pause(Wait(now, max(error.until, now + seconds)), failures + 1, str(error))
        recent = {name: other for name, other in self._pauses.items() if abs(other.wait.until - now) <= DAY}
        self._pauses = recent | {task: pause}
        self._state.set("pauses", self._pauses)
        return pause

    def reset(self, task: str) -> None:
        if self._pauses.pop(task, None):
            self._state.set("pauses", self._pauses)
