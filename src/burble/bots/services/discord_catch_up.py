"""Find where something was said while a Discord bot was off the gateway, outside the channels that it polls.

Ids grow with time across all of Discord, so one id marks how far the bot has heard everything.
"""

from collections.abc import Iterator
from typing import Any

from burble.bots.clock import MINUTE, Clock, Wait
from burble.bots.services.discord_guilds import Guilds
from burble.bots.state import State

_OVERLAP = 5 * MINUTE * 1000 << 22  # as a difference of ids. Messages keep coming while the channels are listed
_INTERVAL = 10 * MINUTE  # between searches, for as long as the gateway is off
_DIRECT_KEPT = 100  # Discord does not list a bot's direct messages, so the latest conversations are remembered


class CatchUp:
    def __init__(self, guilds: Guilds, state: State, clock: Clock) -> None:
        self._guilds, self._state, self._clock = guilds, state, clock
        self._has_gap = True  # in what the gateway has delivered
        self._between_searches = Wait()
        self._backlog = self._newest = 0

    @property
    def cursor(self) -> dict[str, int]:
        return {"backlog": self._backlog, "newest": self._newest}

    def is_due(self, is_connected: bool) -> bool:
        return self._has_gap or not (is_connected or self._between_searches.left(self._clock.now()))

    def follow(self, kind: str, event: Any) -> None:
        """Keep in step with one of the gateway's events."""
        if kind == "READY":
            self._has_gap = True
        elif kind == "MESSAGE_CREATE":
            if not self._has_gap:
                self._newest = max(self._newest, int(event["id"]))
            if "guild_id" not in event:
                others = [each for each in self._state.get("direct_channels", []) if each != event["channel_id"]]
                self._state.set("direct_channels", [*others, event["channel_id"]][-_DIRECT_KEPT:])

    def unread(self, cursor: Any, is_connected: bool) -> Iterator[tuple[str, str]]:
        """Each channel that may hold something unheard, with the id to read on from. There are none at first start."""
        if not self.is_due(is_connected):
            return
        latest = dict(self._guilds.latest_messages())
        if cursor is None:
            self._backlog = max(latest.values(), default=0)
        else:
            self._backlog, self._newest = cursor["backlog"], max(self._newest, cursor["newest"])
            since = max(self._backlog, self._newest - _OVERLAP)
            active = [channel for channel, last in latest.items() if last > since]
            for channel in active + self._state.get("direct_channels", []):
                yield channel, str(since)
        now = self._clock.now()
        self._newest = max([self._newest, *latest.values()])
        self._has_gap, self._between_searches = False, Wait(now, now + _INTERVAL)
