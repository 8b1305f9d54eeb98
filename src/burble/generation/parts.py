"""The parts of a blend: which one each passage is in, and the share of outputs that should begin in each."""

from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Floats, Ints


class Parts(NamedTuple):
    of_passages: Ints  # numbered from 0
    shares: Floats
    sizes: Ints  # in passages

    @property
    def nbytes(self) -> int:
        return self.of_passages.nbytes


def parts_of(snapshot: Snapshot) -> Parts:
    """A model that is no blend has one part."""

    def find() -> Parts:
        corpus = snapshot.corpus
        if corpus.parts is None:
            return Parts(np.zeros(len(corpus), np.int8), np.ones(1), np.array([len(corpus)]))
        _, numbers, sizes = np.unique(corpus.parts, return_inverse=True, return_counts=True)
        return Parts(numbers, np.bincount(numbers, corpus.passage_weights) / corpus.passage_weights.sum(), sizes)

    return snapshot.cache.get("parts", find)
