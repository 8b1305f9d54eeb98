"""Move thousands of walkers through a chain together, a few NumPy operations to a step."""

from typing import Protocol

import numpy as np

from burble.engine.arrays import Bools, Floats, Ints, Spans
from burble.engine.transitions import START
from burble.limits import check_time

# Steps between looks for walkers that have arrived. Those walk on until then, which costs less than looking.
_STRIDE = 8


class Walkable(Protocol):
    def step(self, states: Ints, draws: Floats) -> Ints: ...


def advance(chain: Walkable, states: Ints, steps: int, rng: np.random.Generator) -> Ints:
    """(steps, walkers) the states that each walker passes through. Nothing stops a walker."""
    trail = np.empty((steps, len(states)), np.int32)
    for row, draws in zip(trail, rng.random(trail.shape), strict=True):
        row[:] = states = chain.step(states, draws)
    return trail


def walk(chain: Walkable, states: Ints, limit: int, rng: np.random.Generator, goal: int = START) -> tuple[Spans, Bools]:
    """The states that each walker passes before it enters `goal`, and whether there were at most `limit`."""
    count = len(states)
    lengths = np.full(count, limit + 1)
    walking = np.arange(count)
    legs = []
    for taken in range(0, limit + 1, _STRIDE):
        check_time()
        trail = advance(chain, states, _STRIDE, rng)
        legs.append((walking, trail))
        at_goal = trail == goal
        arrived = at_goal.any(axis=0)
        lengths[walking[arrived]] = taken + at_goal[:, arrived].argmax(axis=0)
        walking, states = walking[~arrived], trail[-1][~arrived]
        if not len(walking):
            break
    leg_counts = np.minimum(lengths // _STRIDE + 1, len(legs))
    first_legs = np.cumsum(leg_counts) - leg_counts
    trails = np.empty((leg_counts.sum(), _STRIDE), np.int32)
    for number, (walkers, trail) in enumerate(legs):
        trails[first_legs[walkers] + number] = trail.T
    return Spans(trails.ravel(), first_legs * _STRIDE, np.minimum(lengths, limit)), lengths <= limit


def long_walk(chain: Walkable, state: int, hub: int, steps: int, rng: np.random.Generator) -> Ints:
    """One walk of `steps` states, drawn as many excursions from a much visited state, laid end to end."""
    pieces: list[Ints] = []
    count = 1
    while steps > 0:
        trails, arrived = walk(chain, np.full(count, state), steps, rng, goal=hub)
        # An excursion that did not arrive is long enough to finish the walk, so what follows it is cut off.
        excursions = Spans.joined(trails, Spans.of_rows(np.full((count, 1), hub))).values[:steps]
        pieces.append(excursions)
        steps -= len(excursions)
        if state == hub:
            count = max(1, min(count * 8, steps * int(arrived.sum()) // len(excursions)))
        state = hub
    return np.concatenate(pieces)
