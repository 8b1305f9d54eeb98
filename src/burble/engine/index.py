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
from typing import NamedTuple

import numpy as np

from burble.engine.arrays import BOUNDARY, Ints, firsts, paired
from burble.engine.cores import on_all_cores
from burble.engine.sorting import BLOCK, inverse, sort_places
from burble.limits import check_time
from burble.options import MAX_ORDER

_MAX_MERGED_DEPTH = 2_000  # merging takes one NumPy round for each token of the longest new passage


class LookUps(NamedTuple):
    """What searches and walks need, all derived from the tokens and their order."""

    next_rows: Ints  # (n,) int32: the row of the place after each row's place. The last place leads to the first
    keys: Ints  # (n,) int64: each row's token, paired with its row before (0 for a boundary). They ascend
    token_rows: Ints  # (tokens + 1,) int64: token t heads the rows from token_rows[t] up to token_rows[t + 1]


class Index:
    def __init__(self, tokens: Ints, places: Ints, shared: Ints, look_ups: LookUps | None = None) -> None:
        self.tokens = tokens  # (n,) int32: each passage, with a boundary before it
        self.places = places  # (n,) int32: where each row stands in `tokens`
        self.shared = shared  # (n,) uint8: tokens of context in common with the row above; MAX_ORDER if all
        self._saved = look_ups

    @classmethod
    def build(cls, tokens: Ints) -> "Index":
        return cls(tokens, *sort_places(tokens))

    def extended(self, tokens: Ints) -> "Index":
        """What `build` would give for `tokens`, which continue this index's own. Sorts only the new ones."""
        added = tokens[len(self.tokens) :]
        places = np.flatnonzero(added == BOUNDARY)
        lengths = np.diff(places, append=len(added))
        if not 0 < 4 * len(added) < len(self.tokens) or lengths.max() > _MAX_MERGED_DEPTH:
            return Index.build(tokens)
        below = np.full(len(added), self.look_ups.token_rows[1])  # how many old rows sort before each new place
        for depth in range(1, lengths.max()):
            places, lengths = places[lengths > depth] + 1, lengths[lengths > depth]
            below[places] = self.look_ups.keys.searchsorted(paired(added[places], below[places - 1]))
        order, _ = sort_places(added)
        places = np.insert(self.places, below[order], order + len(self.tokens))
        shared = np.insert(self.shared, below[order], 0)
        new_rows = below[order] + np.arange(len(added))
        changed = np.append(new_rows, new_rows[new_rows + 1 < len(places)] + 1)
        shared[changed] = _shared_context(tokens, places[changed - 1], places[changed])
        return Index(tokens, places, shared)

    @cached_property
    def look_ups(self) -> LookUps:
        return self._saved or _derived(self.tokens, self.places)

    @property
    def heads(self) -> Ints:
        """(n,) the token at each row's place. It never falls from one row to the next."""
        return self.look_ups.keys.view("<i4")[1::2]

    @property
    def next_rows(self) -> Ints:
        return self.look_ups.next_rows

    def match(self, values: Ints, starts: Ints, limits: Ints) -> tuple[Ints, Ints]:
        """How many tokens from each start in `values`, up to its limit, stand together in one passage.

        Also the first row of a place where each such run ends, if it is not empty.
        """
        lengths, rows = np.zeros(len(starts), np.int64), np.zeros(len(starts), np.int64)
        live = np.arange(len(starts))
        tokens = values.take(starts)
        low, high = (self.look_ups.token_rows.take(each, mode="clip") for each in (tokens, tokens + 1))
        matched = 0
        while len(live):
            check_time()
            matched += 1
            found = ((high > low) & (tokens != BOUNDARY)).nonzero()[0]
            live, low, high = live[found], low[found], high[found]
            lengths[live], rows[live] = matched, low
            going = (limits[live] > matched).nonzero()[0]
            live = live[going]
            tokens = values.take(starts[live] + matched).astype(np.int64)
            low, high = self._narrowed(low[going], high[going], tokens)
        return lengths, rows

    def rows_sharing(self, values: Ints, places: Ints, order: int) -> tuple[Ints, Ints]:
        """The range of rows whose context is the `order` tokens up to each place. `values` opens with a boundary."""
        token_rows = self.look_ups.token_rows
        tokens = values.take(np.maximum(places - (order - 1), 0))
        low, high = token_rows.take(tokens), token_rows.take(tokens + 1)
        for back in reversed(range(order - 1)):
            tokens = values.take(np.maximum(places - back, 0)).astype(np.int64)
            low, high = self._narrowed(low, high, tokens)
            low[tokens == BOUNDARY], high[tokens == BOUNDARY] = token_rows[:2]  # a context stops at a boundary
        return low, high

    def is_consistent(self) -> bool:
        """Whether the rows are in order, and share a first token just where they say so."""
        if self._saved and not all(map(np.array_equal, self._saved, _derived(self.tokens, self.places))):
            return False
        keys = self.look_ups.keys[self.look_ups.token_rows[1] :]
        return bool((keys[1:] > keys[:-1]).all()) and np.array_equal(self.shared == 0, firsts(self.heads))

    def _narrowed(self, low: Ints, high: Ints, tokens: Ints) -> tuple[Ints, Ints]:
        """From the rows where a run ends, the rows where it ends with one more token."""
        next_rows, keys, _ = self.look_ups
        if len(low) < 128:
            return keys.searchsorted((tokens << 32) + low), keys.searchsorted((tokens << 32) + high)
        # Most runs soon have only one place, which needs no search.
        next_low = next_rows[low].astype(np.int64)
        next_high = next_low + (self.heads[next_low] == tokens)
        wide = (high - low > 1).nonzero()[0]
        wanted = (tokens[wide] << 32) + low[wide]
        order = wanted.argsort()  # one sort puts both searches in the order that the processor's cache likes
        wide, wanted = wide[order], wanted[order]
        next_low[wide] = keys.searchsorted(wanted)
        next_high[wide] = keys.searchsorted(wanted + (high - low)[wide])
        return next_low, next_high


def _derived(tokens: Ints, places: Ints) -> LookUps:
    rows, next_rows, keys = inverse(places), np.empty_like(places), np.empty(len(places), "<i8")

    def link(start: int) -> None:
        block = slice(start, start + BLOCK)
        here = places[block].astype(np.intp)
        heads = tokens.take(here)
        next_rows[block] = rows.take(here + 1, mode="wrap")
        keys[block] = paired(heads, rows.take(here - 1) * (heads != BOUNDARY))

    on_all_cores(link, range(0, len(places), BLOCK))
    return LookUps(next_rows, keys, keys.searchsorted(np.arange(int(tokens.max(initial=0)) + 2) << 32))


def _shared_context(tokens: Ints, places: Ints, others: Ints) -> Ints:
    """How many tokens of context each place has in common with the other."""
    shared = np.zeros(len(places), np.uint8)
    pairs = np.arange(len(places))
    for depth in range(MAX_ORDER):
        token = tokens.take(places)
        same = token == tokens.take(others)
        whole = same & (token == BOUNDARY)
        shared[pairs[whole]] = MAX_ORDER
        going = (same ^ whole).nonzero()[0]
        pairs, places, others = pairs.take(going), places.take(going) - 1, others.take(going) - 1
        shared[pairs] = depth + 1
    return shared
