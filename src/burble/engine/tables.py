"""Sample exactly under hard constraints, with a table of each situation's chance to finish well.

The method is that of Pachet, Roy and Barbieri (2011). The chain is multiplied by the automata of the
phrases, and the table has one layer of that graph for each length so far. Filled from the longest
length back, it lets a walk weigh each step by where it leads, so the walk never meets a dead end.
"""

from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from burble.engine.arrays import Bools, Floats, Ints, find, firsts, owners, ranges
from burble.engine.paths import Paths, list_paths
from burble.engine.patterns import MATCHED, Automaton
from burble.engine.transitions import START, Transitions, running_shares, weighted_edges
from burble.limits import check_time

END, BEGINNING = 0, 1  # the nodes in which an acceptable walk ends and begins
_MAX_EDGES = 12_000_000
_MAX_LEVELS = 20_000
_MAX_WORK = 1_500_000_000  # edge visits in filling one table
_LOOP_WORK = 100_000_000  # edge visits to spend on the precision of a layer that has loops
_SWEEP_OVERHEAD = 3_000  # NumPy's cost for one sweep of a tiny graph, in edge visits
_LEAST_CELL = 1e-200  # no cell rounds to zero, so a zero is a proof


class Length(NamedTuple):
    """An inclusive range for the sum of `cost(token before, token)` over an output."""

    cost: Callable[[Ints, Ints], Ints]
    least: int
    most: int | None


class Graph(NamedTuple):
    """The steps that break no rule about phrases, with their chances left as they were."""

    heads: Ints  # (nodes,)
    sources: Ints  # (edges,) ascending
    targets: Ints
    chances: Floats

    def keeping(self, edges: Bools) -> "Graph":
        return Graph(self.heads, self.sources[edges], self.targets[edges], self.chances[edges])


