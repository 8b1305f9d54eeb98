"""Sort every place in the source by the text that leads up to it, so that one index serves all orders.

A place's context is read backwards, as far as the boundary (^) that opens its passage.
The passages "tea for two" and "tea for me" give these rows:

    row  context             shared with the row above
    0    ^
    1    ^                   all
    2    tea ^               0
    3    tea ^               all
    4    for tea ^           0
    5    for tea ^           all
    6    two for tea ^       0
    7    me for tea ^        0

All the places where some run of tokens ends are one range of rows.
"""

from functools import cached_property

import numpy as np

from burble.engine.arrays import BOUNDARY, Ints, firsts
from burble.options import MAX_ORDER


class Index:
    def __init__(self, tokens: Ints, places: Ints, shared: Ints) -> None:
        self.tokens = tokens  # (n,) int32: each passage, with a boundary before it
        self.places = places  # (n,) int32: where each row stands in `tokens`
        self.shared = shared  # (n,) uint8: tokens of context in common with the row above; MAX_ORDER if all

    @classmethod
    def build(cls, tokens: Ints) -> "Index":
        places = _sorted_places(tokens)
        return cls(tokens, places, _shared_context(tokens, places))

    @cached_property
    def heads(self) -> Ints:
        """(n,) the token at each row's place. It never falls from one row to the next."""
        return self.tokens.take(self.places)

    @cached_property
    def next_rows(self) -> Ints:
        """(n,) the row of the place after each row's place. The last place leads to the first."""
        rows = np.zeros(len(self.places) + 1, np.int32)
        rows[self.places] = np.arange(len(self.places), dtype=np.int32)
        rows[-1] = rows[0]
        return rows[1:].take(self.places)

    def match(self, values: Ints, starts: Ints, limits: Ints) -> tuple[Ints, Ints]:
        """How many tokens from each start in `values`, up to its limit, stand together in one passage.

        Also the first row of a place where each such run ends, if it is not empty.
        """
        lengths, rows = np.zeros(len(starts), np.int64), np.zeros(len(starts), np.int64)
        live = np.arange(len(starts))
        tokens = values.take(starts)
        low, high = self._token_rows.take(tokens, mode="clip"), self._token_rows.take(tokens + 1, mode="clip")
        matched = 0
        while len(live):
            matched += 1
            found = np.flatnonzero((high > low) & (tokens != BOUNDARY))
            live, low, high = live[found], low[found], high[found]
            lengths[live], rows[live] = matched, low
            going = np.flatnonzero(limits[live] > matched)
            live = live[going]
            tokens = values.take(starts[live] + matched).astype(np.int64)
            low, high = (tokens << 32) + low[going], (tokens << 32) + high[going]
            if len(live) > 128:  # one sort puts both searches in the order that the cache likes
                order = low.argsort()
                live, tokens, low, high = live[order], tokens[order], low[order], high[order]
            low, high = self._keys.searchsorted(low), self._keys.searchsorted(high)
        return lengths, rows

    def is_consistent(self) -> bool:
        """Whether the rows are in order, and share a first token just where they say so."""
        keys = self._keys[self._token_rows[1] :]
        return bool((keys[1:] > keys[:-1]).all()) and np.array_equal(self.shared == 0, firsts(self.heads))

    @cached_property
    def _keys(self) -> Ints:
        """(n,) int64: each row's token, then the row of the place before. They ascend, as the rows do."""
        keys = np.zeros(len(self.places), np.int64)
        keys[self.next_rows] = np.arange(len(keys), dtype=np.int32)
        keys[: self._token_rows[1]] = 0
        keys |= self.heads.astype(np.int64) << 32
        return keys

    @cached_property
    def _token_rows(self) -> Ints:
        """Token t heads the rows from _token_rows[t] up to _token_rows[t + 1]."""
        return self.heads.searchsorted(np.arange(self.tokens.max(initial=0) + 2, dtype=self.heads.dtype))


def _sorted_places(tokens: Ints) -> Ints:
    """Prefix doubling (Manber and Myers), re-sorting only the rows still tied (Larsson and Sadakane).

    Each boundary ranks by its passage's number, so equal contexts end up in the order of the source.
    """
    boundaries = np.flatnonzero(tokens == BOUNDARY).astype(np.int32)
    rows = np.arange(len(tokens), dtype=np.int32)
    depths = rows - np.repeat(boundaries, np.diff(boundaries, append=len(tokens)))
    keys, reach = _packed_contexts(tokens, depths)
    keys[boundaries] = np.arange(-len(boundaries), 0)
    places, ranks, tied = np.empty_like(rows), np.empty_like(rows), rows
    while len(tied):
        order = keys.argsort()
        tied, opens_group = tied[order], firsts(keys[order])
        del keys, order
        places[rows] = tied
        ranks[tied] = np.maximum.accumulate(rows * opens_group)
        has_company = ~opens_group
        has_company[:-1] |= has_company[1:]
        rows, tied = rows[has_company], tied[has_company]
        keys = ranks.take(tied).astype(np.int64) << 32
        keys |= ranks.take(tied - np.minimum(depths.take(tied), min(reach, len(tokens))))
        reach *= 2
    return places


def _packed_contexts(tokens: Ints, depths: Ints) -> tuple[Ints, int]:
    """As many tokens of each context as fit in one integer, and how many that is."""
    bits = int(tokens.max(initial=1)).bit_length()
    reach = min(63 // bits, MAX_ORDER, len(tokens))
    keys = np.zeros(len(tokens), np.int64)
    for back in range(reach):
        keys <<= bits
        keys[back:] |= tokens[: len(tokens) - back] * (depths[back:] >= back)
    return keys, reach


def _shared_context(tokens: Ints, places: Ints) -> Ints:
    shared = np.zeros(len(places), np.uint8)
    rows, here, above = np.arange(1, len(places), dtype=np.int32), places[1:], places[:-1]
    for depth in range(MAX_ORDER):
        token = tokens.take(here)
        same = token == tokens.take(above)
        whole = same & (token == BOUNDARY)
        shared[rows[whole]] = MAX_ORDER
        going = np.flatnonzero(same ^ whole)
        rows, here, above = rows.take(going), here.take(going) - 1, above.take(going) - 1
        shared[rows] = depth + 1
    return shared
