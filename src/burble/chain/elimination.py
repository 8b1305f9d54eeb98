"""Solve (I - Q) x = b, where Q holds the steps among some states that the chain is sure to leave.

Times, absorption and stationary distributions all come down to this. States are eliminated in the manner of
Grassmann, Taksar and Heyman: the chance of leaving a state is always the sum of its ways out, never 1 minus the chance
of staying. Nothing is subtracted, so a nearly decomposable chain keeps its digits.

    moves   (n, n) the chances of stepping between the states; the diagonal is never used
    exits   (n,) the chances of stepping out of them
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy.sparse import diags_array

from burble.chain.errors import NotConverged, OutOfRange
from burble.chain.graph import Classes
from burble.chain.iteration import Iteration
from burble.chain.matrices import Sparse, of_edges, sources
from burble.engine.arrays import Bools, Floats
from burble.limits import check_time

MAX_DENSE = 2_000  # states for which work on the whole table is quick
_LEAF = 32  # states eliminated one by one; above that, halves are, by matrix products
_WEAK = 1e-3  # a step this much less likely than the likeliest from its state may be all that joins two parts

# The last resort, where iteration fails, stops at about a minute and 2 GB.
_MAX_TABLE = 8_000
_MAX_ENTRIES = 30_000_000
_MAX_ROUNDS = 300


class Solver(Protocol):
    def right(self, rewards: Any) -> Any:
        """The total reward to expect from each state before leaving: (I - Q)^-1 b, for each column of b."""

    def left(self, arrivals: Floats) -> Floats:
        """The visits to expect to each state before leaving: b (I - Q)^-1."""


class Escape:
    """The solver for a walk that goes on while it is `inside`. Its vectors cover the states inside alone."""

    def __init__(self, matrix: Sparse, inside: Bools, leak: float = 0) -> None:
        self._exits = (matrix @ (~inside).astype(np.float64))[inside] + leak
        self._moves = _part(matrix.toarray() if len(inside) <= MAX_DENSE else matrix, inside, inside)
        self._solver: Solver | None = None

    def right(self, rewards: Floats) -> Floats:
        return self._solved(lambda solver: solver.right(rewards))

    def left(self, arrivals: Floats) -> Floats:
        return self._solved(lambda solver: solver.left(arrivals))

    def _solved(self, solve: Callable[[Solver], Floats]) -> Floats:
        with np.errstate(all="ignore"):
            try:
                self._solver = self._solver or _solver(self._moves, self._exits)
                answer = solve(self._solver)
            except NotConverged:
                self._solver = _thorough(_without_loops(self._moves), self._exits)
                answer = solve(self._solver)
        if not np.isfinite(answer).all():
            raise OutOfRange(
                "The answer is out of the range of floating-point numbers: some states take over 1e300 steps to "
                "reach or leave. Analyse the parts of the chain one by one."
            )
        return answer


@dataclass(frozen=True, eq=False)
class _Inverse:
    visits: Any  # (I - Q)^-1

    def right(self, rewards: Any) -> Any:
        return self.visits @ rewards

    def left(self, arrivals: Floats) -> Any:
        return arrivals @ self.visits


class _Split:
    """Some states are `gone`: the rest see only where a walk that enters them comes out."""

    outer: Solver  # of the states that are kept, for the `moves` and `exits` that `eliminate` returns

    def __init__(self, gone: Bools | slice, kept: Bools | slice) -> None:
        self.gone, self.kept = gone, kept

    def eliminate(self, moves: Any, exits: Floats, solver: Callable[[Any, Floats], Solver]) -> tuple[Any, Floats]:
        check_time()
        gone, kept = self.gone, self.kept
        out, self.into = _part(moves, gone, kept), _part(moves, kept, gone)
        self.inner = solver(_part(moves, gone, gone), exits[gone] + out.sum(axis=1))
        self.onward = self.inner.right(out)  # (gone, kept) where a walk comes out
        through = self.into @ self.onward
        through += _part(moves, kept, kept)
        return through, exits[kept] + self.into @ self.inner.right(exits[gone])

    def right(self, rewards: Floats) -> Floats:
        totals = np.empty(rewards.shape)
        within = self.inner.right(rewards[self.gone])
        totals[self.kept] = beyond = self.outer.right(rewards[self.kept] + self.into @ within)
        totals[self.gone] = within + self.onward @ beyond
        return totals

    def left(self, arrivals: Floats) -> Floats:
        visits = np.empty(arrivals.shape)
        visits[self.kept] = beyond = self.outer.left(arrivals[self.kept] + arrivals[self.gone] @ self.onward)
        visits[self.gone] = self.inner.left(arrivals[self.gone] + beyond @ self.into)
        return visits


def _solver(moves: Any, exits: Floats) -> Solver:
    """Eliminate the states that cost nothing, such as most of a text's. Solve for the rest whole, or by iteration."""
    size = len(exits)
    if size <= _LEAF or isinstance(moves, np.ndarray) or moves.nnz * 8 > size**2:
        return _dense(moves, exits)
    moves = _without_loops(moves)
    gone = _apart(moves, most_fill=0)
    if gone.sum() * 16 > size:
        return _eliminating(moves, exits, gone, _lone, _solver)
    if size <= MAX_DENSE:
        return _dense(moves, exits)
    return _eliminating(moves, exits, ~_anchors(moves, exits), Iteration, _dense)


