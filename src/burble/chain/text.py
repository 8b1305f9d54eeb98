"""The chain behind a model's text.

At order 2, "tea for two" passes through these states, and then returns to the first:

    <start/end>      <start/end> tea      tea for      for two
"""

from collections import Counter
from functools import cached_property
from itertools import takewhile

import numpy as np
from scipy.sparse import csr_array

from burble.chain.chain import Chain
from burble.chain.matrices import Sparse, States
from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Floats, ranges
from burble.errors import BadSource

MARK = "<start/end>"


class TextChain(Chain):
    """The matrix and the labels are made on first use: where counts balance, their shares need neither."""

    def __init__(self, snapshot: Snapshot, order: int) -> None:
        if not len(snapshot.corpus):
            raise BadSource("The model has learned nothing yet, so it has no chain. Give it some text first.")
        self._snapshot, self._order = snapshot, order
        self._transitions = snapshot.chain(order)

    def __len__(self) -> int:
        return len(self._transitions.heads)

    def __reduce__(self) -> tuple[type[Chain], tuple[Sparse, States]]:
        """A copy does not take the model's text along."""
        return Chain, (self.sparse, self.states)

    def stationary(self) -> Floats:
        """Every passage returns to the start, so there is one class and no need to look for others."""
        return self._shares.copy()

    @cached_property
    def _shares(self) -> Floats:
        if not self._transitions.is_balanced:  # an imported chain may have been pruned or reweighted
            return super()._shares
        visits = self._transitions.outflow
        return visits / float(visits.sum())

    @cached_property
    def sparse(self) -> Sparse:
        merged = self._transitions.merged
        return csr_array((merged.chances, merged.targets, merged.first), shape=(len(self), len(self)), copy=True)

    @cached_property
    def states(self) -> States:
        corpus = self._snapshot.corpus
        ends = self._snapshot.index.places[self._transitions.first[1:-1]]
        boundaries = np.maximum.accumulate(np.where(corpus.tokens == BOUNDARY, np.arange(len(corpus.tokens)), 0))
        lengths = np.minimum(ends - boundaries[ends], self._order)
        starts = ends + 1 - lengths
        labels = corpus.vocabulary.spell(corpus.tokens[ranges(starts, lengths)], lengths)
        # Spelling drops white space at the start, which here tells states apart.
        for state in np.flatnonzero(corpus.vocabulary.blank[corpus.tokens[starts]]).tolist():
            tokens = corpus.tokens[starts[state] : ends[state] + 1].tolist()
            spellings = (corpus.vocabulary.spellings[token] for token in tokens)
            labels[state] = "".join(takewhile(str.isspace, spellings)) + labels[state]
        mark, everything = MARK, "\n".join(labels)
        while mark in everything:
            mark = f"<{mark}>"
        for state in np.flatnonzero(lengths < self._order).tolist():
            labels[state] = f"{mark} {labels[state]}"
        return (mark, *(_told_apart(labels) if corpus.tokenizer.unit == "token" else labels))


def _told_apart(labels: list[str]) -> list[str]:
    """The user's own tokens may hold spaces, so that "a b", "c" reads as "a", "b c" does. Repeats get a number."""
    taken, repeats = set(labels), Counter[str]()
    for state, label in enumerate(labels):
        repeats[label] += 1
        if repeats[label] > 1:
            while (numbered := f"{label} ({repeats[label]})") in taken:
                repeats[label] += 1
            labels[state] = numbered
    return labels
