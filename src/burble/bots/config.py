"""A bot's settings, and the TOML file that holds them."""

import os
import tomllib
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import httpx
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from burble.bots.guards import hazard_in
from burble.errors import BadOption, near_spellings
from burble.options import Options, ReadOptions
from burble.text.decoding import decode, with_lf

Platform = Literal["x", "mastodon", "bluesky", "discord"]

_MAX_BYTES = 1_000_000
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_ONLY_FOR = {"channels": "discord", "visibility": "mastodon", "content_warning": "mastodon", "paid_calls_per_day": "x"}
_AsList = BeforeValidator(lambda value: [value] if isinstance(value, str | int | Path) else value)


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_names(cls, given: Any) -> Any:
        for name in given if isinstance(given, dict) else ():
            if name not in cls.model_fields:
                raise ValueError(_unknown(name, list(cls.model_fields)))
        return given


class Replies(_Table):
    enabled: bool = True
    per_hour: int = Field(default=30, strict=True, ge=1)
    per_person_per_hour: int = Field(default=5, strict=True, ge=1)
    per_person_per_day: int = Field(default=20, strict=True, ge=1)
    poll_seconds: float = Field(default=60, strict=True, ge=1, le=3_600)
    chance: float = Field(default=0, strict=True, ge=0, le=1)


class Learning(_Table):
    enabled: bool | None = None
    others: bool = False
    hashtags: bool = False
    trends_per_day: float = Field(default=0, strict=True, ge=0, le=24)
    min_authors: int = Field(default=10, strict=True, ge=3, le=100)


