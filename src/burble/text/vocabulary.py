"""Turn numbered tokens back into text, and measure that text without making it."""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burble.text.scripts import has_unspaced

Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

BOUNDARY = 0  # stands between passages; it has a number but no spelling, so no text can collide with it


class Vocabulary:
    """The spelling of each token number. Two tokens are joined by a space unless either is glued."""

    def __init__(self, spellings: list[str], unit: str) -> None:
        self.spellings = spellings  # spellings[BOUNDARY] is ""
        self.unit = unit

    def __len__(self) -> int:
        return len(self.spellings)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {spelling: number for number, spelling in enumerate(self.spellings)}

    def spell(self, tokens: Ints, lengths: Ints) -> list[str]:
        """The texts of passages whose tokens lie end to end, `lengths` to each."""
        ends = np.cumsum(lengths)
        if self.is_plain:
            whole = " ".join(self._objects.take(tokens).tolist())
            cuts = np.cumsum(self._sizes.take(tokens) + 1)[ends - 1].tolist()
            return [whole[start : end - 1] for start, end in pairwise([0, *cuts])]
        before = previous_tokens(tokens, ends - lengths)
        spaced = self._spaced(before, tokens)
        whole = "".join(self._objects_then_spaced.take(tokens + len(self) * spaced).tolist())
        cuts = np.cumsum(self._sizes.take(tokens) + spaced)[ends - 1].tolist()
        return [whole[start:end].lstrip() for start, end in pairwise([0, *cuts])]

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
        return not self._glued[1:].any() and bool((self._word_counts[1:] == 1).all())

    @cached_property
    def most_words(self) -> int:
        """In any one token."""
        return int(self._word_counts.max())

    @cached_property
    def blank(self) -> Bools:
        return self.where(str.isspace)

    @cached_property
    def unspaced(self) -> Bools:
        if self.unit == "token" or not has_unspaced("".join(self.spellings)):
            return np.zeros(len(self), np.bool_)
        return self.where(has_unspaced)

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
        return np.fromiter(map(len, self.spellings), np.int64, len(self))

    @cached_property
    def _word_counts(self) -> Ints:
        if self.unit == "token":
            return np.array([len(spelling.split()) for spelling in self.spellings])
        return ((self._sizes > 0) & ~self.blank).astype(np.int64)

    @cached_property
    def _objects(self) -> NDArray[np.object_]:
        return np.array(self.spellings, dtype=object)

    @cached_property
    def _objects_then_spaced(self) -> NDArray[np.object_]:
        return np.concatenate([self._objects, " " + self._objects])


def previous_tokens(tokens: Ints, starts: Ints) -> Ints:
    """The token before each token, which at the start of a passage is the boundary."""
    before = np.empty_like(tokens)
    before[1:] = tokens[:-1]
    before[:1] = before[starts] = BOUNDARY
    return before
