"""Remember what each thread of running text is about, and say how well more words would keep to that.

After "The inspector counted the oil.", a draft with "inspector" or "oil" in it scores high, the higher the rarer the
word is in the source. One that shares only "the" scores nothing. A word counts for less with each sentence that passes.
"""

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Floats, Ints, Spans, owners
from burble.generation import tuning

_STEM = 6  # letters by which words are told apart, so that "taxes" and "taxed" are near enough


class Topics:
    def __init__(self, snapshot: Snapshot, threads: int, subject: list[int]) -> None:
        self._stems, self._rarities = snapshot.cache.get("stems", lambda: _stems(snapshot))
        self._weights = np.zeros((threads, len(self._rarities)), np.float32)
        self._subject = self._stems[subject]
        self._weights[:, self._subject] = 1

    def scores(self, threads: Ints, words: Spans) -> Floats:
        packed = words.packed()
        stems, owner = self._stems.take(packed.values), owners(packed.lengths)
        found = np.bincount(owner, self._weights[threads[owner], stems] * self._rarities[stems], len(words))
        return found.astype(np.float64)

    def add(self, threads: Ints, words: Spans) -> None:
        """Each of these threads has written one more sentence."""
        packed = words.packed()
        self._weights[threads] *= tuning.FADING
        self._weights[np.repeat(threads, packed.lengths), self._stems.take(packed.values)] = 1
        self._weights[:, self._subject] = 1


def _stems(snapshot: Snapshot) -> tuple[Ints, Floats]:
    """The number of each token's stem, and how telling each stem is."""
    numbers: dict[str, int] = {}
    stems = np.array([numbers.setdefault(key.removesuffix("s")[:_STEM], len(numbers)) for key in snapshot.lexicon.keys])
    stems %= tuning.MOST_STEMS
    counts = np.bincount(stems, snapshot.corpus.counts)
    bits = np.frexp(len(snapshot.corpus.tokens) / np.maximum(counts, 1))[
        1
    ]  # the same on every machine, as `log` is not
    return stems, np.clip(bits - tuning.COMMON_BITS, 0, 4).astype(np.float64)
