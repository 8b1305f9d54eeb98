"""Draw walks that hold a phrase, however rare: pick an occurrence, and walk out from it both ways.

For "walrus", one walker runs backwards to "My aunt says that the", and one forwards to "is asleep."

In a balanced chain this gives each walk its usual probability times the number of occurrences in it.
Keeping only the walks in which the chosen occurrence is the first takes that factor out again.
"""

from typing import NamedTuple

import numpy as np

from burble.engine.arrays import Bools, Floats, Ints, Spans, choose
from burble.engine.paths import Paths, list_paths
from burble.engine.patterns import Automaton, Pattern
from burble.engine.transitions import START, Transitions
from burble.engine.walk import walk
from burble.generation.samplers import NOTHING, Drawn

_MAX_SKIPS = 12  # fillers within one occurrence; a loop of them would otherwise give occurrences without end


def occurrences(chain: Transitions, pattern: Pattern, automaton: Automaton) -> Paths:
    """Each sequence of states that spells the pattern, weighted by how often walks pass through it."""
    state_count = len(chain.heads)
    # A node is a state and the number of slots filled. `filled` gives that number after a token of each kind.
    filled = np.array(
        [
            [at + 1 if token in slot.tokens else at if token in slot.skips else 0 for token in automaton.examples]
            for at, slot in enumerate(pattern)
        ]
    )

    def branch(nodes: Ints) -> tuple[Ints, Ints, Floats]:
        merged = chain.merged
        at, states = np.divmod(nodes, state_count)
        origins, edges = merged.edges_from(states)
        targets = merged.targets[edges]
        at = filled[at[origins], automaton.kinds[chain.heads[targets]]]
        fits = np.flatnonzero(at)
        return origins[fits], at[fits] * state_count + targets[fits], merged.chances[edges[fits]]

    states = chain.states_writing(np.array(sorted(pattern[0].tokens), np.int64))
    weights = chain.outflow[states] if pattern[0].tokens == {START} else chain.balanced.outflow[states]
    paths = list_paths(
        states + state_count,
        weights,
        branch,
        lambda nodes: nodes >= len(pattern) * state_count,
        max_steps=len(pattern) + _MAX_SKIPS,
        width=max(len(states), 2_000_000 // (len(pattern) + _MAX_SKIPS)),
    )
    return paths._replace(nodes=paths.nodes.holding(paths.nodes.values % state_count))


class OpeningSampler(NamedTuple):
    """For walks that begin with one of these sequences of states."""

    chain: Transitions
    openings: Paths

    def draw(self, count: int, limit: int, rng: np.random.Generator) -> Drawn:
        if not len(self.openings.nodes):
            return NOTHING
        opening = self.openings.nodes[choose(self.openings.weights, count, rng)].packed()
        after, arrived = _walk_from(self.chain, opening.last, limit, rng)
        states = Spans.joined(_without_boundaries(opening), after)
        return Drawn(states.holding(self.chain.tokens(states.values)), arrived)


class AnchoredSampler(NamedTuple):
    """For walks through one of the places where a phrase occurs."""

    chain: Transitions
    places: Paths
    automaton: Automaton

    def draw(self, count: int, limit: int, rng: np.random.Generator) -> Drawn:
        if not len(self.places.nodes):
            return NOTHING
        middle = self.places.nodes[choose(self.places.weights, count, rng)].packed()
        before, began = _walk_from(self.chain.balanced.backwards, middle.first, limit, rng)
        after, arrived = _walk_from(self.chain, middle.last, limit, rng)
        states = Spans.joined(before.reversed(), _without_boundaries(middle), after)
        tokens = states.holding(self.chain.tokens(states.values))
        kept = began & arrived & (tokens.lengths <= limit)
        chosen_end = before.lengths + middle.lengths - (middle.first == START)
        kept[kept] = self.automaton.first_match(tokens[kept]) == chosen_end[kept]
        return Drawn(tokens, kept)


def _walk_from(chain: Transitions, states: Ints, limit: int, rng: np.random.Generator) -> tuple[Spans, Bools]:
    """Like `walk`, but a walker that stands at START has arrived already."""
    moving = states != START
    trails, arrived = walk(chain, states[moving], limit, rng)
    starts, lengths = np.zeros((2, len(states)), np.int64)
    starts[moving], lengths[moving] = trails.starts, trails.lengths
    moving[moving] = ~arrived
    return Spans(trails.values, starts, lengths), ~moving


def _without_boundaries(states: Spans) -> Spans:
    return states.trimmed(states.first == START, states.last == START)
