"""What passes between the loop and a service. Mentions and drafts are saved, so their fields are part of the format."""

from typing import Any, NamedTuple

from pydantic import BaseModel, Field, field_validator

MAX_CHARS = 5_000  # that are read of one post; some servers allow whole essays


class Account(NamedTuple):
    id: str
    handle: str


class Post(NamedTuple):
    """A public post that might be learned."""

    author: str
    text: str
    is_bot: bool = False
    avoids_bots: bool = False  # whether the author's profile asks to be left out of such things


class Mention(BaseModel):
    id: str
    author: str
    text: str
    is_bot: bool = False
    is_answerable: bool = True  # false if an answer would be more public than the message, or the account filters it
    is_command: bool = False  # someone is waiting on a slash command, so it cannot be put off
    is_overheard: bool = False  # it does not address the bot, which may join in unasked
    is_readable: bool = True  # false if the service withholds the text
    position: int = Field(default=0, ge=0, lt=2**63)  # grows with time, on services that may deliver out of order
    named: dict[str, str] = {}  # the accounts in the text, from handle in lower case to id
    place: str | None = None  # the Discord server
    route: dict[str, Any] = {}  # whatever the service needs to address the answer

    @property
    def can_wait(self) -> bool:
        """Whether an answer is still worth giving an hour later."""
        return not (self.is_command or self.is_overheard)

    @field_validator("text", mode="before")
    @classmethod
    def _storable(cls, text: str) -> str:
        """JSON can carry half of a surrogate pair, which UTF-8 cannot."""
        return text[:MAX_CHARS].encode(errors="ignore").decode()


class Draft(BaseModel):
    """A post exactly as it is to be sent, however many tries that takes."""

    text: str
    key: str  # 24 hexadecimal digits, by which a service can tell a retry from a new post
    written: float
    to: Mention | None = None
    after: str = ""  # the id of a message from before it, where a search for it can start
    tries: int = 0
    tried: float = 0