def product(
    chain: Transitions, openings: tuple[Ints, Floats] | None, required: Sequence[Automaton], banned: Automaton | None
) -> Graph | None:
    """The reachable combinations of a chain state with a state of each automaton, if they are not too many.

    `openings` are the first states of walks and their weights, if not those that follow START.
    """
    chain = chain.merged
    automata = [*required, *([banned] if banned else [])]
    sizes = [len(chain.heads), *(len(automaton.moves) for automaton in automata)]
    if prod(sizes) >= 2**62:
        return None
    end, beginning = -2, -1

    def codes_after(targets: Ints, progress: Sequence[Ints]) -> tuple[Ints, Ints]:
        """Which of these steps are allowed, and the codes of the nodes that they lead to."""
        progress = [a.after(states, chain.heads[targets]) for a, states in zip(automata, progress, strict=True)]
        allowed = progress[-1] != MATCHED if banned else np.ones(len(targets), np.bool_)
        for states in progress[: len(required)]:
            allowed &= (targets != START) | (states == MATCHED)
        codes = np.where(targets == START, end, np.ravel_multi_index((targets, *progress), sizes))
        return np.flatnonzero(allowed), codes[allowed]

    targets, weights = openings or (chain.targets[: chain.first[1]], chain.chances[: chain.first[1]])
    allowed, codes = codes_after(targets, [np.full(len(targets), a.opening) for a in automata])
    levels = [np.array([end, beginning])]
    edges = [(np.full(len(codes), BEGINNING), codes, (weights / weights.sum())[allowed])]
    seen, edge_count = {end, beginning}, 0
    while fresh := set(codes.tolist()) - seen:
        check_time()
        if edge_count > _MAX_EDGES or len(levels) > _MAX_LEVELS:
            return None
        levels.append(np.sort(np.fromiter(fresh, np.int64, len(fresh))))
        states, *progress = np.unravel_index(levels[-1], sizes)
        origins, steps = chain.edges_from(states)
        allowed, codes = codes_after(chain.targets[steps], [each[origins] for each in progress])
        edges.append((origins[allowed] + len(seen), codes, chain.chances[steps[allowed]]))
        seen |= fresh
        edge_count += len(codes)
    nodes = np.concatenate(levels)
    sources, codes, chances = map(np.concatenate, zip(*edges, strict=True))
    order = nodes.argsort()
    heads = chain.heads[np.maximum(nodes, 0) // prod(sizes[1:])]
    return Graph(heads, sources, order[find(nodes[order], codes) - 1], chances)


class Table:
    """A chain of its own, whose states are the cells: layer * nodes + node. Cell 0 ends every walk."""

    def __init__(self, graph: Graph, length: Length | None) -> None:
        self._graph = graph
        self._node_count = len(graph.heads)
        self._first = np.searchsorted(graph.sources, np.arange(self._node_count + 1))
        self._costs = np.zeros(len(graph.sources), np.int64)
        if length:
            self._costs += length.cost(graph.heads[graph.sources], graph.heads[graph.targets])
        self._top = _layer_count(length) - 1
        self._cells = np.zeros((self._top + 1, self._node_count))
        self._settled = True
        self._fill(length.least if length else 0, is_capped=bool(length and length.most is not None))
        self.nbytes = self._cells.nbytes + 48 * len(graph.sources)

    @staticmethod
    def costs(nodes: int, edges: int, length: Length | None) -> tuple[int, int]:
        """The cells of a table for a graph of this size, and the edge visits to fill them."""
        layers = _layer_count(length)
        return layers * nodes, layers * (edges + _SWEEP_OVERHEAD)

    @property
    def has_walks(self) -> bool:
        return bool(self._cells[0, BEGINNING] > 0)

    @property
    def proves_none(self) -> bool:
        return self._settled and not self.has_walks

    def step(self, states: Ints, draws: Floats) -> Ints:
        moving = np.flatnonzero(states)
        cells, which = np.unique(states[moving], return_inverse=True)
        origins, targets, chances = self._branch(cells)
        first = np.append(np.flatnonzero(firsts(origins)), len(origins))
        edges = weighted_edges(running_shares(origins, chances, first), first, which, draws[moving])
        after = np.zeros(len(states), np.int64)
        after[moving] = targets[edges]
        return after

    def tokens(self, states: Ints) -> Ints:
        return self._graph.heads.take(states % self._node_count)

    def all_walks(self, limit: int, steps: int | None = None) -> Paths:
        """The tokens and weight of each walk of at most `limit` tokens.

        Where walks are short, `steps` lets more be followed: it bounds the steps from all that are under way at once.
        """
        widest = int(np.diff(self._first)[BEGINNING + 1 :].max(initial=1))
        width = steps // widest if steps else max(2_000, min(len(self._graph.sources), 20_000_000 // widest))
        paths = list_paths(np.array([BEGINNING]), np.ones(1), self._branch, lambda at: at == END, limit + 1, width)
        return paths._replace(nodes=paths.nodes.holding(self.tokens(paths.nodes.values)).trimmed(1, 1))

    def _branch(self, cells: Ints) -> tuple[Ints, Ints, Floats]:
        layers, nodes = np.divmod(cells, self._node_count)
        degrees = self._first[nodes + 1] - self._first[nodes]
        origins, edges = owners(degrees), ranges(self._first[nodes], degrees)
        targets = self._graph.targets[edges]
        onward = np.minimum(layers[origins] + self._costs[edges], self._top) * self._node_count + targets
        weights = self._graph.chances[edges] * self._cells.take(onward)
        live = np.flatnonzero(weights)
        origins, weights = origins[live], weights[live]
        return origins, (onward * (targets != END))[live], weights / np.bincount(origins, weights)[origins]

    def _fill(self, least: int, is_capped: bool) -> None:
        """With a cap the top layer is "too long" and stays zero; with none it is "long enough"."""
        graph, cells = self._graph, self._cells
        work = _MAX_WORK
        layers = range(self._top - is_capped, -1, -1)
        for layer in layers:
            check_time()
            is_open_ended = layer == self._top
            if layer >= self._top - 1:
                stays = ((self._costs == 0) | is_open_ended) & (graph.targets != END)
                loops, onward = graph.keeping(stays), graph.keeping(~stays)
                offsets = self._costs[~stays] * self._node_count + onward.targets
                costliest = int(self._costs.max(initial=0))
            places = offsets
            if layer + costliest > self._top:
                places = np.minimum(offsets, (self._top - layer) * self._node_count + onward.targets)
            cells[layer, END] = layer >= least
            base = _gathered(onward, cells[layer:].take(places))
            base[END] = cells[layer, END]
            cells[layer], sweeps = self._with_loops(base, loops, work // (1 if is_open_ended else layer + 1))
            work -= sweeps * len(loops.sources)

    def _with_loops(self, base: Floats, loops: Graph, work: int) -> tuple[Floats, int]:
        """Solve x = base + loops x by iteration, which rises towards the answer. Also the sweeps taken."""
        if not len(loops.sources):
            return base, 0
        sweep_cost = len(loops.sources) + _SWEEP_OVERHEAD
        values, sweeps = base, 0
        while True:
            check_time()
            sweeps += 1
            values, before = base + _gathered(loops, values.take(loops.targets)), values
            # Until no more cells turn positive, a zero proves nothing.
            spreading = np.count_nonzero(values) > np.count_nonzero(before)
            if not spreading and (sweeps * sweep_cost > _LOOP_WORK or (values <= before * (1 + 1e-7)).all()):
                return values, sweeps
            if sweeps * sweep_cost > work:
                self._settled &= not spreading
                return values, sweeps


def _gathered(graph: Graph, at_targets: Floats) -> Floats:
    """For each node, the sum over its edges of the edge's chance times the value at its target."""
    sums = np.bincount(graph.sources, graph.chances * at_targets, len(graph.heads))
    return np.where(sums > 0, np.maximum(sums, _LEAST_CELL), 0.0)


def _layer_count(length: Length | None) -> int:
    if length is None:
        return 1
    return length.least + 1 if length.most is None else length.most + 2
