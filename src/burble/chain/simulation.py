"""Draw paths through a chain: a few one by one, or many together."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice

import numpy as np

from burble.chain.matrices import Sparse
from burble.engine.arrays import Floats, Ints, find, firsts, owners, ranges
from burble.engine.transitions import running_shares
from burble.limits import check_time

_FEW = 16  # paths; below this, a round of NumPy calls costs more than plain Python for each
_BLOCK = 65_536  # draws at a time
_MAX_ROUTES = 1_024
_MAX_STRIDE = 16
_CELLS_PER_EDGE = 64
_CACHED_CELLS = 2**18  # a small chain gets more, as long as they stay in the processor's cache
_MAX_CELLS = 2**23


class Simulator:
    def __init__(self, matrix: Sparse) -> None:
        self._first, self._targets, self._chances = matrix.indptr, matrix.indices, matrix.data
        self._shares = _shares(self._chances, self._first)

    def paths(self, starts: Ints, steps: int, burn_in: int, rng: np.random.Generator) -> Ints:
        """(paths, steps + 1) the states of each path, from the end of the burn-in."""
        if len(starts) < _FEW:
            return np.stack([self._one_path(state, steps, burn_in, rng) for state in starts.tolist()])
        work = len(starts) * (burn_in + steps + 1)
        if len(self._targets) > _MAX_ROUTES:
            table = _LookupTable(self._shares, self._first, self._targets, work)
            return _kept(table.walk(starts, None, rng), len(starts), burn_in, steps + 1).T
        routes, chances = self._routes()
        stride, first = routes.shape[1] - 1, routes[:, 0].searchsorted(np.arange(len(self._first)))
        table = _LookupTable(_shares(chances, first), first, np.arange(len(routes)), work // stride)
        skipped, lead = divmod(burn_in, stride)
        taken = _kept(table.walk(starts, routes[:, -1], rng), len(starts), skipped + 1, (lead + steps) // stride + 1)
        return routes[:, :-1].take(taken.T, axis=0).reshape(len(starts), -1)[:, lead : lead + steps + 1]

    def _one_path(self, state: int, steps: int, burn_in: int, rng: np.random.Generator) -> Ints:
        shares, first, targets = self._shares.data, self._first.data, self._targets.data
        path = np.full(burn_in + steps + 1, state, np.int32)
        for done in range(1, len(path), _BLOCK):
            check_time()
            path[done : done + _BLOCK] = [
                state := targets[bisect_right(shares, state + draw, first[state], first[state + 1] - 1)]
                for draw in rng.random(min(_BLOCK, len(path) - done)).tolist()
            ]
        return path[burn_in:].copy()

    def _routes(self) -> tuple[Ints, Floats]:
        """Every run of some number of steps, and its chance. A small chain has so few that one draw can pick one."""
        degrees = np.diff(self._first)
        routes, chances = np.arange(len(degrees), dtype=np.int32)[:, None], np.ones(len(degrees))
        while routes.shape[1] <= _MAX_STRIDE and (ways := degrees[routes[:, -1]]).sum() <= _MAX_ROUTES:
            edges = ranges(self._first[routes[:, -1]], ways)
            routes = np.column_stack([routes.repeat(ways, axis=0), self._targets[edges]])
            chances = chances.repeat(ways) * self._chances[edges]
        return routes, chances


class _LookupTable:
    """Cuts each state's range of draws into equal cells, so that the outcome of most draws is a look-up.

    A cell that several edges share holds ~edge, for the first of them. Only there does a draw need more digits.
    """

    def __init__(self, shares: Floats, first: Ints, outcomes: Ints, work: int) -> None:
        self._shares, self._outcomes = shares, outcomes.astype(np.int32, copy=False)
        degrees = np.diff(first)
        budget = min(work, _MAX_CELLS, max(_CACHED_CELLS, _CELLS_PER_EDGE * len(outcomes)))
        sizes = 1 << np.log2((degrees - 1) * (budget / len(outcomes)) + 1).astype(np.intp).clip(max=16)
        self._offsets, self._masks = np.cumsum(sizes) - sizes, (sizes - 1).astype(np.uint16)
        ends = (shares - owners(degrees)) * sizes.repeat(degrees)
        whole = ends.astype(np.intp)
        cells = whole + self._offsets.repeat(degrees)
        self._cells = np.repeat(self._outcomes, np.diff(cells, prepend=0))
        splitting = np.flatnonzero(ends != whole)
        splitting = splitting[firsts(cells[splitting])]
        self._cells[cells[splitting]] = ~splitting

    def walk(self, states: Ints, arrivals: Ints | None, rng: np.random.Generator) -> Iterator[Ints]:
        """The starts, and then the outcomes of each step: states, or routes with these `arrivals`."""
        yield states
        while True:
            check_time()
            words = rng.bit_generator.random_raw((_BLOCK // len(states) + 1, len(states) // 4 + 1))
            for draws in words.view(np.uint16)[:, : len(states)]:
                yield (outcomes := self._step(states.astype(np.intp), draws, rng))
                states = outcomes if arrivals is None else arrivals.take(outcomes)

    def _step(self, states: Ints, draws: Ints, rng: np.random.Generator) -> Ints:
        cells = self._masks.take(states) & draws
        outcomes: Ints = self._cells.take(self._offsets.take(states) + cells)
        if len(split := (outcomes < 0).nonzero()[0]):
            states, edges = states[split], ~outcomes[split]
            finer = (cells[split] + rng.random(len(split))) / (self._masks[states] + 1.0)
            wanted = np.minimum(states + finer, np.nextafter(states + 1.0, 0))  # the sum can round up
            edges += self._shares[edges] <= wanted
            beyond = self._shares[edges] <= wanted
            edges[beyond] = find(self._shares, wanted[beyond])
            outcomes[split] = self._outcomes[edges]
        return outcomes


def _shares(chances: Floats, first: Ints) -> Floats:
    shares = running_shares(owners(np.diff(first)), chances, first)
    shares[first[1:] - 1] = np.arange(1, len(first))  # whatever the rounding, a state's edges take all its draws
    return shares


def _kept(rows: Iterator[Ints], width: int, skipped: int, count: int) -> Ints:
    return np.fromiter(islice(rows, skipped, None), np.dtype((np.int32, width)), count)
