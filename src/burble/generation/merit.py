"""Where a source has drafts to spare, keep those that put fresh words in familiar pairs.

Pairs of words that the source uses more than once read smoothly, but alone they would favour bland
sentences. Words that the stream has not used lately pull the other way.
"""

from collections.abc import Iterator

import numpy as np

from burble.engine.arrays import Floats, Spans, ranges
from burble.engine.index import Index
from burble.generation.variety import Recent, phrases_of

_FRESH_WORDS, _STALE_PHRASES = 1.25, 0.15  # what these shares of a draft weigh, against that of familiar pairs
_RISE, _FALL = 0.02, 0.01  # of the bar, with each draft kept or passed over. So it settles where a third are kept


class Merit:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._words, self._phrases = Recent(), Recent()
        self._bar: float | None = None  # set by the first draft, so that one output costs no more

    def admitted(self, drafts: Spans) -> Iterator[bool]:
        return map(self._admits, drafts.lists(), familiar_shares(self._index, drafts).tolist())

    def _admits(self, tokens: list[int], familiar: float) -> bool:
        words, phrases = set(tokens), phrases_of(tokens)
        fresh, stale = len(words) - self._words.count(words), self._phrases.count(phrases)
        merit = familiar + _FRESH_WORDS * fresh / len(tokens) - _STALE_PHRASES * stale / max(len(phrases), 1)
        if self._bar is None:
            self._bar = merit
        if merit < self._bar:
            self._bar -= _FALL
            return False
        self._bar += _RISE
        self._words.add(words)
        self._phrases.add(phrases)
        return True


def familiar_shares(index: Index, drafts: Spans) -> Floats:
    """The share of each draft's pairs of neighbours that the source has more than once."""
    counts = drafts.lengths - 1
    starts = ranges(drafts.starts, counts)
    matched, rows = index.match(drafts.values, starts, np.full(len(starts), 2))
    # A pair's places are one range of rows, so it recurs if the row after its first has it too.
    recurs = (matched == 2) & (rows + 1 < len(index.shared)) & (index.shared.take(rows + 1, mode="clip") >= 2)
    return Spans.end_to_end(recurs.astype(np.int64), counts).sums() / np.maximum(counts, 1)
