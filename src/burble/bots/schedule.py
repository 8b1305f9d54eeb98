"""When the next scheduled post is due."""

from math import inf

from burble.bots.clock import DAY, HOUR, Clock
from burble.bots.config import Config
from burble.bots.state import State


class Schedule:
    """There are two kinds of scheduled post: "post", from the sources, and "trend"."""

    def __init__(self, config: Config, can_post: bool, state: State, clock: Clock) -> None:
        self._state, self._clock = state, clock
        rates = {"post": (config.posts_per_hour, HOUR), "trend": (config.learning.trends_per_day, DAY)}
        self.intervals = {kind: period / rate for kind, (rate, period) in rates.items() if rate and can_post}

    def due(self, kind: str) -> float:
        interval, now = self.intervals[kind], self._clock.now()
        last = float(self._state.get(f"last_{kind}", -inf))
        if last > now + interval:  # the clock was put back
            self._state.set(f"last_{kind}", last := now)
        return last + interval

    def use_turn(self, kind: str) -> None:
        """Call it before sending: a kill can then cost a post, but never add one."""
        self._state.set(f"last_{kind}", max(self._clock.now(), self.due(kind)))

    def restart(self, kind: str) -> None:
        """Count the interval from now. Call it before sending a late post, or a kill could leave the next too near."""
        self._state.set(f"last_{kind}", max(self._clock.now(), self._state.get(f"last_{kind}", 0)))
