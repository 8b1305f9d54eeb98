"""Keep the parts of a blend to their weights. Left alone, prose would stay in the part that it began in.

With equal weights, after three sentences from a novel and none from the speeches, the speeches are owed two of the
first four. A sentence that opens in them now outscores all but one that follows very closely from the last.
"""

import numpy as np

from burble.corpus.corpus import Corpus
from burble.engine.arrays import Floats, Ints
from burble.generation import tuning


class Shares:
    def __init__(self, corpus: Corpus) -> None:
        """A model that is no blend has one part."""
        parts = np.zeros(len(corpus), np.int32) if corpus.parts is None else corpus.parts
        self._parts = np.unique(parts, return_inverse=True)[1]
        self._shares = np.bincount(self._parts, corpus.passage_weights) / corpus.passage_weights.sum()
        self._owed = self._shares.copy()  # sentences, counting the next

    def merits(self, firsts: Ints) -> Floats | float:
        """What a sentence gains for opening with each of these passages."""
        return tuning.OWED * self._owed[self._parts[firsts]] if len(self._shares) > 1 else 0

    def count(self, first: int) -> None:
        self._owed += self._shares
        self._owed[self._parts[first]] -= 1
