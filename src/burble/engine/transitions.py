"""The chain of one order, as a graph. A state is a context, and a step into it writes its last token.

At order 1, "tea for two" and "tea for me" give:

    START -> tea, tea      tea -> for, for      for -> two, me      two -> START      me -> START

An edge repeats as often as it occurred, so a step is one uniform choice. Edges may carry weights instead.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from burble.engine.arrays import Bools, Floats, Ints, find, first_edges, firsts, owners, paired, ranges
from burble.engine.index import Index
from burble.limits import check_time

START = 0  # the state in which every passage begins and ends
LEAST_CHANCE = 1e-100  # keeps a possible step from rounding to an impossible one
_FLOW_WORK = 100_000_000  # edge visits to spend on the long-run flow of an unbalanced chain


@dataclass(frozen=True, eq=False)
class Transitions:
    heads: Ints  # (states,) the token written on entering each state; ascending
    first: Ints  # (states + 1,) state s owns the edges first[s]:first[s + 1], never none
    targets: Ints  # (edges,) the state that each edge leads to
    weights: Floats | None = None  # (edges,) None if each weighs 1
    is_balanced: bool = True  # whether as much weight enters each state as leaves it

    @classmethod
    def of_order(cls, index: Index, order: int, row_weights: Floats | None = None) -> "Transitions":
        """Each range of rows that share `order` tokens is a state, and each row an edge."""
        opens_state = index.shared < order
        states = opens_state.astype(np.int32)
        np.cumsum(states, out=states)
        states -= 1
        first = np.flatnonzero(np.append(opens_state, True)).astype(np.int32)
        return cls(index.heads[first[:-1]], first, states[index.next_rows], row_weights)

    def step(self, states: Ints, draws: Floats) -> Ints:
        """The next state of each walker, given a number in [0, 1) for each."""
        if self.weights is None:
            edges = self.first.take(states)  # a state's two ends lie together, which spares a trip to memory
            edges += (draws * (self.first[1:].take(states) - edges)).astype(np.int32)
            return self.targets.take(edges)
        return self.targets.take(weighted_edges(self._shares, self.first, states, draws))

    def tokens(self, states: Ints) -> Ints:
        return self.heads.take(states)

    def edges_from(self, states: Ints) -> tuple[Ints, Ints]:
        """Every edge that leaves these states, after the place in `states` that it leaves from."""
        degrees = self._degrees.take(states)
        return owners(degrees), ranges(self.first.take(states), degrees)

    def states_writing(self, tokens: Ints) -> Ints:
        tokens = tokens.astype(self.heads.dtype)  # or NumPy would convert all the heads instead
        low = self.heads.searchsorted(tokens)
        return ranges(low, self.heads.searchsorted(tokens, "right") - low)

    @cached_property
    def sources(self) -> Ints:
        return owners(self._degrees).astype(np.int32)

    @cached_property
    def outflow(self) -> Floats:
        """(states,) the weight that leaves each state: in a balanced chain, how often it is visited."""
        if self.weights is None:
            return self._degrees.astype(np.float64)
        return np.add.reduceat(self.weights, self.first[:-1])

    @cached_property
    def chances(self) -> Floats:
        """(edges,) the probability of each edge, from its source."""
        return (1 if self.weights is None else self.weights) / self.outflow.take(self.sources)

    @cached_property
    def merged(self) -> "Transitions":
        """The same chain with each repeated edge once, weighted. A state's edges ascend by target."""
        return self._rewired(self.sources, self.targets, self.weights)

    @cached_property
    def backwards(self) -> "Transitions":
        """The chain run from end to start. Exact only for a balanced chain."""
        if self.weights is not None:
            return self._rewired(self.targets, self.sources, self.weights)
        pairs = np.sort(paired(self.targets, self.sources))
        return Transitions(self.heads, self.first, pairs.astype(np.int32))

    @property
    def balanced(self) -> "Transitions":
        """The same probabilities, with each edge weighted by how often walks take it."""
        return self if self.is_balanced else self._flow

    def tempered(self, temperature: float) -> "Transitions":
        """Each probability raised to the power 1 / temperature."""
        chain = self.merged
        likeliest = np.maximum.reduceat(chain.chances, chain.first[:-1]).take(chain.sources)
        weights = np.maximum((chain.chances / likeliest) ** (1 / temperature), LEAST_CHANCE)
        return Transitions(self.heads, chain.first, chain.targets, weights, is_balanced=False)

    def cut_after(self, is_final: Bools) -> "Transitions":
        """The chain in which a walk ends with any token marked final, and may begin after one."""
        chain = self.merged
        assert chain.weights is not None
        moved = is_final.take(chain.heads).take(chain.sources) & (chain.targets != START)
        start = np.full(np.count_nonzero(moved), START)
        return self._rewired(
            np.concatenate([chain.sources, start]),
            np.concatenate([np.where(moved, START, chain.targets), chain.targets[moved]]),
            np.concatenate([chain.weights, chain.weights[moved]]),
        )

    @property
    def nbytes(self) -> int:
        """The memory held by now, with all that was derived on first use."""
        return sum(getattr(value, "nbytes", 0) for value in list(vars(self).values()))

    def _rewired(self, sources: Ints, targets: Ints, weights: Floats | None) -> "Transitions":
        pairs = paired(sources, targets)
        order = None if weights is None else pairs.argsort(kind="stable")
        pairs = np.sort(pairs) if order is None else pairs[order]
        distinct = np.flatnonzero(firsts(pairs))
        if weights is None:
            totals = np.diff(distinct, append=len(pairs)).astype(np.float64)
        else:
            totals = np.add.reduceat(weights[order], distinct)
        pairs = pairs[distinct]
        first = first_edges(pairs).astype(np.int32)
        return Transitions(self.heads, first, pairs.astype(np.int32), totals, self.is_balanced)

    @cached_property
    def _degrees(self) -> Ints:
        return np.diff(self.first)

    @cached_property
    def _shares(self) -> Floats:
        return running_shares(self.sources, self.chances, self.first)

    @cached_property
    def _flow(self) -> "Transitions":
        """Follow a unit of probability from START until nearly all of it is back."""
        present = np.zeros(len(self.heads))
        present[START] = 1
        visits = np.full(len(self.heads), LEAST_CHANCE)
        for _ in range(min(5_000, max(60, _FLOW_WORK // len(self.targets)))):
            check_time()
            visits += present
            moving = present.take(self.sources) * self.chances
            present = np.bincount(self.targets, moving, len(self.heads)).astype(np.float64, copy=False)
            present[START] = 0
            if present.sum() < 1e-6:
                break
        return Transitions(self.heads, self.first, self.targets, visits.take(self.sources) * self.chances)


def running_shares(sources: Ints, chances: Floats, first: Ints) -> Floats:
    """For each edge, its source's number plus the chances of that source's edges up to and including it.

    A draw u at state s then takes the first edge whose share is above s + u.
    """
    totals = np.cumsum(chances)
    before = (totals - chances).take(first[:-1])
    shares: Floats = np.clip(totals - before.take(sources), 0, 1) + sources
    return shares


def weighted_edges(shares: Floats, first: Ints, states: Ints, draws: Floats) -> Ints:
    """The edge that each walker takes, by the `running_shares` and a number in [0, 1) for each."""
    # The sum can round up into the next state's share.
    edges: Ints = np.minimum(find(shares, states + draws), first.take(states + 1) - 1)
    return edges
