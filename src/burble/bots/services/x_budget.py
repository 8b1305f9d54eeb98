"""The daily cap on what X bills for: each post made, and each post or account read."""

from math import ceil

from burble.bots.clock import DAY, HOUR, Clock
from burble.bots.config import Config
from burble.bots.errors import Refused, Unavailable
from burble.bots.state import State

CAP = "paid_calls_per_day"


class Budget:
    def __init__(self, config: Config, state: State, clock: Clock) -> None:
        self._config, self._state, self._clock = config, state, clock

    def require(self, calls: int) -> None:
        """Put the bot to rest until midnight, unless so many are left."""
        if self._paid() + calls > self._config.paid_calls_per_day:
            raise Unavailable(f"The day's paid calls are used up ({CAP}).", (self._today() + 1) * DAY)

    def spare(self, at_least: int) -> int:
        """How many are left for reading, which strangers set off. It must not crowd out posts and answers."""
        cap, hours_left = self._config.paid_calls_per_day, (DAY - self._clock.now() % DAY) / HOUR
        scheduled = min(ceil(self._config.posts_per_hour * hours_left), cap // 2)
        if (spare := cap - self._paid() - scheduled - self._state.count_waiting()) < at_least:
            raise Refused(f"Too few of the day's paid calls are left ({CAP}).", 0, CAP)
        return spare

    def spend(self, calls: int) -> None:
        self._state.set("paid", [self._today(), self._paid() + calls])

    def _today(self) -> int:
        return int(self._clock.now() // DAY)

    def _paid(self) -> int:
        day, paid = self._state.get("paid", [None, 0])
        return int(paid) if day == self._today() else 0
