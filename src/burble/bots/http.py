"""Calls over HTTP: their failures become faults, their rate limits are kept, and their secrets stay out of messages."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import httpx

from burble.bots.clock import Clock
from burble.bots.errors import Refused, Unavailable
from burble.bots.rate_limits import RateLimits
from burble.bots.state import State

TIMEOUT = 20
_SHORT_WAIT = 10  # is sat out on the spot, so that a read of many pages can finish
_DEEPEST = 50  # of the lists and objects in an answer
_JSON_PIECE = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]|[^"\[\]{}]+', re.DOTALL)
_ID = re.compile(r"/[^/]*\d[^/]*")


class Response(NamedTuple):
    json: Any
    headers: httpx.Headers


class Http:
    def __init__(self, state: State, clock: Clock, transport: httpx.BaseTransport | None = None) -> None:
        self._limits, self._clock, self._transport = RateLimits(state, clock), clock, transport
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

    def call(self, method: str, url: str, secrets: Iterable[str], resource: str = "", **request: Any) -> Response:
        """Raises `Unavailable` if a retry might do better, and `Refused` if not. See `RateLimits` for `resource`."""
        address = httpx.URL(url)
        host, route = address.host, f"{method} {_ID.sub('/{id}', _hidden(address.path, secrets))}"
        wait = self._limits.seconds_left(route, resource)
        if wait > _SHORT_WAIT:
            raise Unavailable(f"The rate limit of {host} for {route} is used up.", self._clock.now() + wait)
        if wait:
            self._clock.sleep(wait)
        try:
            response = self._client.request(method, url, **request)
        except httpx.HTTPError as error:
            raise Unavailable(f"No answer from {host} ({_hidden(repr(error), secrets)}).") from None
        self._limits.record(route, resource, response.headers)
        body, status = None, response.status_code
        with suppress(ValueError):
            body = _json_of(response)
        if response.is_success and (body is not None or status == 204):
            return Response(body, response.headers)
        details = body if isinstance(body, dict) else {}
        said = next((details[name] for name in ("detail", "message", "error") if details.get(name)), None)
        reason = _hidden(str(said), secrets)[:300] if said else response.reason_phrase
        message = f"{host} answered {status}: {reason.rstrip('.')}."
        code = str(next((details[name] for name in ("type", "code", "error") if name in details), ""))
        # A 403 that is not JSON comes from a firewall on the way. X's 429 for a monthly cap is no passing limit.
        will_pass = status == 408 or (status == 403 and not details) or (status == 429 and "usage-capped" not in code)
        if response.is_client_error and not will_pass:
            raise Refused(message, status, code)
        until = self._clock.now() + self._limits.seconds_left(route, resource)
        raise Unavailable(f"{host} did not answer as the service would." if response.is_success else message, until)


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


def _hidden(message: str, secrets: Iterable[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        message = message.replace(secret, "[secret]")
    return message
