"""Discord's gateway, which discord.py keeps open in a thread of its own. Events come out as Discord wrote them."""

import asyncio
import json
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Any

from burble.bots.errors import BotError, Refused, Unavailable
from burble.bots.services.discord_messages import EPHEMERAL, FORGET, NO_CONTENT_INTENT
from burble.extras import needing

with needing("bots"):
    import aiohttp
    import discord
    import yarl
    from discord.gateway import DiscordWebSocket
    from discord.http import Route

_DISPATCH, _SLASH_COMMAND, _THINKING, _BAD_TOKEN = 0, 2, 5, 4004
_NO_RECONNECT = range(4010, 4015)  # the other close codes after which Discord says not to try again


class Gateway(discord.Client):
    def __init__(self, api: str, url: str, token: str, reads_content: bool, wake: Callable[[], None]) -> None:
        intents = discord.Intents(guilds=True, messages=True, message_content=reads_content)
        super().__init__(intents=intents, enable_debug_events=True, max_messages=None)
        # discord.py has no other way to be given its addresses.
        Route.BASE, DiscordWebSocket.DEFAULT_GATEWAY = api, yarl.URL(url)
        self._wake = wake
        self.events: deque[tuple[str, Any]] = deque()
        self._failure: BaseException | None = None
        self._runner = asyncio.new_event_loop()
        self._listening = self._runner.create_task(self._listen(token))
        self._thread = Thread(target=self._serve, daemon=True)
        self._thread.start()

    def has_ended(self) -> bool:
        return self._failure is not None

    def report(self) -> None:
        """Raise the fault that ended the connection."""
        if isinstance(self._failure, discord.LoginFailure) or getattr(self._failure, "code", None) == _BAD_TOKEN:
            raise Refused("Discord refused the token.", 401, "")
        if isinstance(self._failure, discord.PrivilegedIntentsRequired):
            raise BotError(NO_CONTENT_INTENT)
        if (code := getattr(self._failure, "code", None)) in _NO_RECONNECT:
            raise BotError(f"Discord closed the gateway for good, with code {code}. Is the bot in too many servers?")
        raise Unavailable(f"The connection to Discord ended ({type(self._failure).__name__}).")

    def end(self) -> None:
        with suppress(RuntimeError):  # it has ended by itself
            self._runner.call_soon_threadsafe(self._listening.cancel)
        self._thread.join(5)

    async def on_socket_raw_receive(self, raw: str) -> None:
        payload = json.loads(raw)
        if payload["op"] != _DISPATCH or not isinstance(event := payload["d"], dict):
            return
        if payload["t"] == "INTERACTION_CREATE":
            if event["type"] != _SLASH_COMMAND:
                return
            # Discord waits three seconds for this, and the loop may be busy for longer.
            route = Route("POST", "/interactions/{id}/{token}/callback", id=event["id"], token=event["token"])
            flags = EPHEMERAL if event["data"]["name"] == FORGET else 0
            with suppress(discord.HTTPException, aiohttp.ClientError, OSError):  # "forget me" holds regardless
                await self.http.request(route, json={"type": _THINKING, "data": {"flags": flags}})
        self.events.append((payload["t"], event))
        self._wake()

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._runner) as runner:
            runner.run(asyncio.wait([self._listening]))

    async def _listen(self, token: str) -> None:
        try:
            async with self:
                await self.start(token)
            self._failure = ConnectionError()
        except Exception as error:
            self._failure = error
        self._wake()
