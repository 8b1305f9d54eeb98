"""The rate limits that a service has reported as used up. Each holds back its own route or bucket, and no other."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime

import httpx

from burble.bots.clock import DAY, Clock, Wait
from burble.bots.state import State

_PREFIXES = ("x-rate-limit", "x-user-limit-24hour", "x-app-limit-24hour", "x-ratelimit", "ratelimit")
_GLOBAL = "*"


class RateLimits:
    """A route is a method and a path without its ids. Discord also counts each `resource`, such as a channel, apart."""

    def __init__(self, state: State, clock: Clock) -> None:
        self._state, self._clock = state, clock
        self._buckets: dict[str, str] = {}  # by route. Discord's routes share a limit if they name the same bucket

    def seconds_left(self, route: str, resource: str) -> float:
        saved, now = self._saved(), self._clock.now()
        return max(saved.get(key, Wait()).left(now) for key in (_GLOBAL, *self._keys(route, resource)))

    def record(self, route: str, resource: str, headers: httpx.Headers) -> None:
        if bucket := headers.get("x-ratelimit-bucket"):
            self._buckets[route] = bucket
        now = self._clock.now()
        seconds = min(max(_delays(headers, now), default=0), DAY)
        if seconds > 0:
            keys = [_GLOBAL] if "x-ratelimit-global" in headers else self._keys(route, resource)
            current = {key: wait for key, wait in self._saved().items() if wait.left(now)}
            self._state.set("rate_limits", current | dict.fromkeys(keys, Wait(now, now + seconds)))

    def _keys(self, route: str, resource: str) -> list[str]:
        return [f"{name} {resource}" for name in (route, self._buckets.get(route, route))]

    def _saved(self) -> dict[str, Wait]:
        return {key: Wait(*times) for key, times in self._state.get("rate_limits", {}).items()}


def _delays(headers: httpx.Headers, now: float) -> Iterator[float]:
    """The seconds to wait, by each header that says so."""
    with suppress(KeyError, ValueError):  # a time of day is by the server's clock, which may differ from ours
        now = parsedate_to_datetime(headers["date"]).timestamp()
    if retry := headers.get("retry-after"):
        with suppress(ValueError):
            yield parsedate_to_datetime(retry).timestamp() - now if "GMT" in retry else float(retry)
    for prefix in _PREFIXES:
        if headers.get(f"{prefix}-remaining") == "0":
            with suppress(KeyError, ValueError):
                if after := headers.get(f"{prefix}-reset-after"):  # Discord
                    yield float(after)
                elif "T" in (reset := headers[f"{prefix}-reset"]):  # Mastodon
                    yield datetime.fromisoformat(reset).timestamp() - now
                else:
                    yield float(reset) - now
