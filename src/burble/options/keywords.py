"""The options as keyword arguments, for editors and type checkers.

No type can be derived from a dataclass's fields, so they are repeated here. A test keeps the two in step.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TypedDict

from burble.options.reading import Split, Unit


class OptionKeywords(TypedDict, total=False):
    """The fields of `Options`, which every method that generates takes by name."""

    start: str | None
    """Words that the output begins with. Case and punctuation are ignored."""
    end: str | None
    """Words that the output ends with."""
    contains: Iterable[str]
    """A word or phrase that the output must have, or a list of them."""
    avoid: Iterable[str]
    """A word or phrase that the output must not have, or a list of them."""
    about: str | None
    """Words that set the subject, without having to appear as typed."""
    mix: bool
    """Draw on two sources in each output; with one source, on two authors."""
    grammar: bool | None
    """Cross between passages only where the sentence stays sound. On, unless `order` or `max_copy=1` is set."""
    min_words: int | None
    """At least this many words in a passage."""
    max_words: int | None
    """At most this many words in a passage."""
    min_chars: int | None
    """At least this many characters in a passage."""
    max_chars: int | None
    """At most this many characters in a passage."""
    seed: int | None
    """The same model, options, seed and burble version give the same output."""
    order: int | None
    """Tokens of context, 1 to 12. Higher is closer to the source. Automatic by default."""
    max_copy: float | None
    """The longest copied run, as a share of the output. 1 allows copies. Automatic by default."""
    max_copy_words: int | None
    """The longest copied run, as a count of tokens. Automatic by default."""
    not_copying: Iterable[str]
    """Further texts that the copy limit covers."""
    temperature: float
    """Below 1 favours common continuations, and above 1 rare ones. 1 by default."""
    tidy: bool | None
    """Give only outputs whose quotes and brackets balance. On, unless `max_copy=1`."""
    unique: bool
    """Give no passage twice in one call."""
    start_anywhere: bool
    """Begin in the middle of a passage."""
    no_reuse: bool
    """For running text only: use up each transition as it is taken."""
    accept: Callable[[str], object] | None
    """A function that is given each text, and refuses it by returning something false."""


class ReadKeywords(TypedDict, total=False):
    """The fields of `ReadOptions`, which `from_files` and `learn_files` take by name."""

    unit: Unit
    """What the chain steps over: "word", the default, or "char"."""
    split: Split
    """What one passage is: a "sentence", a "line" or a "document". "auto", the default, goes by the layout."""
    fold: bool
    """Lower the case and drop the punctuation, so that "Hello," and "hello" are one token."""
    format: str | None
    """Read as this format, such as "text", "csv" or "lyrics". By default it is recognised."""
    encoding: str | None
    """Decode with this, such as "utf-8" or "cp1252". By default it is detected."""
    author: str | Sequence[str] | None
    """Keep only the writing of this person, or of these."""
    column: str | Sequence[str] | None
    """The column or columns of a table that hold the text, by name or number."""
    include_private: bool
    """Also learn direct messages and followers-only posts."""
    keep_links: bool
    """Keep the links, e-mail addresses and phone numbers in posts."""
    without_author: str | Sequence[str] | None
    """Leave out the writing of this person, or of these."""
    exclude: str | Sequence[str] | None
    """Leave out the posts and lines that match this regular expression, or any of these."""
    dedupe: bool
    """Learn a repeated passage once."""
    sample: int | None
    """Learn about this many words, drawn evenly from a source of any size."""
    parser: str | None
    """The spaCy pipeline that supplies the grammar, for a language other than English."""
