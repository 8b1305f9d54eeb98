"""Cut passages into tokens.

A word keeps its punctuation. In a script without spaces each character is a token. White space is
a token only where joining could not restore it: a line break, or a space beside such a character.

    Tea, or 緑茶?   ->   "Tea,"  "or"  " "  "緑"  "茶"  "?"
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

from burble.options import Split
from burble.text.scripts import UNSPACED_RANGES, has_unspaced

if TYPE_CHECKING:
    import regex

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

    def cuts_at_spaces(self, text: str) -> bool:
        """Whether the tokens of this text are just what `str.split` gives."""
        return self.unit != "char" and self.split != "document" and not (self.unit == "word" and has_unspaced(text))

    def cut(self, passages: list[str]) -> list[list[str]]:
        whole = " ".join(passages)
        if self.cuts_at_spaces(whole):
            return list(map(str.split, passages))
        cut: Callable[[str], list[str]]
        if self.unit == "char":
            cut = re.compile(r"\n+|.").findall if whole.isascii() else _unicode(r"\n+|\X").findall
        elif self.unit == "word" and has_unspaced(whole):
            cut = _unicode(_WORD_OR_GAP).findall
        else:
            cut = re.compile(r"\n+|\S+").findall
        return [cut(self._evenly_spaced(passage)) for passage in passages]

    def count_words(self, text: str) -> int:
        return len(self._word_pattern(text).findall(text) if has_unspaced(text) else text.split())

    def first_words(self, text: str, count: int) -> str:
        """The text up to the end of its word number `count`."""
        return text[: [word.end() for word in self._word_pattern(text).finditer(text)][:count][-1]]

    def _word_pattern(self, text: str) -> "re.Pattern[str] | regex.Pattern[str]":
        return _unicode(_WORD) if self.unit != "token" and has_unspaced(text) else re.compile(r"\S+")

    def _evenly_spaced(self, passage: str) -> str:
        if self.split != "document":
            return " ".join(passage.split())
        lines = "\n".join(" ".join(line.split()) for line in passage.split("\n"))
        return re.sub(r"\n{3,}", "\n\n", lines).strip()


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