def _thorough(moves: Sparse, exits: Floats, rounds: int = _MAX_ROUNDS) -> Solver:
    """Eliminate all states, the cheapest first. It suits what iteration does not: long, thin chains and grids."""
    size = len(exits)
    fill = _fill(moves)
    gone = _apart(moves, most_fill=np.median(fill))
    is_stuck = not rounds or moves.nnz + fill[gone].sum() > _MAX_ENTRIES or gone.sum() * 300 < size
    if size <= MAX_DENSE or (size <= _MAX_TABLE and (is_stuck or gone.sum() * 100 < size)):
        return _dense(moves, exits)
    if is_stuck:
        raise NotConverged(
            "The solver did not converge: the chain mixes too slowly for iteration, and is too large and tangled for "
            f"elimination. Merge states, or analyse its parts one by one; up to {_MAX_TABLE:,} states always work."
        )
    return _eliminating(moves, exits, gone, _lone, lambda rest, out: _thorough(_without_loops(rest), out, rounds - 1))


def _dense(moves: Any, exits: Floats) -> Solver:
    table = moves if isinstance(moves, np.ndarray) else moves.toarray()
    size = len(exits)
    if size > _LEAF:
        split = _Split(slice(size // 2), slice(size // 2, None))
        split.outer = _dense(*split.eliminate(table, exits, _dense))
        return split
    work = np.column_stack([table, exits, np.eye(size)])
    for state, (row, column) in enumerate(zip(work, work.T, strict=False)):
        row[state] = 0
        row /= row[: size + 1].sum()
        work += column[:, None] * row
        column[:] = 0
    return _Inverse(work[:, size + 1 :].copy())


def _lone(moves: Sparse, exits: Floats) -> Solver:
    """For states with no steps between them."""
    return _Inverse(diags_array(1 / exits, format="csr"))


def _eliminating(
    moves: Sparse, exits: Floats, gone: Bools, inner: Callable[..., Solver], outer: Callable[..., Solver]
) -> Solver:
    split = _Split(gone, ~gone)
    split.outer = outer(*split.eliminate(moves, exits, inner))
    return split


def _fill(moves: Sparse) -> Floats:
    """(n,) the most entries that eliminating each state would add."""
    leaving, entering = np.diff(moves.indptr).astype(np.float64), np.bincount(moves.indices, minlength=moves.shape[0])
    fill: Floats = leaving * entering - leaving - entering
    return fill


def _apart(moves: Sparse, most_fill: float) -> Bools:
    """Cheap states, no two of which are neighbours: of two that are, the cheaper stays."""
    fill = _fill(moves)
    chosen = fill <= most_fill
    before, after = sources(moves), moves.indices
    clashes = chosen[before] & chosen[after]
    before, after = before[clashes], after[clashes]
    # Without the noise, a row of equal states would lose only its first.
    costs = fill + np.random.default_rng(0).random(len(fill))
    chosen[np.where(costs[before] > costs[after], before, after)] = False
    return chosen


def _anchors(moves: Sparse, exits: Floats) -> Bools:
    """The busiest state, and that of each part which only weak steps leave.

    A walk soon comes to one of these, so iteration over the other states is well conditioned.
    """
    before = sources(moves)
    least = _WEAK * np.maximum(moves.max(axis=1).toarray().ravel(), exits)
    strong = np.where(moves.data >= least[before], moves.data, 0)
    parts = Classes(of_edges(before, moves.indices, strong, len(exits)))
    is_trap = parts.is_closed.copy()
    is_trap[parts.of_state[exits >= least]] = False
    inflow = moves.sum(axis=0)
    anchors = np.zeros(len(exits), np.bool_)
    anchors[parts.greatest(inflow)[is_trap]] = anchors[inflow.argmax()] = True
    if anchors.sum() * len(exits) > _MAX_ENTRIES / 4:
        raise NotConverged
    return anchors


def _without_loops(moves: Sparse) -> Sparse:
    moves = moves.copy()
    moves.data[sources(moves) == moves.indices] = 0
    moves.eliminate_zeros()
    return moves


def _part(matrix: Any, rows: Bools | slice, columns: Bools | slice) -> Any:
    if isinstance(matrix, np.ndarray) and not isinstance(columns, slice):
        return matrix[rows].compress(columns, axis=1)  # indexing would return it column by column, and slowly
    return matrix[rows][:, columns]
