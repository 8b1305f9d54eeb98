"""The options of reading and of generating, under the names that every front end uses."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from math import inf
from numbers import Integral, Real
from typing import Any, Literal, Self, get_args

from burble.errors import BadOption, near_spellings

Unit = Literal["word", "char"]
Split = Literal["auto", "sentence", "line", "document"]

MAX_ORDER = 12
MAX_LENGTH = 100_000  # of one passage that is asked for, in words or characters
MAX_PHRASE = 2_000  # characters in one phrase to start or end with, contain or avoid


class _Checked:
    @classmethod
    def of(cls, **given: Any) -> Self:
        """Like the constructor, but a misspelt name gets a `BadOption` that offers the right one."""
        known = cls.__annotations__
        for name in given:
            if name not in known:
                hint = near_spellings(name, known) or f" The options here are {', '.join(known)}."
                raise BadOption(f"There is no option {name!r}.{hint}")
        return cls(**given)


@dataclass(frozen=True)
class ReadOptions(_Checked):
    """How sources become passages and tokens."""

    unit: Unit = "word"
    split: Split = "auto"
    fold: bool = False
    format: str | None = None
    encoding: str | None = None
    author: str | None = None
    column: str | None = None
    include_private: bool = False
    keep_links: bool = False

    def __post_init__(self) -> None:
        for name, choices in (("unit", get_args(Unit)), ("split", get_args(Split))):
            if getattr(self, name) not in choices:
                raise BadOption(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}.")
        for name in ("format", "encoding", "author", "column"):
            if not isinstance(getattr(self, name), str | None):
                raise BadOption(f"{name} must be a string, not {getattr(self, name)!r}.")
        _check_switches(self)


@dataclass(frozen=True)
class Options(_Checked):
    """What to generate. `None` leaves the choice to burble; a value that is set is never relaxed."""

    order: int | None = None
    seed: int | None = None
    max_copy: float | None = None
    max_copy_words: int | None = None
    start: str | None = None
    end: str | None = None
    contains: Iterable[str] = ()
    avoid: Iterable[str] = ()
    min_words: int | None = None
    max_words: int | None = None
    min_chars: int | None = None
    max_chars: int | None = None
    temperature: float = 1.0
    tidy: bool | None = None
    unique: bool = False
    no_reuse: bool = False
    start_anywhere: bool = False
    not_copying: Iterable[str] = ()
    accept: Callable[[str], object] | None = None

    def __post_init__(self) -> None:
        for name, (low, high) in _WHOLE_NUMBERS.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, whole_number(name, value, low, high))
        if self.max_copy is not None and not (_is_number(self.max_copy) and 0 < self.max_copy <= 1):
            raise BadOption(f"max_copy must be a share above 0 and at most 1, not {self.max_copy!r}.")
        if not (_is_number(self.temperature) and 0 < self.temperature < inf):
            raise BadOption(f"temperature must be a number above 0, not {self.temperature!r}.")
        for name in ("contains", "avoid", "not_copying"):
            object.__setattr__(self, name, _strings(name, getattr(self, name)))
        for name in ("start", "end"):
            if not isinstance(value := getattr(self, name), str | None):
                raise BadOption(f"{name} must be a string, not {value!r}.")
            object.__setattr__(self, name, (value or "").strip() or None)
        for name in ("start", "end", "contains", "avoid"):
            if any(len(phrase) > MAX_PHRASE for phrase in _strings(name, getattr(self, name))):
                raise BadOption(f"{name} can hold at most {MAX_PHRASE:,} characters in one phrase.")
        for unit in ("words", "chars"):
            least, most = getattr(self, f"min_{unit}"), getattr(self, f"max_{unit}")
            if least and most and least > most:
                raise BadOption(f"min_{unit} ({least}) is above max_{unit} ({most}).")
        if self.accept is not None and not callable(self.accept):
            raise BadOption(f"accept must be a function of the text, not {self.accept!r}.")
        _check_switches(self)

    @property
    def has_phrase(self) -> bool:
        """Whether the output must hold certain words."""
        return bool(self.start or self.end or self.contains)

    @property
    def has_length(self) -> bool:
        """Whether the length of a passage is limited."""
        return any((self.min_words, self.max_words, self.min_chars, self.max_chars))

    @property
    def wants_tidy(self) -> bool:
        """Whether quotes and brackets must balance: by default yes, unless copies are allowed."""
        return self.max_copy != 1 if self.tidy is None else self.tidy


_WHOLE_NUMBERS = {
    "order": (1, MAX_ORDER),
    "seed": (0, inf),
    "max_copy_words": (1, inf),
    "min_words": (0, MAX_LENGTH),
    "max_words": (1, inf),
    "min_chars": (0, MAX_LENGTH),
    "max_chars": (1, inf),
}


def whole_number(name: str, value: object, low: int, high: float) -> int:
    """The value as an int, if it is a whole number from `low` to `high`."""
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    span = f"of at least {low}" if high == inf else f"from {low} to {high:,}"
    raise BadOption(f"{name} must be a whole number {span}, not {value!r}.")


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _strings(name: str, value: object) -> tuple[str, ...]:
    """A lone string is a list of one. Sets are sorted, so that a seed means the same in any process."""
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if value is not None and not all(isinstance(item, str) for item in items):
        raise BadOption(f"{name} must be a string or a list of strings, not {value!r}.")
    strings = [item for item in items if isinstance(item, str) and item.strip()]
    return tuple(sorted(strings) if isinstance(value, set | frozenset) else dict.fromkeys(strings))


def _check_switches(options: ReadOptions | Options) -> None:
    for field in fields(options):
        value = getattr(options, field.name)
        if (field.type is bool or (field.name == "tidy" and value is not None)) and value not in (True, False):
            raise BadOption(f"{field.name} must be True or False, not {value!r}.")