class Config(_Table):
    platform: Platform
    sources: Annotated[list[Path], _AsList] = []
    weights: list[float] | None = None
    posts_per_hour: float = Field(default=1, strict=True, ge=0, le=3_600)
    block: Annotated[list[str], _AsList] = []
    server: str | None = None
    state: Path | None = None
    visibility: Literal["public", "unlisted", "private"] = "unlisted"
    content_warning: str = Field(default="", max_length=100)
    channels: Annotated[list[Annotated[str, Field(pattern=r"^[0-9]{1,20}$")]], _AsList] = []
    paid_calls_per_day: int = Field(default=300, strict=True, ge=1)
    replies: Replies = Replies()
    learning: Learning = Learning()
    generate: dict[str, Any] = {}
    read: dict[str, Any] = {}

    @classmethod
    def of(cls, settings: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(settings)
        except ValidationError as error:
            # Not pydantic's own message, which quotes the value: that could be a secret in the wrong place.
            problem = error.errors()[0]
            name = ".".join(part for part in problem["loc"] if isinstance(part, str))
            reason = problem["msg"].removeprefix("Value error, ").removesuffix(".")
            reason = "Give ids, as Discord's Copy Channel ID does" if name == "channels" else reason
            raise BadOption(f"{name}: {reason}".removeprefix(": ") + ("" if reason.endswith("?") else ".")) from None

    @property
    def learns(self) -> bool:
        """Whether the bot may learn from the service. The rules of X and Discord restrict that."""
        return self.platform in ("mastodon", "bluesky") if self.learning.enabled is None else self.learning.enabled

    @property
    def needs_message_content(self) -> bool:
        """Whether the bot reads Discord messages that are not addressed to it."""
        return self.learns or self.replies.chance > 0

    @field_validator("content_warning")
    @classmethod
    def _harmless(cls, warning: str) -> str:
        if hazard := hazard_in(warning):
            raise ValueError(f"It holds {hazard}, which no post may")
        return warning.strip()

    @field_validator("platform", mode="before")
    @classmethod
    def _in_any_case(cls, name: Any) -> Any:
        return name.strip().lower() if isinstance(name, str) else name

    @field_validator("server")
    @classmethod
    def _secure(cls, server: str | None) -> str | None:
        if server is None:
            return None
        try:
            url = httpx.URL(server if "://" in server else f"https://{server}")
        except httpx.InvalidURL:
            url = httpx.URL()
        if (
            "@" in server
            or not url.host
            or not (url.scheme == "https" or (url.scheme == "http" and url.host in _LOOPBACK))
        ):
            raise ValueError("Give an https:// address, with no user name or password in it")
        return str(url).rstrip("/")

    @field_validator("sources", "state")
    @classmethod
    def _without_nul(cls, paths: list[Path] | Path | None) -> list[Path] | Path | None:
        if any("\0" in str(path) for path in (paths if isinstance(paths, list) else [paths])):
            raise ValueError("A path cannot hold a NUL character")
        return paths

    @field_validator("generate")
    @classmethod
    def _generating(cls, options: dict[str, Any]) -> dict[str, Any]:
        _not_misplaced(options)
        if Options.of(**options).no_reuse:
            raise ValueError("no_reuse is for running text. A bot never repeats a post anyway")
        return options

    @field_validator("read")
    @classmethod
    def _reading(cls, options: dict[str, Any]) -> dict[str, Any]:
        _not_misplaced(options)
        ReadOptions.of(**options)
        return options

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name, platform in _ONLY_FOR.items():
            if name in self.model_fields_set and self.platform != platform:
                raise ValueError(f"{name} is only for {platform.title()}. Take it out")
        if self.replies.chance and self.platform != "discord":
            raise ValueError("replies.chance is only for Discord. Take it out")
        if self.replies.chance and not (self.channels and self.replies.enabled):
            raise ValueError("replies.chance needs channels to join in, and replies that are enabled")
        follows_topics = self.learning.hashtags or self.learning.trends_per_day
        if follows_topics and self.platform == "discord":
            raise ValueError("Discord has no hashtags or trends. Take them out of [learning]")
        if (follows_topics or self.learning.others) and not self.learns:
            raise ValueError("Learning is off, so nothing can be imitated. Put enabled = true under [learning]")
        if self.platform == "discord" and self.learns and not self.channels:
            raise ValueError("On Discord the bot learns only in the channels that you name. Set channels")
        return self


def read_settings(path: Path) -> dict[str, Any]:
    """The settings in a TOML file, whose paths start from its own folder."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
        decoded = decode(data) if len(data) <= _MAX_BYTES else None
        if decoded is None:
            raise BadOption("It is not a bot's settings. `burble bot init` writes such a file.")
        settings = tomllib.loads(with_lf(decoded.text).replace("\xa0", " "))  # as web pages write spaces
    except OSError as error:
        raise BadOption(f"Cannot read it: {error.strerror}. `burble bot init` writes a bot's settings.") from None
    except (tomllib.TOMLDecodeError, UnicodeError, RecursionError) as error:
        raise BadOption(
            f"It is not valid TOML: {error}. Text goes in straight quotes, and a path with backslashes in single ones."
        ) from None
    config = Config.of(settings)

    def located(name: Path) -> Path:
        return path.parent / os.path.expanduser(name)  # noqa: PTH111 (Path's raises on an unknown user)

    sources = [located(source) for source in config.sources]
    state = located(config.state) if config.state else path.with_suffix(".state")
    return settings | {"sources": sources, "state": state}


def _not_misplaced(options: dict[str, Any]) -> None:
    for name in options.keys() & Config.model_fields:
        raise ValueError(_unknown(name, []))


def _unknown(name: str, known: list[str]) -> str:
    if name in Config.model_fields:
        return f"Move {name!r} up, above the first [heading]"
    if any(word in name.lower() for word in ("token", "secret", "password", "key")):
        return f"There is no setting {name!r}. Secrets go in the environment, not in this file"
    for table, names in _TABLES.items():
        if name in names:
            return f"Move {name!r} under the heading [{table}]"
    return f"There is no setting {name!r}.{near_spellings(name, known)}"


_TABLES = {
    "generate": [field.name for field in fields(Options)],
    "read": [field.name for field in fields(ReadOptions)],
    "replies": list(Replies.model_fields),
    "learning": list(Learning.model_fields),
}
