"""Walk by a table of each step's chance to finish well, so that every walk keeps to the request.

If "tea for two" must end in "two", the step from "for" to "me" has no such chance, and is never taken.
"""

from typing import NamedTuple

import numpy as np

from burble.engine.tables import BEGINNING, Table
from burble.engine.walk import walk
from burble.generation.samplers import Drawn


class GuidedSampler(NamedTuple):
    table: Table

    def draw(self, count: int, limit: int, rng: np.random.Generator) -> Drawn:
        cells, arrived = walk(self.table, np.full(count, BEGINNING), limit, rng)
        return Drawn(cells.holding(self.table.tokens(cells.values)), arrived)
