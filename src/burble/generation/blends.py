"""Keep the parts of a blend to their weights, where splicing would not.

A simple tale is spliced far more readily than a novel, so at equal weights the tale would open most outputs. `Turns`
evens that out for single passages. `Debts` does so for prose, which would otherwise stay in the part that it began in.
"""

from collections import deque

import numpy as np

from burble.engine.arrays import Bools, Floats, Ints, Spans, choose
from burble.generation import tuning
from burble.generation.parts import Parts
from burble.generation.splicing import Spliced


class Turns:
    """Holds drafts back until the turn of the part that they open in, which is drawn by the weights."""

    def __init__(self, parts: Parts, patience: int) -> None:
        """A part that gives nothing for its turn in so many drafts is not waited for again."""
        self._parts, self._patience = parts, patience
        self._waiting: list[deque[Ints]] = [deque(maxlen=tuning.LARGEST_BATCH) for _ in parts.shares]
        self._is_barren = np.zeros(len(parts.shares), np.bool_)
        self._due: int | None = None  # the part that is being waited for
        self._waited = 0

    def needs(self) -> Floats:
        """For each passage, how much a further draft from it is wanted."""
        is_short = ~self._has_drafts() & ~self._is_barren
        needs: Floats = np.where(is_short, 1, tuning.SPARE_DRAFTS)[self._parts.of_passages]
        return needs

    def dealt(self, drafts: Spliced, tried: int, rng: np.random.Generator) -> Spans:
        """Those whose turn has come, of these drafts and of earlier ones."""
        tokens, openers = drafts.tokens, self._parts.of_passages[drafts.passages[:, 0]]
        for part, start, length in zip(openers.tolist(), tokens.starts.tolist(), tokens.lengths.tolist(), strict=True):
            self._waiting[part].append(tokens.values[start : start + length])
        self._waited += tried
        if self._due is not None and not self._waiting[self._due] and self._waited >= self._patience:
            self._is_barren[self._due] = True
        shares = self._parts.shares * (self._has_drafts() | ~self._is_barren)
        turns = choose(shares, sum(map(len, self._waiting)) + 1, rng).tolist() if shares.any() else []
        if self._due is not None:
            turns.insert(0, self._due)
        given, self._due = [], None
        for part in turns:
            if self._waiting[part]:
                given.append(self._waiting[part].pop())  # the newest, which had most partners to choose from
                self._waited = 0
            elif not self._is_barren[part]:
                self._due = part
                break
        return Spans.end_to_end(np.concatenate([tokens.values[:0], *given]), np.array(list(map(len, given)), np.int64))

    def _has_drafts(self) -> Bools:
        return np.array(list(map(bool, self._waiting)))


class Debts:
    """How many sentences each part is owed. After three from a novel and none from the speeches, those are owed two."""

    def __init__(self, parts: Parts) -> None:
        self._parts, self._owed = parts, parts.shares.copy()  # counting the next sentence

    def merits(self, firsts: Ints) -> Floats | float:
        """What a sentence gains for opening with each of these passages."""
        return tuning.OWED * self._owed[self._parts.of_passages[firsts]] if len(self._owed) > 1 else 0

    def count(self, first: int) -> None:
        self._owed += self._parts.shares
        self._owed[self._parts.of_passages[first]] -= 1
