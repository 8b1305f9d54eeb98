"""Give any text a probability, by interpolated, modified Kneser-Ney smoothing (Chen and Goodman, 1998).

A context gives up a little of each follower's count, and shares that out as the next shorter context would. If "tea"
was followed by "for" three times and by "and" once, and the discounts are 1.5 and 0.5, then

    P(for | tea) = (3 - 1.5) / 4  +  (1.5 + 0.5) / 4 * P(for)

Below the longest context, a step counts once for each different token that stood before its context. Below the empty
context, every token is as likely as any other, and one more token stands for all that are unknown.
"""

from math import exp
from typing import NamedTuple

import numpy as np

from burble.corpus.corpus import Corpus
from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Floats, Ints, firsts, paired
from burble.engine.index import Index
from burble.errors import BadOption
from burble.limits import check_time
from burble.text.documents import Document
from burble.text.passages import split_passages

DEFAULT_ORDER = 3
_USUAL_DISCOUNTS = (0, 0.5, 1, 1.5)  # of counts of 0, 1, 2, and 3 or more


class Score(NamedTuple):
    """How likely a text is under a model."""

    log_probability: float  # natural; of all the steps, which are the tokens and the end of each passage
    perplexity: float  # of a step, on average: lower is more like the source
    tokens: int
    unknown: int  # tokens that the model has never seen


class _Level(NamedTuple):
    """The steps from all the contexts of one length. A context is known by its first row in the index."""

    steps: Ints  # (steps,) int64: each context paired with a follower, ascending
    kept: Floats  # (steps,) the probability that each has of its own
    contexts: Ints  # (contexts,) int64, ascending
    spared: Floats  # (contexts,) the probability that each leaves to the shorter context


class Scorer:
    def __init__(self, snapshot: Snapshot, order: int) -> None:
        self._corpus, self._index = snapshot.corpus, snapshot.index
        self._levels = _levels(self._corpus, self._index, order)
        self.nbytes = sum(array.nbytes for level in self._levels for array in level)

    def score(self, text: str) -> Score:
        tokens = self._numbered(text)
        logarithms = np.log(self._chances(tokens))
        count, unknown = np.count_nonzero(tokens), np.count_nonzero(tokens == len(self._corpus.vocabulary))
        return Score(float(logarithms.sum()), exp(-logarithms.mean()), int(count), int(unknown))

    def _numbered(self, text: str) -> Ints:
        """The text cut up as the source was, with a boundary before and after each passage."""
        tokens = [""]
        for passage in split_passages(Document(text), self._corpus.tokenizer.split)[0]:
            if found := self._corpus.tokens_of(passage):
                tokens += [*found, ""]
        if len(tokens) == 1:
            raise BadOption("There are no words in the text to score. Give at least one.")
        return self._corpus.number(tokens)

    def _chances(self, tokens: Ints) -> Floats:
        """Of each token but the first, after those before it."""
        index, followers = self._index, tokens[1:]
        chances = np.full(len(followers), 1 / (len(self._corpus.vocabulary) + 1))
        # The steps whose context of this length is known, and the range of rows where that context ends.
        live = np.arange(len(followers))
        low: Ints = np.zeros(len(live), np.int64)
        high: Ints = np.full(len(live), len(index.tokens))
        for length, level in enumerate(self._levels):
            check_time()
            if length == 1:
                low, high = (index.look_ups.token_rows.take(tokens[:-1] + end, mode="clip") for end in (0, 1))
            elif length > 1:  # a context is the last step's, and one token more; none reaches past a boundary
                going = np.flatnonzero(followers[live] != BOUNDARY)
                last = followers[live[going]]
                low, high = (index.look_ups.keys.searchsorted(paired(last, rows[going])) for rows in (low, high))
                live = live[going] + 1
            known = low < high
            live, low, high = live[known], low[known], high[known]
            steps = paired(low, followers[live])
            found = level.steps.searchsorted(steps)
            kept = np.where(level.steps.take(found, mode="clip") == steps, level.kept.take(found, mode="clip"), 0)
            chances[live] = kept + level.spared[level.contexts.searchsorted(low)] * chances[live]
        return chances


def _levels(corpus: Corpus, index: Index, order: int) -> list[_Level]:
    """For contexts of 0 to `order` tokens. Each level is counted from the different steps of the one above."""
    rows = np.arange(len(index.places), dtype=np.int32)  # one row that has each step
    followers = index.heads[index.next_rows]
    boundaries = (corpus.passages.starts - 1).astype(np.int32).repeat(corpus.passages.lengths + 1)
    depths = index.places - boundaries[index.places]  # tokens since the start of the passage
    uses = np.ones(len(rows))
    weights = uses if (by_place := corpus.place_weights) is None else by_place[index.places]
    levels = []
    for length in range(order, -1, -1):
        check_time()
        opens = index.shared < length
        opens[0] = True
        first_rows = np.flatnonzero(opens)
        steps = paired(first_rows[opens.cumsum(dtype=np.int32)[rows] - 1], followers[rows])
        ranked = steps.argsort()
        starts = np.flatnonzero(firsts(steps[ranked]))
        steps, rows = steps[ranked[starts]], rows[ranked[starts]]
        uses, weights = np.add.reduceat(uses[ranked], starts), np.add.reduceat(weights[ranked], starts)
        # Nothing stands before the start of a passage, so a context that holds it keeps its plain counts.
        counts = np.where((depths[rows] < length) | (length == order), uses, np.diff(starts, append=len(ranked)))
        is_full = depths[rows] >= length - 1  # a context that the start cuts short belongs to a lower level
        levels.append(_discounted(steps[is_full], counts[is_full], (weights / uses)[is_full]))
    return levels[::-1]


def _discounted(steps: Ints, counts: Floats, weights: Floats) -> _Level:
    """In a blend, a step's count and its discount are both scaled by the mean weight of its uses."""
    kinds = np.minimum(counts, 5).astype(np.intp)
    discounts = _discounts(np.bincount(kinds, minlength=5)).take(kinds, mode="clip")
    opens = firsts(steps >> 32)
    contexts = opens.cumsum() - 1
    totals = np.bincount(contexts, counts * weights)
    kept = (counts - discounts) * weights / totals[contexts]
    return _Level(steps, kept, steps[opens] >> 32, np.bincount(contexts, discounts * weights) / totals)


def _discounts(having: Ints) -> Floats:
    """Chen and Goodman's estimates, from how many steps have each count. A small text is too little to go on."""
    if having[1:5].all():
        counts, scale = np.arange(1, 4), having[1] / (having[1] + 2 * having[2])
        estimates = counts - (counts + 1) * scale * having[2:5] / having[1:4]
        if (estimates > 0).all():
            return np.append(0.0, estimates)
    return np.array(_USUAL_DISCOUNTS)
