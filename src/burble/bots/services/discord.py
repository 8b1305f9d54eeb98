"""Discord. Calls go over HTTP; the gateway brings live mentions, slash commands and deletions."""

import logging
import re
from contextlib import suppress
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from burble.bots.clock import MINUTE, Clock
from burble.bots.config import Config
from burble.bots.errors import BotError, Refused
from burble.bots.guards import normalised
from burble.bots.http import Http
from burble.bots.messages import Account, Draft, Mention, Post
from burble.bots.services.discord_history import PAGE, History
from burble.bots.services.discord_messages import (
    COMMANDS,
    EPHEMERAL,
    VIEW,
    command_of,
    is_open,
    is_user_message,
    mention_of,
)
from burble.bots.services.service import Pages, Service, parse_mentions
from burble.bots.state import State

if TYPE_CHECKING:
    from burble.bots.services.discord_gateway import Gateway

log = logging.getLogger("burble.bots")

_TOKEN = "BURBLE_DISCORD_TOKEN"
_USER_AGENT = f"DiscordBot (burble, {version('burble')})"
_SPARE_LOGINS = 100  # of the day's 1,000: one too many, and Discord resets the token
_PERMISSIONS = VIEW | 1 << 11 | 1 << 16 | 1 << 38  # and send, read history, send in threads
_CONTENT_INTENT = 1 << 18 | 1 << 19  # among an application's flags
_NO_PREVIEWS = 4
_EXPIRED_COMMAND = "50027"
_MARKDOWN = re.compile(r"[\\*_~|`\[<]|^[>#-]", re.MULTILINE)
_COMMAND_PREFIX = re.compile(r"\\?[!?/.$%&;+=>~,^-]")  # other bots would take it for an order


