"""Draw paths through a chain: a few one by one, or many together."""

from bisect import bisect_right
from collections.abc import Callable

import numpy as np

from burble.chain.matrices import Sparse, sources
from burble.engine.arrays import Ints
from burble.engine.transitions import running_shares, weighted_edges

_FEW = 32  # paths; below this, a round of NumPy calls costs more than plain Python for each
_BLOCK = 65_536  # draws at a time
_MAX_CELLS = 2**22
_SPLIT = -1


class Simulator:
    def __init__(self, matrix: Sparse) -> None:
        self._first, self._targets = matrix.indptr, matrix.indices
        self._shares = running_shares(sources(matrix), matrix.data, self._first)
        self._shares[self._first[1:] - 1] = np.arange(1, len(self._first))

    def paths(self, starts: Ints, steps: int, burn_in: int, rng: np.random.Generator) -> Ints:
        """(paths, steps + 1) the states of each path, from the end of the burn-in."""
        trail = np.empty((steps + 1, len(starts)), np.int32)
        if len(starts) < _FEW:
            for path, state in zip(trail.T, starts.tolist(), strict=True):
                for done in range(0, burn_in, _BLOCK):
                    state = self._walk(state, min(_BLOCK, burn_in - done), rng)[-1]
                path[0] = state
                for done in range(0, steps, _BLOCK):
                    path[done + 1 : done + 1 + _BLOCK] = self._walk(int(path[done]), min(_BLOCK, steps - done), rng)
        else:
            step = self._stepper(len(starts) * (burn_in + steps), rng)
            trail[0] = starts
            for _ in range(burn_in):
                step(trail[0], trail[0])
            for done in range(steps):
                step(trail[done], trail[done + 1])
        return trail.T

    def _walk(self, state: int, steps: int, rng: np.random.Generator) -> list[int]:
        shares, first, targets = self._shares.data, self._first.data, self._targets.data
        return [
            state := targets[bisect_right(shares, state + draw, first[state], first[state + 1] - 1)]
            for draw in rng.random(steps).tolist()
        ]

    def _stepper(self, work: int, rng: np.random.Generator) -> Callable[[Ints, Ints], None]:
        """Cut each state's range of draws into equal cells, so that most steps are one look-up in a table.

        Only a draw in a cell that two steps share needs its further digits and a search.
        """
        size = len(self._first) - 1
        bits = min(16, (min(_MAX_CELLS, work, 1024 * len(self._targets)) // size | 1).bit_length() - 1)
        ends = self._shares * 2**bits
        cells = ends.astype(np.int64)
        table = np.repeat(self._targets.astype(np.int32), np.diff(cells, prepend=0))
        table[cells[cells != ends]] = _SPLIT

        def step(states: Ints, following: Ints) -> None:
            count = len(states)
            places = states << bits
            places |= rng.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count] & (2**bits - 1)
            table.take(places, out=following, mode="wrap")  # the default mode would copy `out`
            if len(split := np.flatnonzero(following == _SPLIT)):
                state, cell = np.divmod(places[split], 2**bits)
                draws = (cell + rng.random(len(split))) / 2**bits
                following[split] = self._targets[weighted_edges(self._shares, self._first, state, draws)]

        return step
