"""The daily cap on what X bills for: each post made, and each post or account read."""

from math import ceil
from typing import NamedTuple

from burble.bots.clock import DAY, HOUR, Clock
from burble.bots.config import Config
from burble.bots.errors import Refused, Unavailable
from burble.bots.state import State

CAP = "paid_calls_per_day"
# In dollars.
POST_PRICE, REPLY_PRICE = 0.015, 0.01
MENTION_READ_PRICE, POST_READ_PRICE, LOOKUP_PRICE = 0.001, 0.005, 0.01
_DAYS_KEPT = 5  # so that a clock which jumps and is corrected does not renew the day's calls


class Spending(NamedTuple):
    calls: int = 0
    dollars: float = 0.0
    beyond_cap: int = 0  # of the calls: reads of mentions that the cap had no room for, and so does not count


class Budget:
    def __init__(self, config: Config, state: State, clock: Clock) -> None:
        self._config, self._state, self._clock = config, state, clock
        self._cap = config.paid_calls_per_day
        # An opt-out must not wait on a cap that the operator never chose.
        self.limits_mentions = CAP in config.model_fields_set

    def spent_today(self) -> Spending:
        return Spending(*self._state.get("spending", {}).get(str(self._today()), ()))

    def spend(self, calls: int, price: float, on_mentions: bool = False) -> None:
        day, spent = str(self._today()), self.spent_today()
        beyond = max(calls - max(self.left_for_mentions(), 0), 0) if on_mentions else 0
        total = Spending(spent.calls + calls, round(spent.dollars + calls * price, 3), spent.beyond_cap + beyond)
        earlier = [item for item in self._state.get("spending", {}).items() if item[0] != day]
        self._state.set("spending", dict([*earlier, (day, total)][-_DAYS_KEPT:]))

    def require(self, calls: int) -> None:
        """Put the task off until midnight, unless so many calls are left."""
        if calls > self._left():
            raise Unavailable(f"The day's paid calls are used up ({CAP}).", (self._today() + 1) * DAY)

    def left_for_mentions(self) -> int:
        """Strangers set these off, so the day's scheduled posts are set aside first."""
        hours_left = (DAY - self._clock.now() % DAY) / HOUR
        scheduled = min(ceil(self._config.posts_per_hour * hours_left), self._cap // 2)
        return self._left() - scheduled

    def left_for_answers(self) -> int:
        """Answers stop while there is still enough to read an opt-out."""
        reserve = 10 + self._cap // 20 if self.limits_mentions else 0
        return self.left_for_mentions() - reserve

    def left_for_learning(self, at_least: int) -> int:
        """Learning must not crowd out the answers that wait."""
        if (left := self.left_for_answers() - self._state.count_waiting()) < at_least:
            raise self.too_few_left()
        return left

    def too_few_left(self) -> Refused:
        return Refused(f"Too few of the day's paid calls are left ({CAP}).", 0, CAP)

    def _left(self) -> int:
        spent = self.spent_today()
        return self._cap - spent.calls + spent.beyond_cap

    def _today(self) -> int:
        return int(self._clock.now() // DAY)