class Discord(Service):
    title = "Discord"
    default_server = "https://discord.com"
    secret_names = (_TOKEN,)
    setup = (
        "Make an application in Discord's Developer Portal, and copy the token from its Bot page. "
        "`burble bot check` then gives the link that invites the bot to your server."
    )
    rules = (
        "Discord's rules: use a bot account, never a person's. Its Developer Policy forbids training models on "
        "messages without Discord's permission, so learning from Discord is off unless you turn it on. Learning also "
        "needs the Message Content intent, on the application's Bot page.",
    )

    def __init__(self, config: Config, secrets: dict[str, str], http: Http, state: State, clock: Clock) -> None:
        super().__init__(config, secrets, http, state, clock)
        self.can_post = bool(config.channels)
        self._api = f"{self.server}/api/v10"
        self._gateway: Gateway | None = None
        self._next_login = 0.0
        self._channels: dict[str, Any] = {}  # as Discord describes each
        self._history = History(self._page, self._is_addressed)

    def is_fatal(self, refusal: Refused) -> bool:
        return refusal.status == 401 and refusal.code != _EXPIRED_COMMAND

    def sign_in(self) -> Account:
        me = self._call("GET", "users/@me")
        self.account = Account(me["id"], me["username"])
        if self.config.learns and not self._application.get("flags", 0) & _CONTENT_INTENT:
            raise BotError("Learning needs the Message Content intent. Turn it on, on the application's Bot page.")
        return self.account

    def advice(self) -> list[str]:
        query = f"client_id={self._application['id']}&scope=bot+applications.commands&permissions={_PERMISSIONS}"
        invitation = f"To invite the bot to a server, open https://discord.com/oauth2/authorize?{query}"
        for channel in self.config.channels:
            try:
                self._described(channel)
            except Refused as refusal:
                raise BotError(f"The bot cannot see channel {channel}: {refusal} {invitation}") from None
        return [invitation] + ["No channels are named, so the bot will only answer."] * (not self.can_post)

    def formatted(self, words: str, to: Mention | None) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", words)

    def fits(self, text: str, to: Mention | None) -> bool:
        return len(text.encode("utf-16-le")) <= 2 * 2000 and not _COMMAND_PREFIX.match(text)

    def send(self, draft: Draft) -> str:
        body: dict[str, Any] = {"content": draft.text, "allowed_mentions": {"parse": []}, "flags": _NO_PREVIEWS}
        if draft.to and draft.to.is_command:
            return str(self._to_command("PATCH", draft.to, "/messages/@original", json=body)["id"])
        body |= {"nonce": draft.key, "enforce_nonce": True}
        if draft.to:
            body["message_reference"] = {"message_id": draft.to.id}
            body["allowed_mentions"]["replied_user"] = True
        return str(self._call("POST", f"channels/{self._channel(draft.to)}/messages", json=body)["id"])

    def find(self, draft: Draft) -> str | None:
        if draft.to and draft.to.is_command:
            return None  # the answer is an edit, which does no harm twice
        # A nonce is kept for only minutes. An id begins with its time, in milliseconds from 2015.
        after = draft.to.id if draft.to else str(max(int(draft.written - 600) * 1000 - 1420070400000, 0) << 22)
        while page := self._page(self._channel(draft.to), after=after):
            for message in page:
                if message["author"]["id"] == self.account.id and normalised(message["content"]) == normalised(
                    draft.text
                ):
                    return str(message["id"])
            after = page[-1]["id"]
        return None

    def mentions(self, cursor: Any) -> Pages:
        cursor = {channel: last for channel, last in (cursor or {}).items() if channel in self.config.channels}
        for channel in self.config.channels:
            try:
                if channel not in cursor:
                    cursor[channel] = next((last["id"] for last in self._page(channel, limit=1)), "0")
                    yield [], cursor
                while page := self._page(channel, after=cursor[channel]):
                    cursor[channel] = page[-1]["id"]
                    yield parse_mentions(self._if_addressed, page), cursor
            except Refused as refusal:
                if self.is_fatal(refusal):
                    raise
                log.warning("Cannot read channel %s: %s", channel, refusal)

    def live(self) -> list[Mention]:
        if not self._gateway:
            self._history.clear()
            self._channels.clear()
            self._listen()
        if not (gateway := self._gateway):
            return []
        has_ended = gateway.has_ended()
        mentions = parse_mentions(lambda event: self._heard(*event), gateway.events())
        if has_ended and not mentions:
            self._gateway = None
            gateway.report()
        return mentions

    def decline(self, mention: Mention, reason: str) -> None:
        if not mention.is_command:
            return
        with suppress(Refused):
            if not mention.route["is_private"]:  # or else the reason would take the place of the public "thinking"
                self._to_command("DELETE", mention, "/messages/@original")
            self._to_command("POST", mention, "", json={"content": reason, "flags": EPHEMERAL})

    def posts_by(self, person: str, asked: Mention) -> list[Post]:
        return [post for post in self.channel_posts(asked) if post.author == person]

    def channel_posts(self, to: Mention | None) -> list[Post]:
        here = self._channel(to)
        place = to.place if to else self._described(here).get("guild_id")
        if place is None:  # a direct message
            return []
        posts: list[Post] = []
        for channel in self.config.channels:
            with suppress(Refused):  # polling reports a channel that is out of reach
                about = self._described(channel)
                if about.get("guild_id") == place and (channel == here or is_open(about)):
                    posts += self._history.newest_first(channel)
        return posts

    def close(self) -> None:
        if self._gateway:
            self._gateway.end()

    @cached_property
    def _application(self) -> Any:
        return self._call("GET", "oauth2/applications/@me")

    def _listen(self) -> None:
        if self.clock.now() < self._next_login:
            return
        from burble.bots.services.discord_gateway import Gateway

        entry = self._call("GET", "gateway/bot")
        logins = entry["session_start_limit"]
        if logins["remaining"] <= _SPARE_LOGINS:
            self._next_login = self.clock.now() + logins["reset_after"] / 1000
            log.warning("The bot has been started too often today. For now it answers only in the named channels.")
            return
        self._call("PUT", f"applications/{self._application['id']}/commands", json=COMMANDS)
        self._next_login = self.clock.now() + MINUTE  # in case the gateway fails at once, every time
        self._gateway = Gateway(self._api, entry["url"], self.secrets[_TOKEN], self.config.learns, self.clock.wake)

    def _heard(self, kind: str, event: Any) -> Mention | None:
        if kind in ("READY", "CHANNEL_UPDATE"):  # a channel may have been made private
            self._channels.clear()
        self._history.follow(kind, event)
        if kind == "MESSAGE_CREATE" and self._is_addressed(event, is_direct="guild_id" not in event):
            return mention_of(event, event.get("guild_id"))
        return command_of(event) if kind == "INTERACTION_CREATE" else None

    def _if_addressed(self, message: Any) -> Mention | None:
        if not self._is_addressed(message):
            return None
        return mention_of(message, self._described(message["channel_id"]).get("guild_id"))

    def _is_addressed(self, message: Any, is_direct: bool = False) -> bool:
        is_named = any(user["id"] == self.account.id for user in message["mentions"])
        return (is_named or is_direct) and is_user_message(message) and message["author"]["id"] != self.account.id

    def _channel(self, to: Mention | None) -> str:
        return str(to.route["channel"] if to else self.config.channels[0])

    def _described(self, channel: str) -> Any:
        if channel not in self._channels:
            self._channels[channel] = self._call("GET", f"channels/{channel}")
        return self._channels[channel]

    def _page(self, channel: str, **query: Any) -> list[Any]:
        """Oldest first."""
        page = self._call("GET", f"channels/{channel}/messages", params={"limit": PAGE, **query})
        return sorted(page, key=lambda message: int(message["id"]))

    def _to_command(self, method: str, command: Mention, path: str, **request: Any) -> Any:
        token = command.route["token"]
        return self._call(method, f"webhooks/{self._application['id']}/{token}{path}", token, **request)

    def _call(self, method: str, path: str, *more_secrets: str, **request: Any) -> Any:
        token = self.secrets[_TOKEN]
        headers = {"Authorization": f"Bot {token}", "User-Agent": _USER_AGENT}
        return self.http.call(method, f"{self._api}/{path}", [token, *more_secrets], headers=headers, **request)
