"""For each place in the source, find the other places that have the same last few words.

At order 2, the place of "on the" in "the goat climbed on the roof" has a range of rows in the index, and every other
"on the" is one of those rows. The ranges are looked up a passage at a time, when they are first needed.
"""

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Ints, distinct, ranges


class Contexts:
    def __init__(self, snapshot: Snapshot, order: int) -> None:
        self._index, self._corpus, self._order = snapshot.index, snapshot.corpus, order
        self._rows = np.zeros((len(snapshot.corpus.tokens), 2), np.int32)  # pages that are never touched take no memory
        self.nbytes = self._rows.nbytes

    def at(self, places: Ints) -> tuple[Ints, Ints]:
        """Each place's first row, and the number of its rows. None of the places may be a boundary."""
        first, count = self._rows.take(places, axis=0).T
        if not count.all():
            passages = self._corpus.passages[distinct(self._corpus.passage_at(places[count == 0]))]
            inside = ranges(passages.starts, passages.lengths)
            low, high = self._index.rows_sharing(self._corpus.tokens, inside, self._order)
            self._rows[inside, 0] = low  # before the count, which tells other threads that the row is there
            self._rows[inside, 1] = high - low
            first, count = self._rows.take(places, axis=0).T
        return first, count


def contexts_of(snapshot: Snapshot, order: int) -> Contexts:
    return snapshot.cache.get(("contexts", order), lambda: Contexts(snapshot, order))
