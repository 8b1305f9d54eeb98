"""Everything that burble raises on purpose. Each message names the cause and the next step."""

from collections.abc import Iterable


class BurbleError(Exception):
    """The base of burble's errors."""


class BadOption(BurbleError, ValueError):
    """An option is unknown, of the wrong type or out of range."""


class BadSource(BurbleError):
    """A source is missing, unreadable, empty or too large."""


class BadModelFile(BurbleError):
    """A model file is missing, foreign, truncated, damaged or from a newer burble."""


class CannotWrite(BurbleError):
    """A file could not be written. Whatever stood at its path is unchanged."""


class MissingExtra(BurbleError, ImportError):
    """A feature needs libraries that are not installed. `name` is the module that could not be imported, if one is."""


class NoText(BurbleError):
    """No text meets the request.

    `impossible` is true when that is proved, and false when the search ran out of budget.
    `option` names the option to blame, if one is.
    """

    def __init__(self, message: str, impossible: bool = False, option: str | None = None) -> None:
        super().__init__(message)
        self.impossible = impossible
        self.option = option


class OutOfTime(NoText):
    """The work was stopped by `time_limit`."""


def near_spellings(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the known words most like `word`, with a space before it; or nothing."""
    from difflib import get_close_matches

    near = get_close_matches(word, known, n=3)
    return f" Did you mean {' or '.join(map(repr, near))}?" if near else ""


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
