"""Calls over HTTP: their failures become faults, their rate limits are kept, and their secrets stay out of messages."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any

import httpx

from burble.bots.clock import DAY, Clock
from burble.bots.errors import Refused, Unavailable
from burble.bots.state import State

TIMEOUT = 20
_SHORT_WAIT = 10  # is sat out on the spot, so that a read of many pages can finish
_DEEPEST = 50  # of the lists and objects in an answer
_JSON_PIECE = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]|[^"\[\]{}]+', re.DOTALL)
_LIMITS = ("x-rate-limit", "x-user-limit-24hour", "x-app-limit-24hour", "x-ratelimit", "ratelimit")


class Http:
    def __init__(self, state: State, clock: Clock, transport: httpx.BaseTransport | None = None) -> None:
        self._state, self._clock, self._transport = state, clock, transport
        # At lower levels these log addresses and signatures that hold tokens.
        for library in ("httpx", "oauthlib", "discord"):
            logging.getLogger(library).setLevel(logging.ERROR)

    @cached_property
    def _client(self) -> httpx.Client:
        # Calls are far apart, and some servers close an idle connection unannounced.
        return httpx.Client(
            timeout=TIMEOUT, limits=httpx.Limits(max_keepalive_connections=0), transport=self._transport
        )

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close()

    def call(self, method: str, url: str, secrets: Iterable[str], **request: Any) -> Any:
        """The JSON of the answer. Raises `Unavailable` if a retry might do better, and `Refused` if not."""
        host = httpx.URL(url).host
        self._keep_to_limit(host)
        try:
            response = self._client.request(method, url, **request)
        except httpx.HTTPError as error:
            raise Unavailable(f"No answer from {host} ({_hidden(repr(error), secrets)}).") from None
        now, status = self._clock.now(), response.status_code
        until = min(max(_resets(response, now), default=0), now + DAY)
        if until > now:
            self._state.set("limited_until", until)
        body = None
        with suppress(ValueError):
            body = _json_of(response)
        if response.is_success and (body is not None or status == 204):
            return body
        details = body if isinstance(body, dict) else {}
        said = next((details[name] for name in ("detail", "message", "error") if details.get(name)), None)
        reason = _hidden(str(said), secrets)[:300] if said else response.reason_phrase
        message = f"{host} answered {status}: {reason.rstrip('.')}."
        # A 403 that is not JSON comes from a firewall on the way, not from the service.
        if response.is_client_error and status not in (408, 429) and (status != 403 or details):
            code = next((details[name] for name in ("type", "code", "error") if name in details), "")
            raise Refused(message, status, str(code))
        raise Unavailable(f"{host} did not answer as the service would." if response.is_success else message, until)

    def _keep_to_limit(self, host: str) -> None:
        until = self._state.get("limited_until", 0)
        wait = until - self._clock.now()
        if wait > DAY:  # no limit is kept that long, so the clock has been put back
            return
        if wait > _SHORT_WAIT:
            raise Unavailable(f"The rate limit of {host} is used up.", until)
        if wait > 0:
            self._clock.sleep(wait)


def _json_of(response: httpx.Response) -> Any:
    try:
        return response.json()
    except RecursionError:  # Bluesky passes on whatever a stranger put in a post, however deeply it is nested
        return json.loads("".join(_shallow(response.text)))


def _shallow(text: str) -> Iterator[str]:
    """The pieces of the JSON, with null for whatever lies too deep."""
    depth = 0
    for piece in _JSON_PIECE.findall(text):
        depth += piece in ("[", "{")
        is_closing = piece in ("]", "}")
        if depth <= _DEEPEST:
            yield piece
        elif is_closing and depth == _DEEPEST + 1:
            yield "null"
        depth -= is_closing


def _resets(response: httpx.Response, now: float) -> Iterator[float]:
    """The times before which the headers say that there should be no more calls."""
    headers = response.headers
    if retry := headers.get("retry-after"):
        with suppress(ValueError):
            yield parsedate_to_datetime(retry).timestamp() if "GMT" in retry else now + float(retry)
    for limit in _LIMITS:
        if headers.get(f"{limit}-remaining") == "0":
            with suppress(KeyError, ValueError):
                if after := headers.get(f"{limit}-reset-after"):  # Discord
                    yield now + float(after)
                elif "T" in (reset := headers[f"{limit}-reset"]):  # Mastodon
                    yield datetime.fromisoformat(reset).timestamp()
                else:
                    yield float(reset)


def _hidden(message: str, secrets: Iterable[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        message = message.replace(secret, "[secret]")
    return message
