"""Turn numbered tokens back into text, and measure that text without making it."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from burble.text.scripts import has_unspaced
from burble.text.strings import SPACE, Bools, Ints, Strings, decoded, gathered

BOUNDARY = 0  # stands between passages; it has a number but no spelling, so no text can collide with it


class Vocabulary:
    """The spelling of each token number. Two tokens are joined by a space unless either is glued.

    Writing and measuring work on the bytes alone, so a saved model need not make millions of strings.
    """

    def __init__(self, spellings: list[str] | Strings, unit: str) -> None:
        self._given = spellings  # that of BOUNDARY is ""
        self.unit = unit

    def __len__(self) -> int:
        return len(self._given)

    @cached_property
    def spellings(self) -> list[str]:
        return self._given if isinstance(self._given, list) else self._given.tolist()

    @cached_property
    def strings(self) -> Strings:
        return Strings.of(self._given) if isinstance(self._given, list) else self._given

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.spellings, range(len(self)), strict=True))

    def spell(self, tokens: Ints, lengths: Ints) -> list[str]:
        """The texts of passages whose tokens lie end to end, `lengths` to each."""
        if self.is_plain:
            return self.strings.joined(tokens, lengths)
        spaced = self._spaced(previous_tokens(tokens, np.cumsum(lengths) - lengths), tokens)
        return list(map(str.lstrip, self.strings.joined(tokens, lengths, spaced)))

    def chars_added(self, before: Ints, tokens: Ints) -> Ints:
        """How many characters each token adds to a passage, after the token before it."""
        leading_blank = (before == BOUNDARY) & self.blank.take(tokens)
        return np.where(leading_blank, 0, self._sizes.take(tokens) + self._spaced(before, tokens))

    def words_added(self, before: Ints, tokens: Ints) -> Ints:
        """How many words each token begins, after the token before it."""
        if self.unit != "char":
            return self._word_counts.take(tokens)
        after_gap = (self._word_counts.take(before) == 0) | self.unspaced.take(before)
        return np.where(after_gap | self.unspaced.take(tokens), self._word_counts.take(tokens), 0)

    @cached_property
    def is_plain(self) -> bool:
        """Whether each token is one word, with a space on either side."""
        return not self._glued[1:].any() and (self.unit != "token" or self.most_words <= 1)

    @cached_property
    def most_words(self) -> int:
        """In any one token."""
        return int(self._word_counts.max())

    @cached_property
    def blank(self) -> Bools:
        return self._among(np.flatnonzero(self.strings.data[1:].take(self.strings.edges[:-1]) <= SPACE), str.isspace)

    @cached_property
    def unspaced(self) -> Bools:
        data = self.strings.data
        wide = np.flatnonzero(data >= 0xE0)  # where characters from U+0800 on begin, as all such scripts do
        characters, _ = gathered(data, wide, 3 + (data.take(wide) >= 0xF0))
        if self.unit == "token" or not has_unspaced(decoded(characters)):
            return np.zeros(len(self), np.bool_)
        return self._among(np.flatnonzero(self.strings.count(data >= 0xE0)), has_unspaced)

    def _among(self, tokens: Ints, test: Callable[[str], object]) -> Bools:
        """Like `where`, when only these tokens can pass."""
        passes = np.zeros(len(self), np.bool_)
        passes[tokens] = list(map(test, self.strings.joined(tokens, np.ones_like(tokens))))
        return passes

    def where(self, test: Callable[[str], object]) -> Bools:
        """For each token, whether its spelling passes the test."""
        return np.fromiter(map(test, self.spellings), np.bool_, len(self))

    def _spaced(self, before: Ints, tokens: Ints) -> Bools:
        return ~(self._glued.take(before) | self._glued.take(tokens))

    @cached_property
    def _glued(self) -> Bools:
        glued = self.blank | self.unspaced | (self.unit == "char")
        glued[BOUNDARY] = True
        return glued

    @cached_property
    def _sizes(self) -> Ints:
        return self.strings.count(self.strings.data >> 6 != 0b10) - 1  # the bytes that begin a character

    @cached_property
    def _word_counts(self) -> Ints:
        if self.unit == "token":
            return np.array([len(spelling.split()) for spelling in self.spellings])
        return ((self._sizes > 0) & ~self.blank).astype(np.int64)


def previous_tokens(tokens: Ints, starts: Ints) -> Ints:
    """The token before each token, which at the start of a passage is the boundary."""
    before = np.empty_like(tokens)
    before[1:] = tokens[:-1]
    before[:1] = before[starts] = BOUNDARY
    return before
