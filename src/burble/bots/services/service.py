"""What the loop asks of a service."""

import hashlib
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import regex

from burble.bots.clock import Clock
from burble.bots.config import Config
from burble.bots.errors import SHAPE_ERRORS, BotError, Refused, Unavailable, UnexpectedRefusal
from burble.bots.http import Http
from burble.bots.messages import Account, Draft, Mention, Post
from burble.bots.state import State
from burble.errors import BurbleError

log = logging.getLogger("burble.bots")

Pages = Iterator[tuple[list[Mention], Any]]

graphemes = regex.compile(r"\X").findall


def parse_mentions(read: Callable[[Any], Mention | None], items: Iterable[Any]) -> list[Mention]:
    """The mentions among the items. One that cannot be read must not hold up the rest for ever."""
    mentions = []
    for item in items:
        try:
            if mention := read(item):
                mentions.append(mention)
        except SHAPE_ERRORS as error:
            log.warning("A message of an unknown shape was passed over (%s).", type(error).__name__)
    return mentions


class Service(ABC):
    title: str
    default_server: str | None
    secret_names: tuple[str, ...]
    setup: str  # how to come by the secrets
    rules: tuple[str, ...]
    account = Account("", "")  # until signed in
    has_read_all = True  # false if the last look for mentions had to leave some unread

    def __init__(self, config: Config, secrets: dict[str, str], http: Http, state: State, clock: Clock) -> None:
        self.config, self.secrets, self.http, self.state, self.clock = config, secrets, http, state, clock
        self.server = config.server or self.default_server or ""

    @classmethod
    def secrets_needed(cls, config: Config) -> tuple[str, ...]:
        return cls.secret_names

    @classmethod
    def secrets_from(cls, environ: Mapping[str, str], config: Config) -> dict[str, str]:
        """All the secrets, or none."""
        names = cls.secrets_needed(config)
        found = {name: value for name in names if (value := environ.get(name, "").strip())}
        if found and (missing := [name for name in names if name not in found]):
            raise BotError(f"Some credentials are missing. Set {', '.join(missing)} too.")
        for name, value in found.items():
            if not (value.isascii() and value.isprintable()):
                raise BotError(f"{name} holds a line break or another character that cannot be in it. Copy it again.")
        if found and not (config.server or cls.default_server):
            raise BotError(f'Say which {cls.title} server the account is on, as in server = "https://example.social".')
        return found

    @classmethod
    def can_post(cls, config: Config) -> bool:
        """Whether scheduled posts have somewhere to go."""
        return True

    @classmethod
    def costs(cls, config: Config) -> list[str]:
        """What these settings will cost, if the service charges."""
        return []

    @property
    def fingerprint(self) -> str:
        """Ties something saved to the credentials that it came from."""
        return hashlib.sha256(repr((self.server, self.secrets)).encode()).hexdigest()

    @contextmanager
    def classifying_errors(self) -> Iterator[None]:
        """Sorts the failures that nothing nearer has dealt with into those that stop the bot and those that pass."""
        try:
            yield
        except Refused as refusal:
            if not self.is_fatal(refusal):
                raise UnexpectedRefusal(str(refusal)) from None
            raise BotError(f"{refusal} {self.remedy(refusal)}") from None
        except BurbleError:
            raise
        except SHAPE_ERRORS as error:
            raise Unavailable(f"{self.title} gave an answer of an unknown shape ({type(error).__name__}).") from None

    def is_fatal(self, refusal: Refused) -> bool:
        """Whether it is the account that is refused, not just the request."""
        return refusal.status == 401

    def remedy(self, refusal: Refused) -> str:
        names = ", ".join(self.secrets)
        return f"The credentials are wrong or revoked, or the account is restricted. Check {names}. {self.setup}"

    @abstractmethod
    def sign_in(self) -> Account:
        """Set `account`, and return it."""

    def check(self) -> list[str]:
        """Once signed in, prove as much as can be without posting. Raises at a fault, and returns what else to know."""
        return []

    def destination(self, to: Mention | None) -> str:
        """Where this answer, or a scheduled post, goes. Trouble at one destination does not hold up another."""
        return ""

    def latest_seen(self) -> str:
        """The id of the latest message that is known where scheduled posts go, if `find` needs it."""
        return ""

    def can_afford(self, mention: Mention) -> bool:
        """Whether an answer can be paid for today."""
        return True

    def formatted(self, words: str, to: Mention | None) -> str:
        """The text to send for these words."""
        return words

    @abstractmethod
    def fits(self, text: str, to: Mention | None) -> bool:
        """Whether the text, which holds no link, fits in one post."""

    @abstractmethod
    def send(self, draft: Draft) -> str:
        """Post, and return the id."""

    @abstractmethod
    def find(self, draft: Draft) -> str | None:
        """The id of the post, if an earlier try went through."""

    @abstractmethod
    def mentions(self, cursor: Any) -> Pages:
        """What has come since the cursor, in pages, each with the cursor that follows it.

        Without a cursor there are no mentions, only a cursor that is past the backlog.
        """

    def live(self) -> Iterable[Mention]:
        """The mentions that the service has pushed since the last call."""
        return []

    def decline(self, mention: Mention, reason: str) -> None:  # noqa: B027
        """Tell someone who is waiting that no answer will come, if that can be done in private."""

    def posts_by(self, person: str, asked: Mention) -> list[Post]:
        return []

    def posts_about(self, topic: str) -> list[Post]:
        return []

    def trends(self) -> list[str]:
        return []

    def channel_posts(self, to: Mention | None) -> list[Post]:
        """What has been said where this answer, or a scheduled post, is going."""
        return []

    def close(self) -> None:  # noqa: B027
        """End whatever `live` started."""
