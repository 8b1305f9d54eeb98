"""Walk from the start of a passage to its end, as the textbook does.

At order 1, "tea for two" and "coffee for me" give each of those, "tea for me" and "coffee for two" equally often.
"""

from typing import NamedTuple

import numpy as np

from burble.engine.index_chain import RowChain
from burble.engine.transitions import START, Transitions
from burble.engine.walk import walk
from burble.generation.samplers import Drawn


class PlainSampler(NamedTuple):
    chain: Transitions | RowChain

    def draw(self, count: int, limit: int, rng: np.random.Generator) -> Drawn:
        states, arrived = walk(self.chain, np.full(count, START), limit, rng)
        return Drawn(states.holding(self.chain.tokens(states.values)), arrived)
