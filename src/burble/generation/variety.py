"""Keep one stream of outputs from leaning on the same few phrases.

A strict copy limit favours walks through the source's busiest crossings, such as "I am sure that".
"""

from collections.abc import Hashable, Iterator, Sequence, Set

from burble.engine.arrays import Spans

_PHRASE_WORDS = 3
_VARIED = 0.8  # the share of different phrases in a sample that is not repetitive
_MEMORY = 150  # outputs; up to twice as many are remembered
_STALE = 0.15  # the share of an output's phrases that may have been used lately
_MAX_SKIPPED = 3  # in a row, so that a small source is never starved


class Recent:
    """The words, or the phrases, of the latest outputs."""

    def __init__(self) -> None:
        self._older: set[Hashable] = set()
        self._newer: set[Hashable] = set()
        self._outputs = 0

    def count(self, parts: Set[Hashable]) -> int:
        return len(parts & self._newer | parts & self._older)

    def add(self, parts: Set[Hashable]) -> None:
        self._outputs += 1
        if self._outputs % _MEMORY == 0:
            self._older, self._newer = self._newer, set()
        self._newer |= parts


class Variety:
    def __init__(self, tokens_per_word: int) -> None:
        self._tokens_per_word = tokens_per_word
        self._phrases = Recent()
        self._skipped = 0

    def admitted(self, drafts: Spans) -> Iterator[bool]:
        return map(self._admits, drafts.lists())

    def _admits(self, tokens: Sequence[int]) -> bool:
        """Whether an output is fresh enough. If so, its phrases count as used."""
        phrases = phrases_of(tokens, self._tokens_per_word)
        used = self._phrases.count(phrases)
        if used > _STALE * len(phrases) * (1 + self._skipped / 2) and self._skipped < _MAX_SKIPPED:
            self._skipped += 1
            return False
        self._skipped = 0
        self._phrases.add(phrases)
        return True


def is_repetitive(outputs: list[list[int]], tokens_per_word: int) -> bool:
    phrases = [phrases_of(tokens, tokens_per_word) for tokens in outputs]
    return len(set().union(*phrases)) < _VARIED * sum(map(len, phrases))


def phrases_of(tokens: Sequence[int], tokens_per_word: int = 1) -> set[tuple[int, ...]]:
    return set(zip(*(tokens[start:] for start in range(_PHRASE_WORDS * tokens_per_word)), strict=False))
