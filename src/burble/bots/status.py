"""How a bot is doing, as its state tells."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from burble.bots.backoff import Backoff
from burble.bots.clock import Clock
from burble.bots.config import Config
from burble.bots.schedule import Schedule
from burble.bots.services import SERVICES
from burble.bots.services.x_budget import Budget
from burble.bots.state import State
from burble.bots.state_file import is_in_use


@dataclass(frozen=True)
class Status:
    is_running: bool
    last_post: datetime | None  # scheduled, or an answer
    last_post_id: str | None
    next_post: datetime | None  # the time of asking, if one is overdue
    waiting_mentions: int
    unsent_posts: int
    paused_until: datetime | None  # when the last of the tasks that have failed is tried again
    opted_out: int  # people
    paid_calls_today: int
    dollars_today: float  # at most, at the list prices
    last_fault: str | None
    last_fault_time: datetime | None


def read_status(config: Config, path: Path, clock: Clock) -> Status:
    with State.copy_of(path) as state:
        schedule = Schedule(config, SERVICES[config.platform].can_post(config), state, clock)
        next_post = min((max(schedule.due(kind), clock.now()) for kind in schedule.intervals), default=None)
        pauses = Backoff(state, clock).current().values()
        post_time, post_id = state.get("last_sent", (None, None))
        fault_time, fault = state.get("last_fault", (None, None))
        spent = Budget(config, state, clock).spent_today()
        return Status(
            is_running=is_in_use(path),
            last_post=_datetime(post_time),
            last_post_id=post_id,
            next_post=_datetime(next_post),
            waiting_mentions=state.count_waiting(),
            unsent_posts=len(state.drafts()),
            paused_until=_datetime(max((pause.wait.until for pause in pauses), default=None)),
            opted_out=state.count_opted_out(),
            paid_calls_today=spent.calls,
            dollars_today=spent.dollars,
            last_fault=fault,
            last_fault_time=_datetime(fault_time),
        )


def _datetime(time: float | None) -> datetime | None:
    return None if time is None else datetime.fromtimestamp(int(time), UTC)
