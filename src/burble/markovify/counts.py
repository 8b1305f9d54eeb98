"""The chain of some runs, as arrays in the order that markovify's dictionaries would have."""

import random
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from burble.engine.arrays import BOUNDARY, Ints, first_edges, firsts, paired
from burble.engine.scalar_walk import Walker
from burble.engine.transitions import START, Transitions
from burble.importing.parsing import BEGIN, END, State, Table, in_bulk
from burble.markovify.runs import Runs
from burble.options import MAX_ORDER


class Counts:
    """Reads as the model's dictionary does. It never changes, and derives everything on first use."""

    def __init__(self, runs: Runs, order: int, weights: NDArray[Any] | None = None) -> None:
        self.runs, self.order = runs, order
        self.weights = weights  # (tokens,) of the step from each place; None if each weighs 1

    @staticmethod
    def can_hold(runs: Runs, order: int) -> bool:
        """Whether the engine has this order, and no item would be taken for the edge of a run."""
        is_plain = END not in runs.numbers and runs.numbers[BEGIN] == BOUNDARY
        return is_plain and len(runs.tokens) > 0 and isinstance(order, int) and 1 <= order <= MAX_ORDER

    def walk(self, state: State | None) -> Iterator[Any]:
        """Raises `KeyError` at once if no step from the state has any weight."""
        number = self._number(state) if state else START
        if self.weights is not None and not self._edges[0].outflow[number]:
            raise KeyError(state)
        return self._walker.walk(number, random.random)

    def count_steps(self) -> int:
        """How many different steps there are."""
        return len(self._edges[0].targets)

    def __getitem__(self, state: State) -> dict[Any, Any]:
        number, chain = self._number(state), self._edges[0]
        edges = slice(chain.first[number], chain.first[number + 1])
        return dict(zip(self._followers[edges].tolist(), self._counts[edges].tolist(), strict=True))

    @in_bulk()
    def table(self) -> Table:
        pairs = list(zip(self._followers.tolist(), self._counts.tolist(), strict=True))
        rows = [dict(pairs[start:stop]) for start, stop in pairwise(self._edges[0].first.tolist())]
        return dict(zip(self._states(self._in_order), map(rows.__getitem__, self._in_order.tolist()), strict=True))

    def states_opening(self, words: State) -> list[State]:
        """Those that begin with these words, once any BEGINs are left out."""
        tokens, contexts, found = self.runs.numbered(words), self._contexts, np.False_
        for at in range(self.order - len(words) + 1) if all(tokens) else ():
            fits = contexts[at - 1] == BOUNDARY if at else np.True_
            for column, token in enumerate(tokens, at):
                fits = fits & (contexts[column] == token)
            found = found | fits
        numbers = np.flatnonzero(found)
        return self._states(numbers[self._edges[1][numbers].argsort()])

    def _number(self, state: State) -> int:
        hash(state)  # a list is a TypeError, as it is to a dictionary
        if isinstance(state, tuple) and len(state) == self.order:
            padding = state.count(BEGIN)
            tokens = self.runs.numbered(state[max(padding - 1, 0) :])
            if state[:padding] == (BEGIN,) * padding and (padding or tokens[0]):
                end, row = self.runs.searcher.match(tokens, 0, len(tokens))
                if end == len(tokens):
                    return bisect_right(self._first_rows, row) - 1
        raise KeyError(state)

    def _states(self, numbers: Ints) -> list[State]:
        return list(zip(*self.runs.objects.take(self._contexts[:, numbers]).tolist(), strict=True))

    @cached_property
    def _first_rows(self) -> Sequence[int]:
        return self._edges[2].data

    @cached_property
    def _edges(self) -> tuple[Transitions, Ints, Ints]:
        """The chain with each state's followers by first appearance; the first place, and row, of each state."""
        index = self.runs.index
        rows = Transitions.of_order(index, self.order)
        keys = np.sort(paired(rows.targets, np.arange(len(rows.targets), dtype=np.int32)))
        order = keys.astype(np.int32)  # by target, and so by source within each
        sources, targets, places = rows.sources.take(order), keys >> 32, index.places.take(order)
        distinct = np.flatnonzero(firsts(targets) | firsts(sources))
        if self.weights is None:
            counts = np.diff(distinct, append=len(order))
        else:
            counts = np.add.reduceat(self.weights.take(places), distinct)
        edges = np.empty_like(order)  # by the place where each first appears
        seen = np.minimum.reduceat(places, distinct)
        edges[seen] = np.arange(len(seen))
        keys = np.sort(paired(sources.take(distinct), seen))
        seen = keys.astype(np.int32)
        order, first = edges.take(seen), first_edges(keys).astype(np.int32)
        chain = Transitions(rows.heads, first, targets[distinct[order]].astype(np.int32), counts[order].astype(float))
        return chain, seen.take(first[:-1]), rows.first

    @cached_property
    def _walker(self) -> Walker[Any]:
        chain = self._edges[0]
        return Walker(chain, self.runs.objects.take(chain.heads).tolist())

    @cached_property
    def _in_order(self) -> Ints:
        return self._edges[1].argsort()

    @cached_property
    def _contexts(self) -> Ints:
        """(order, states) the tokens of each state, with boundaries where it reaches back past its run's start."""
        contexts = self.runs.tokens.take(self._edges[1] - np.arange(self.order)[:, None], mode="clip")
        contexts[np.logical_or.accumulate(contexts == BOUNDARY)] = BOUNDARY
        return contexts[::-1]

    @cached_property
    def _followers(self) -> NDArray[np.object_]:
        chain, objects = self._edges[0], self.runs.objects.copy()
        objects[BOUNDARY] = END
        followers: NDArray[np.object_] = objects.take(chain.tokens(chain.targets))
        return followers

    @cached_property
    def _counts(self) -> NDArray[Any]:
        counts = self._edges[0].weights
        assert counts is not None
        return counts if self.weights is not None and self.weights.dtype.kind == "f" else counts.astype(np.int64)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle gets the dictionary, since the runs are the text itself."""
        return dict, (self.table(),)

    def __deepcopy__(self, memo: object) -> Self:
        return self
