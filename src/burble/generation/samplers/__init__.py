"""The ways to draw drafts. `drafts` chooses among them.

| Sampler | Draws | Exact |
|---|---|---|
| `plain` | walks from the start | yes |
| `anchored` | walks out from a required phrase | yes |
| `guided` | walks that a table keeps to every rule | yes |
| `routed` | walks that head for each required phrase in turn | no |
| `spliced` | a few pieces of the source, joined | no |
"""

from typing import NamedTuple, Protocol

import numpy as np

from burble.engine.arrays import Bools, Spans


class Drawn(NamedTuple):
    tokens: Spans
    kept: Bools  # the rest did not come to an end, or are thrown away to keep the draw exact


class Sampler(Protocol):
    def draw(self, count: int, limit: int, rng: np.random.Generator) -> Drawn:
        """Up to `count` drafts of at most `limit` tokens."""
        ...


NOTHING = Drawn(Spans.of_rows(np.zeros((0, 0), np.int32)), np.zeros(0, np.bool_))
