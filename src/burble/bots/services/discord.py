"""Discord. Calls go over HTTP; the gateway brings live mentions, slash commands and deletions."""

import logging
import random
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from burble.bots.clock import MINUTE, Clock, Wait
from burble.bots.config import Config
from burble.bots.errors import BotError, Refused
from burble.bots.guards import normalised
from burble.bots.http import Http
from burble.bots.intents import consent_of
from burble.bots.messages import Account, Draft, Mention, Post
from burble.bots.services.discord_catch_up import CatchUp
from burble.bots.services.discord_guilds import CHANGES, PERMISSIONS, Guilds
from burble.bots.services.discord_history import PAGE, History
from burble.bots.services.discord_messages import (
    COMMANDS,
    EPHEMERAL,
    NO_CONTENT_INTENT,
    command_of,
    first_id_at,
    is_by_bot,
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
_CONTENT_INTENT = 1 << 18 | 1 << 19  # among an application's flags
_NO_PREVIEWS = 4
_EXPIRED_COMMAND = "50027"
# Unknown channel, unverified account, no access, not a text channel, no permission, no history, locked thread.
_CANNOT_POST = ("10003", "40002", "50001", "50008", "50013", "160002", "160005")
_FRESH = 10 * MINUTE  # the bot joins in unasked only on messages as new as this
_RESOURCE = re.compile(r"(?:channels|guilds)/\d+")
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
        self._api = f"{self.server}/api/v10"
        self._gateway: Gateway | None = None
        self._between_logins = Wait()
        self._guilds = Guilds(partial(self._call, "GET"), lambda: self.account.id)
        self._history = History(self._page, self._is_addressed)
        self._catch_up = CatchUp(self._guilds, state, clock)
        self._has_checked_access = False

    @classmethod
    def can_post(cls, config: Config) -> bool:
        return bool(config.channels)

    def is_fatal(self, refusal: Refused) -> bool:
        return refusal.status == 401 and refusal.code != _EXPIRED_COMMAND

    def sign_in(self) -> Account:
        me = self._call("GET", "users/@me")
        self.account = Account(me["id"], me["username"])
        if self.config.needs_message_content and not self._application.get("flags", 0) & _CONTENT_INTENT:
            raise BotError(NO_CONTENT_INTENT)
        if not self.config.channels and self.config.posts_per_hour and "posts_per_hour" in self.config.model_fields_set:
            raise BotError(f"posts_per_hour needs a channel to post in. Set `channels`. {self._invitation}")
        return self.account

    def check(self) -> list[str]:
        self._check_access()
        if not self.config.channels:
            return [self._invitation, "No channels are named, so the bot will only answer."]
        return ["The bot has the permissions that it needs in each of its channels.", self._invitation]

    def destination(self, to: Mention | None) -> str:
        return to.id if to and to.is_command else self._channel(to)

    def latest_seen(self) -> str:
        return str(self.state.get("cursor", {}).get(self._channel(None), ""))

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
            body["allowed_mentions"]["replied_user"] = not draft.to.is_overheard
        channel = self._channel(draft.to)
        try:
            return str(self._call("POST", f"channels/{channel}/messages", json=body)["id"])
        except Refused as refusal:
            if refusal.code in _CANNOT_POST and self._must_post_in(channel):
                raise BotError(f"The bot cannot post in channel {channel}: {refusal} {self._how_to_allow}") from None
            raise

    def find(self, draft: Draft) -> str | None:
        if draft.to and draft.to.is_command:
            return None  # the answer is an edit, which does no harm twice
        # A nonce is kept for only minutes, so the channel is read back.
        after = draft.to.id if draft.to else draft.after or str(first_id_at(draft.written - 10 * MINUTE))
        text = normalised(draft.text)
        for page in self._pages_after(self._channel(draft.to), after):
            for message in page:
                if message["author"]["id"] == self.account.id and normalised(message["content"]) == text:
                    return str(message["id"])
        return None

    def mentions(self, cursor: Any) -> Pages:
        """The cursor has the last id read in each named channel, and under "elsewhere" how far `CatchUp` has got."""
        if self._catch_up.is_due(is_connected=bool(self._gateway)):
            self._forget_guilds()
        if not self._has_checked_access:
            self._check_access()
        cursor = {name: last for name, last in (cursor or {}).items() if name in (*self.config.channels, "elsewhere")}
        for channel in self.config.channels:
            try:
                if channel not in cursor:
                    cursor[channel] = next((last["id"] for last in self._page(channel, limit=1)), "0")
                    yield [], cursor
                for page in self._pages_after(channel, cursor[channel]):
                    cursor[channel] = page[-1]["id"]
                    yield parse_mentions(self._polled, page), cursor
            except Refused:
                self._forget_guilds()  # so that the next try says which permission has gone
                raise
        for channel, after in self._catch_up.unread(cursor.get("elsewhere"), is_connected=bool(self._gateway)):
            if channel not in self.config.channels:
                with suppress(Refused):  # a server lists channels that the bot cannot read, too
                    for page in self._pages_after(channel, after):
                        yield parse_mentions(self._polled, page), cursor
        yield [], cursor | {"elsewhere": self._catch_up.cursor}

    def live(self) -> Iterator[Mention]:
        if not self._gateway:
            self._history.clear()
            self._listen()
        if not (gateway := self._gateway):
            return
        has_ended = gateway.has_ended()
        for _ in range(len(gateway.events)):
            # An event stays in the queue until it is saved, since reading it may need a call that fails.
            yield from parse_mentions(lambda event: self._pushed(*event), [gateway.events[0]])
            gateway.events.popleft()
        if has_ended:
            self._gateway = None
            gateway.report()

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
        place = to.place if to else self._guilds.guild_of(here)
        if place is None:  # a direct message
            return []
        posts: list[Post] = []
        for channel in self.config.channels:
            with suppress(Refused):  # polling reports a channel that is out of reach
                if self._guilds.guild_of(channel) == place and (channel == here or self._guilds.is_open(channel)):
                    posts += self._history.newest_first(channel)
        return posts

    def close(self) -> None:
        if self._gateway:
            self._gateway.end()

    @cached_property
    def _application(self) -> Any:
        return self._call("GET", "oauth2/applications/@me")

    @property
    def _invitation(self) -> str:
        query = f"client_id={self._application['id']}&scope=bot+applications.commands"
        link = f"https://discord.com/oauth2/authorize?{query}&permissions={sum(PERMISSIONS.values())}"
        return f"To invite the bot to a server, open {link}"

    @property
    def _how_to_allow(self) -> str:
        return f"Change the channel's permissions, or take it out of `channels`. {self._invitation}"

    def _must_post_in(self, channel: str) -> bool:
        """A bot that learns may have channels that are named only to be read."""
        config = self.config
        if channel not in config.channels:
            return False
        if config.posts_per_hour and channel == config.channels[0]:
            return True
        return config.replies.enabled and (config.replies.chance > 0 or not config.learns)

    def _check_access(self) -> None:
        """Discord itself would not tell: to a bot that may not read a channel's history, it looks empty."""
        for channel in self.config.channels:
            try:
                obstacle = self._guilds.obstacle_in(channel, to_post=self._must_post_in(channel))
            except Refused as refusal:
                if self.is_fatal(refusal):
                    raise
                raise BotError(f"The bot cannot see channel {channel}: {refusal} {self._how_to_allow}") from None
            if obstacle:
                raise BotError(f"The bot cannot work in channel {channel}: {obstacle}. {self._how_to_allow}")
        self._has_checked_access = True

    def _forget_guilds(self) -> None:
        self._guilds.clear()
        self._has_checked_access = False

    def _listen(self) -> None:
        now = self.clock.now()
        if self._between_logins.left(now):
            return
        from burble.bots.services.discord_gateway import Gateway

        entry = self._call("GET", "gateway/bot")
        logins = entry["session_start_limit"]
        if logins["remaining"] <= _SPARE_LOGINS:
            self._between_logins = Wait(now, now + logins["reset_after"] / 1000)
            log.warning("The bot has been started too often today. For now it polls, and takes no slash commands.")
            return
        self._call("PUT", f"applications/{self._application['id']}/commands", json=COMMANDS)
        self._between_logins = Wait(now, now + MINUTE)  # in case the gateway fails at once, every time
        token, reads_content = self.secrets[_TOKEN], self.config.needs_message_content
        self._gateway = Gateway(self._api, entry["url"], token, reads_content, self.clock.wake)

    def _pushed(self, kind: str, event: Any) -> Mention | None:
        if kind in CHANGES:
            self._forget_guilds()
        self._history.follow(kind, event)
        self._catch_up.follow(kind, event)
        if kind == "MESSAGE_CREATE":
            return self._mention_in(event, event.get("guild_id"))
        return command_of(event) if kind == "INTERACTION_CREATE" else None

    def _polled(self, message: Any) -> Mention | None:
        return self._mention_in(message, self._guilds.guild_of(message["channel_id"]))

    def _mention_in(self, message: Any, guild: str | None) -> Mention | None:
        if not is_user_message(message) or message["author"]["id"] == self.account.id:
            return None
        if guild is None or self._is_addressed(message):
            return mention_of(message, guild)
        if not self.config.replies.chance or message["channel_id"] not in self.config.channels or is_by_bot(message):
            return None
        overheard = mention_of(message, guild, is_overheard=True)
        return overheard if consent_of(overheard) or self._joins_in(overheard) else None

    def _joins_in(self, overheard: Mention) -> bool:
        if not overheard.text.strip() or overheard.position < first_id_at(self.clock.now() - _FRESH):
            return False
        # Seeded with the id, since a message is seen both live and in a poll, and must not get two chances.
        return random.Random(overheard.id).random() < self.config.replies.chance

    def _is_addressed(self, message: Any) -> bool:
        """By name, by the bot's own role, which Discord's picker offers under the same name, or by a reply."""
        if any(user["id"] == self.account.id for user in message["mentions"]):
            return True
        if (
            message["content"]
            and (message.get("referenced_message") or {}).get("author", {}).get("id") == self.account.id
        ):
            return True
        return (
            bool(message["mention_roles"]) and self._guilds.own_role(message["channel_id"]) in message["mention_roles"]
        )

    def _channel(self, to: Mention | None) -> str:
        return str(to.route["channel"]) if to else next(iter(self.config.channels), "")

    def _pages_after(self, channel: str, after: str) -> Iterator[list[Any]]:
        while page := self._page(channel, after=after):
            yield page
            after = page[-1]["id"]

    def _page(self, channel: str, **query: Any) -> list[Any]:
        """Oldest first."""
        page = self._call("GET", f"channels/{channel}/messages", params={"limit": PAGE, **query})
        return sorted(page, key=lambda message: int(message["id"]))

    def _to_command(self, method: str, command: Mention, path: str, **request: Any) -> Any:
        token = command.route["token"]
        return self._call(
            method, f"webhooks/{self._application['id']}/{token}{path}", token, resource=command.id, **request
        )

    def _call(self, method: str, path: str, *more_secrets: str, **request: Any) -> Any:
        token = self.secrets[_TOKEN]
        headers = {"Authorization": f"Bot {token}", "User-Agent": _USER_AGENT}
        if resource := _RESOURCE.match(path):
            request["resource"] = resource[0]
        return self.http.call(method, f"{self._api}/{path}", [token, *more_secrets], headers=headers, **request).json
