"""Cut passages into tokens.

A word keeps its punctuation. In a script without spaces each character is a token. White space is
a token only where joining could not restore it: a line break, or a space beside such a character.

    Tea, or 緑茶?   ->   "Tea,"  "or"  " "  "緑"  "茶"  "?"
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

from burble.options import Split
from burble.text.scripts import UNSPACED_RANGES, has_unspaced

if TYPE_CHECKING:
    import regex

    from burble.text.numbering import Numbering
    from burble.text.strings import Ints

_SHORT = 60_000  # characters: so few words are mostly new, and quicker to number one by one
_JOINING = r"[^\p{GCB=Other}\p{GCB=Control}\p{GCB=LF}\p{GCB=LV}\p{GCB=LVT}]"
_UNSPACED = f"[{UNSPACED_RANGES}]"
_WORD = rf"(?={_UNSPACED})\X|[^\s{UNSPACED_RANGES}]+"
_WORD_OR_GAP = rf"\n+|(?<={_UNSPACED}) | (?={_UNSPACED})|{_WORD}"
_IN_WORD = r"[\p{L}\p{N}\p{M}]"
# What stays is the mark inside "don't", "well-known", "3.50" and "10,000".
_LOOSE_PUNCTUATION = rf"(?!(?<={_IN_WORD})['.-]{_IN_WORD}|(?<=\d)[,:]\d)\p{{P}}"


@dataclass(frozen=True)
class Tokenizer:
    """How a model cuts up text. The unit "token" marks a model of the user's own tokens."""

    unit: Literal["word", "char", "token"] = "word"
    split: Split = "auto"
    fold: bool = False

    def tokens(self, passages: list[str]) -> list[list[str]]:
        """The tokens of each passage. Folding can leave a passage with none."""
        return self.cut(self.folded(passages) if self.fold else passages)

    def folded(self, passages: list[str]) -> list[str]:
        return [_folded(passage) for passage in passages]

    def cut(self, passages: list[str]) -> list[list[str]]:
        whole = " ".join(passages)
        if not self._cuts_at_spaces(whole):
            pattern = r"\n+|\X" if self.unit == "char" else _WORD_OR_GAP
            # Where each character stands alone, `re` will do, and is twice as fast.
            cut = _unicode(pattern) if _has_clusters(whole) else re.compile(pattern.replace(r"\X", "."))
        elif self.split == "document":
            cut = re.compile(r"\n+|\S+")
        else:
            return list(map(str.split, passages))
        return [cut.findall(self._evenly_spaced(passage)) for passage in passages]

    def numbered(self, passages: list[str], numbering: "Numbering") -> "Ints":
        """What `cut` gives, as numbers. The commonest cases make no strings."""
        whole, is_document = "".join(passages), self.split == "document"
        if self.unit == "char" and not is_document and not _has_clusters(whole):
            return numbering.of_characters(list(map(self._evenly_spaced, passages)))
        if len(whole) < _SHORT or not self._cuts_at_spaces(whole):
            return numbering.of_tokens(self.cut(passages))
        return numbering.of_words(list(map(_with_breaks_apart, passages)) if is_document else passages, is_document)

    def count_words(self, text: str) -> int:
        return len(self._word_pattern(text).findall(text) if has_unspaced(text) else text.split())

    def first_words(self, text: str, count: int) -> str:
        """The text up to the end of its word number `count`."""
        return text[: [word.end() for word in self._word_pattern(text).finditer(text)][:count][-1]]

    def _word_pattern(self, text: str) -> "re.Pattern[str] | regex.Pattern[str]":
        return _unicode(_WORD) if self.unit != "token" and has_unspaced(text) else re.compile(r"\S+")

    def _cuts_at_spaces(self, text: str) -> bool:
        return self.unit == "token" or (self.unit == "word" and not has_unspaced(text))

    def _evenly_spaced(self, passage: str) -> str:
        if self.split != "document":
            return " ".join(passage.split())
        return _tidy_breaks(" ".join(line.split()) for line in passage.split("\n"))


def _tidy_breaks(lines: Iterable[str]) -> str:
    return re.sub(r"\n\n\n+", "\n\n", "\n".join(lines)).strip()


def _with_breaks_apart(passage: str) -> str:
    return _tidy_breaks(map(str.strip, passage.split("\n"))).replace("\n", " \n ").replace("\n  \n", "\n\n")


def _has_clusters(text: str) -> bool:
    """Whether any character might join its neighbour in what a reader sees as one."""
    return not text.isascii() and _unicode(_JOINING).search(text) is not None


def _folded(passage: str) -> str:
    passage = passage.lower().replace("’", "'")
    if has_unspaced(passage):
        passage = _unicode(rf"(?<={_UNSPACED})\p{{P}}+|(?={_UNSPACED})\p{{P}}").sub("", passage)
    return _unicode(_LOOSE_PUNCTUATION).sub(" ", passage)


@cache
def _unicode(pattern: str) -> "regex.Pattern[str]":
    """`regex` knows graphemes and Unicode classes, but is too slow to import for text that needs neither."""
    import regex

    return regex.compile(pattern)
