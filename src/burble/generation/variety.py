"""Keep one stream of outputs from leaning on the same few phrases.

A strict copy limit favours walks through the source's busiest crossings, such as "I am sure that".
"""

from collections.abc import Sequence

_PHRASE_WORDS = 3
_VARIED = 0.8  # the share of different phrases in a sample that is not repetitive
_MEMORY = 150  # outputs; up to twice as many are remembered
_STALE = 0.15  # the share of an output's phrases that may have been used lately
_MAX_SKIPPED = 3  # in a row, so that a small source is never starved


class Variety:
    def __init__(self, tokens_per_word: int) -> None:
        self._length = _PHRASE_WORDS * tokens_per_word
        self._older: set[tuple[int, ...]] = set()
        self._newer: set[tuple[int, ...]] = set()
        self._admitted = self._skipped = 0

    def admits(self, tokens: Sequence[int]) -> bool:
        """Whether an output is fresh enough. If so, its phrases count as used."""
        phrases = self._phrases(tokens)
        used = len(phrases & self._newer | phrases & self._older)
        if used > _STALE * len(phrases) * (1 + self._skipped / 2) and self._skipped < _MAX_SKIPPED:
            self._skipped += 1
            return False
        self._skipped = 0
        self._admitted += 1
        if self._admitted % _MEMORY == 0:
            self._older, self._newer = self._newer, set()
        self._newer |= phrases
        return True

    def is_repetitive(self, outputs: list[list[int]]) -> bool:
        phrases = [self._phrases(tokens) for tokens in outputs]
        return len(set().union(*phrases)) < _VARIED * sum(map(len, phrases))

    def _phrases(self, tokens: Sequence[int]) -> set[tuple[int, ...]]:
        return set(zip(*(tokens[start:] for start in range(self._length)), strict=False))
