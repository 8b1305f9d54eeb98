"""The shape that a request asks of each output: the phrases that it must and must not hold, and its length.

For `start="the", avoid="fog", max_words=9`, one automaton is required, one is banned, and there is one length.
"""

from typing import NamedTuple

import numpy as np

from burble.engine.arrays import BOUNDARY, Bools, Floats, Ints, Spans
from burble.engine.patterns import Automaton
from burble.engine.tables import Length, Table, product
from burble.engine.transitions import Transitions
from burble.generation import tuning
from burble.text.vocabulary import previous_tokens


class Shape(NamedTuple):
    required: list[Automaton]
    banned: Automaton | None
    lengths: list[Length]
    limit: int  # the most tokens that a walk may take

    def fits(self, walks: Spans, known: Automaton | None = None) -> Bools:
        """Which walks have the shape, given that they all hold the `known` phrase."""
        fits = walks.lengths > 0
        for length in self.lengths:
            sizes = _sizes(walks, length)
            fits &= (sizes >= length.least) & (length.most is None or sizes <= length.most)
        for automaton in self.required:
            if automaton is not known:
                fits[fits] = automaton.first_match(walks[fits]) >= 0
        if self.banned:
            fits[fits] = self.banned.first_match(walks[fits]) < 0
        return fits

    def table(self, chain: Transitions, openings: tuple[Ints, Floats] | None) -> Table | None:
        """A table for the phrases and for the first limit on length that there is room for, if it is affordable."""
        edges = len(chain.merged.targets)
        scale = max(1, edges / tuning.TABLE_SOURCE)
        if edges << len(self.required) > max(tuning.TABLE_EDGES, 4 * edges):  # each phrase doubles the graph
            return None

        def is_affordable(length: Length | None, nodes: int, edges: int) -> bool:
            cells, work = Table.costs(nodes, edges, length)
            return cells <= tuning.TABLE_CELLS * min(scale, 4) and work <= tuning.TABLE_WORK * min(scale, 15)

        lengths: list[Length | None] = [each for one in self.lengths for each in (one, one._replace(most=None))]
        lengths = [each for each in lengths if each and (each.least or each.most)]
        if self.required or self.banned or not lengths:
            lengths.append(None)
        lengths = [each for each in lengths if is_affordable(each, len(chain.heads), edges)]
        if not lengths or (graph := product(chain, openings, self.required, self.banned)) is None:
            return None
        size = len(graph.heads), len(graph.sources)
        return next((Table(graph, each) for each in lengths if is_affordable(each, *size)), None)


def one_each(before: Ints, tokens: Ints) -> Ints:
    """The cost for a length in tokens."""
    return np.where(tokens == BOUNDARY, 0, 1)


def _sizes(walks: Spans, length: Length) -> Ints:
    if length.cost is one_each:
        return walks.lengths
    packed = walks.packed()
    before = previous_tokens(packed.values, packed.starts[packed.lengths > 0])
    return packed.holding(length.cost(before, packed.values)).sums()
