"""Walk to each required phrase in turn by a short way, where an exact table would be too large.

For "goat", "walrus" and "crab", a batch picks an order for the three. Each walker then heads for the nearest state that
begins the first, spells it, heads for the second, and so on, and at last for the nearest end of a passage. To reach a
great length, it first wanders among the states from which there is always a way on.

These walks are steps of the chain and can meet the request, but they are not drawn with the chain's probabilities.
"""

from typing import NamedTuple

import numpy as np

from burble.engine.arrays import Bools, Ints, Spans, choose, distinct
from burble.engine.paths import Paths
from burble.engine.transitions import LEAST_CHANCE, START, Transitions
from burble.engine.walk import advance, walk
from burble.generation import tuning
from burble.generation.samplers import NOTHING, Drawn
from burble.limits import check_time

_FAR = 2**30  # the distance from a state that has no way there


class RoutedSampler(NamedTuple):
    chain: Transitions  # merged
    openings: Paths | None  # the states that walks begin with, if they may not begin anyhow
    phrases: list[Paths]  # for each, the sequences of states that spell it
    closings: Paths | None
    is_open: Bools  # (states,) where a walk may pass between phrases
    least: int  # tokens

    def draw(self, count: int, limit: int, rng: np.random.Generator) -> Drawn:
        stops = [self.phrases[number].nodes for number in rng.permutation(len(self.phrases))]
        # The legs are planned from the last back, so that each phrase is spelled in a way that can go on.
        legs = [self._leg(self._closings())]
        for stop in stops:
            legs.append(self._leg(stop[(legs[-1][1][stop.last] < _FAR) & (stop.last != START)]))
        if not all(len(stop) for stop, _ in legs) or (self.openings and not len(self.openings.nodes)):
            return NOTHING
        parts, states = [], np.full(count, START)
        if self.openings:
            opening = self.openings.nodes[choose(self.openings.weights, count, rng)]
            parts, states = [opening.trimmed(opening.first == START)], opening.last
        if (steps := self.least - int(rng.integers(1, 8 * len(legs)))) > 0:
            parts.append(self._wandered(states, steps, rng))
            states = parts[-1].last
        kept = np.ones(count, np.bool_)
        for stop, distances in reversed(legs):
            way, arrived = walk(self._heading(distances, tuning.DETOUR), states, limit, rng)
            states = np.where(way.lengths > 0, way.last, states)
            kept &= arrived & (distances[states] == 0)
            low, high = stop.first.searchsorted(states), stop.first.searchsorted(states, "right")
            spelled = stop[np.minimum(low + (rng.random(count) * (high - low)).astype(np.int64), len(stop) - 1)]
            parts += [way, spelled.trimmed(1)]
            states = spelled.last
        walks = Spans.joined(*parts)
        kept &= (walks.holding((walks.values == START).view(np.uint8)).sums() == 0) & (walks.lengths <= limit)
        return Drawn(walks.holding(self.chain.tokens(walks.values)), kept)

    def _closings(self) -> Spans:
        if self.closings:
            return self.closings.nodes.trimmed(0, 1)
        return Spans.of_rows(self.chain.sources[self.chain.targets == START][:, None])

    def _leg(self, stop: Spans) -> tuple[Spans, Ints]:
        """The usable ways to spell a phrase, by their first states, and the distance of every state from one."""
        stop = stop[stop.first != START]
        if (is_open := stop.holding((~self.is_open[stop.values]).view(np.uint8)).sums() == 0).any():
            stop = stop[is_open]
        return stop[np.argsort(stop.first, kind="stable")], self._distances(distinct(stop.first))

    def _distances(self, goals: Ints) -> Ints:
        backwards, distances = self.chain.backwards, np.full(len(self.chain.heads), _FAR)
        steps = 0
        while len(goals):
            check_time()
            distances[goals] = steps
            before = backwards.targets[backwards.edges_from(goals)[1]]
            goals = distinct(before[(distances[before] == _FAR) & self.is_open[before] & (before != START)])
            steps += 1
        return distances

    def _heading(self, distances: Ints, detour: float) -> Transitions:
        """The chain that favours the shortest way. Unless `detour` is 1, a walk ends on arrival."""
        chain, onward = self.chain, distances[self.chain.targets]
        shortest = np.minimum.reduceat(onward, chain.first[:-1])[chain.sources]
        weights = np.where(onward < _FAR, chain.chances * detour ** np.minimum(onward - shortest, 9), LEAST_CHANCE)
        ends = (shortest == _FAR) | ((distances[chain.sources] == 0) & (detour < 1))
        return Transitions(chain.heads, chain.first, np.where(ends, START, chain.targets), weights)

    def _wandered(self, states: Ints, steps: int, rng: np.random.Generator) -> Spans:
        busiest = np.argmax(self.chain.outflow[1:] * self.is_open[1:]) + 1
        return Spans.of_rows(advance(self._heading(self._distances(np.array([busiest])), 1), states, steps, rng).T)
