"""The options of reading."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal, get_args

from burble.errors import BadOption
from burble.options.checks import Checked, check_switches, strings_of, whole_number

Unit = Literal["word", "char"]
Split = Literal["auto", "sentence", "line", "document"]


@dataclass(frozen=True)
class ReadOptions(Checked):
    """How sources become passages and tokens.

    Args:
        unit: What the chain steps over: "word", the default, or "char".
        split: What one passage is: a "sentence", a "line" or a "document". "auto", the default, goes by the layout.
        fold: Lower the case and drop the punctuation, so that "Hello," and "hello" are one token.
        format: Read as this format, such as "text", "csv" or "lyrics". By default it is recognised.
        encoding: Decode with this, such as "utf-8" or "cp1252". By default it is detected.
        author: Keep only the writing of this person, or of these.
        column: The column or columns of a table that hold the text, by name or number.
        include_private: Also learn direct messages and followers-only posts.
        keep_links: Keep the links, e-mail addresses and phone numbers in posts.
        without_author: Leave out the writing of this person, or of these.
        exclude: Leave out the posts and lines that match this regular expression, or any of these.
        dedupe: Learn a repeated passage once.
        sample: Learn about this many words, drawn evenly from a source of any size.
        parser: The spaCy pipeline that supplies the grammar, for a language other than English.
    """

    unit: Unit = "word"
    split: Split = "auto"
    fold: bool = False
    format: str | None = None
    encoding: str | None = None
    author: str | Sequence[str] | None = None
    column: str | Sequence[str] | None = None
    include_private: bool = False
    keep_links: bool = False
    without_author: str | Sequence[str] | None = None
    exclude: str | Sequence[str] | None = None
    dedupe: bool = False
    sample: int | None = None
    parser: str | None = None

    def __post_init__(self) -> None:
        for name, choices in (("unit", get_args(Unit)), ("split", get_args(Split))):
            if getattr(self, name) not in choices:
                raise BadOption(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}.")
        for name in ("format", "encoding", "parser"):
            if not isinstance(getattr(self, name), str | None):
                raise BadOption(f"{name} must be a string, not {getattr(self, name)!r}.")
        for name in ("author", "column", "without_author", "exclude"):
            object.__setattr__(self, name, _one_or_several(name, getattr(self, name)))
        if self.sample is not None:
            object.__setattr__(self, "sample", whole_number("sample", self.sample, 1, inf))
        check_switches(self)

    @property
    def authors(self) -> Sequence[str]:
        return _listed(self.author)

    @property
    def columns(self) -> Sequence[str]:
        return _listed(self.column)

    @property
    def without_authors(self) -> Sequence[str]:
        return _listed(self.without_author)

    @property
    def patterns(self) -> Sequence[str]:
        return _listed(self.exclude)


def _one_or_several(name: str, value: object) -> str | tuple[str, ...] | None:
    """A list becomes a tuple, so that the options can be hashed."""
    strings = strings_of(name, value)
    # Taking a blank name, or an empty list of those to keep, for no choice would let everybody's words in.
    if not strings and value is not None and (name == "author" or value not in ([], ())):
        raise BadOption(f"{name} is empty. Give it a value, or leave it out.")
    return value if isinstance(value, str) else strings or None


def _listed(value: str | Sequence[str] | None) -> Sequence[str]:
    return (value,) if isinstance(value, str) else value or ()
